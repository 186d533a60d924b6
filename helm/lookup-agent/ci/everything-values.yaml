image:
  repository: registry.example.com/lookup-agent
  tag: "1.0"
  pullSecrets: [registry]
existingSecret: lookup-agent
model: gpt-6.1-sol
database:
  url: jdbc:postgresql://postgres:5432/shop
  username: agent
jwt:
  issuer: https://login.example.com
  audience: lookup-agent
tools:
  lookup-box: {enabled: false}
  list-orders:
    description: 用户自己的订单, newest first.
    sql: select * from orders where customer_id = :customer and status <> 'draft' and (:day is null or placed_on >= :day) order by id desc
    columns: [id, status]
    owner: customer_id
    limit: 5
    cue: \border|订单
    status-words: [[paid, 付款]]
    parameters: [{name: day, type: date, description: From this day on}]
    paged: true
    plain:
      en: {about: my orders, asks: where, say: ['Order {id} is {status}.']}
  search-help:
    description: The shop's help pages.
    documents: {path: /documents/help}
    public: true
sources:
  carrier:
    url: http://carrier.shop.svc:8443/v2
    headers: {X-Api-Key: '${CARRIER_KEY}', Accept-Language: en}
  shop:
    url: ${SHOP_URL}/api
    egress: [{ports: [{port: 3000, protocol: TCP}]}]
documents:
  help: {configMap: {name: help-pages}}
settings:
  agent.limits.deadline: 2m
  agent.limits.questions-per-minute: 1000000
  agent.security.allowed-origins: [https://shop.example.com]
instructions: |
  只根据工具的结果回答。
  Answer from the tools' results alone.
rollback:
  model: gpt-6-sol
  percent: 100
serviceAccount:
  create: true
  annotations:
    azure.workload.identity/client-id: 00000000-0000-0000-0000-000000000000
podLabels:
  azure.workload.identity/use: "true"
podAnnotations:
  example.com/owner: shop
nodeSelector:
  kubernetes.io/os: linux
tolerations:
  - {key: spot, operator: Exists}
autoscaling:
  enabled: true
ingress:
  enabled: true
  className: nginx
  host: agent.example.com
  tlsSecret: agent-tls
httpRoute:
  enabled: true
  parentRefs:
    - name: gateway
  hostnames: [agent.example.com]
  timeouts:
    enabled: true
networkPolicy:
  enabled: true
  apiFrom:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: ingress}
  store:
    enabled: true
    to:
      - podSelector:
          matchLabels: {app: valkey}
monitoring:
  serviceMonitor: true
  prometheusRule: true
  dashboard: true
  labels:
    release: prometheus
