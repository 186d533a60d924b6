# The core tests and the AOT training run use these tools instead of those in tools.yaml, which you can change or delete.
agent.tools:
  lookup-ticket:
    description: The status and due date of one ticket.
    id: {name: ticket_id, pattern: '^T-\d{4}$'}
    sql: select * from tickets where id = :id
    columns: [status, due]
    owner: holder
    scope-for-all: tickets:read:all
    status-words:
      - [paid, 付款]
      - [shipped, 发货]
      - [refunded, 退款]
  list-tickets:
    description: The user's own tickets.
    sql: select id as ticket_id, status, holder from tickets where holder = :customer and status like :search order by id desc
    columns: [ticket_id, status]
    owner: holder
    limit: 100
    cue: my tickets
