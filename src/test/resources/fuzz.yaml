# Properties that the fuzz targets load in addition to fixture.yaml.
agent.plain-answers: true
agent.tools:
  filter-tickets:
    description: Tickets by any type of parameter.
    sql: >
      select * from tickets where holder = :customer and (:day is null or due >= :day) and (:status is null or status = :status)
        and (:least is null or length(id) >= :least) and (:n is null or length(id) <> :n) and (:open is null or (due is null) = :open)
    parameters:
      - {name: day, type: date, description: Day}
      - {name: least, type: number, description: Least}
      - {name: n, type: integer, description: Length}
      - {name: open, type: boolean, description: Open}
      - {name: status, one-of: [paid], description: Status}
    columns: [id, status]
    owner: holder
    paged: true
    plain.en: {about: my tickets, asks: show, say: ['{id} is {status}.']}
  lookup-ticket.plain:
    en: {about: ticket, asks: where, say: ['{ticket_id} is {status}.']}
    zh: {asks: 到哪, say: ['{ticket_id}：{status}。']}
