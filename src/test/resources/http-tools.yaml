# The tools of HttpToolsTest.
agent.sources:
  api: {url: '${API_URL}/v1/', headers: {X-Api-Key: KEY-SECRET}, timeout: 3s}
  own: {url: '${API_URL}/own', forward-token: true}
  fragile: {url: '${API_URL}/fragile', timeout: 300ms}
agent.tools:
  lookup-ticket.enabled: false
  list-tickets.enabled: false
  sale:
    description: One sale.
    id: {name: sale_id, pattern: '^(S-\d{4}|\.\.|a/b\?c)$'}
    http: {source: api, get: '/sales/{id}?fields=%2Bcustomer,lines[0]', fields: {city: $.address.city}}
    columns: [status, city, parcels]
    owner: customer
    include:
      scans: {tool: parcel, id: parcels}
  parcel:
    description: One parcel.
    internal: true
    id: {name: number, pattern: '^P\d$'}
    http: {source: api, get: '/parcels/{id}'}
    columns: [scan]
  sales:
    description: The user's sales.
    http: {source: api, get: '/list?customer={customer}&q={search}&limit={limit}&offset={skip}', rows: $.data, more: $.next}
    columns: [id]
    owner: customer
    limit: 2
    paged: true
    cue: my sales
  graph:
    description: The user's sales over GraphQL.
    http:
      source: api
      post: /graphql
      graphql: 'query($o: Options) { sales(options: $o, note: "} mutation") { mutation } } # mutation'
      variables: {o: {take: '{limit}', sortBy: [newest], filter: {day: {from: '{day}'}}, customerId: 'id:{customer}', live: true}}
      rows: $.data.sales
    parameters: [{name: day, type: date, description: From this day}]
    columns: [id]
    owner: customer
    limit: 2
    paged: true
  account:
    description: The user's account.
    http: {source: own, get: /account}
    columns: [plan]
    public: true
  status:
    description: The shop's status.
    http: {source: fragile, get: /status}
    columns: [open]
    public: true
