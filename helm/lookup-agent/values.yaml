image:
  # Required: the repository of the image that the Dockerfile builds.
  repository: ""
  # Defaults to the chart's appVersion.
  tag: ""
  pullSecrets: []

demo:
  # Sample rows, an offline model and no authentication. existingSecret, model, database and jwt are then not required.
  enabled: false

# Required: a Secret with OPENAI_API_KEY, AGENT_CONVERSATION_KEYS and, if there is one, SPRING_DATASOURCE_PASSWORD.
# Each key becomes an environment variable. With AGENT_STORE_URL, the replicas share their rate limits and token budgets.
# With AGENT_HANDOFF_URL and AGENT_HANDOFF_SECRET, a conversation can be handed to your help desk.
existingSecret: ""
# Required: the name of the OpenAI model.
model: ""
# Required unless no enabled tool uses SQL. The sample tools lookup-order and lookup-box do.
database:
  url: ""
  username: ""
# Required: the issuer and the audience of callers' JWTs.
jwt:
  issuer: ""
  audience: ""

# Declared tools, as under agent.tools in docs/tools.md. A change restarts the pods, and start-up rejects an unknown key.
tools: {}
#  lookup-box: {enabled: false}
#  list-orders:
#    description: The user's own orders, newest first.
#    sql: select * from orders where customer_id = :customer order by placed_on desc
#    columns: [id, status]
#    owner: customer_id
#    cue: order|packag
#    plain: # with agent.plain-answers under settings
#      en: {about: my orders?, asks: where|when|status, say: ['Order {id} is {status}.']}

# The APIs that tools call, as under agent.sources. A credential must be a reference to a key of existingSecret.
sources: {}
#  carrier:
#    url: https://api.carrier.example/v2
#    headers: {X-Api-Key: '${CARRIER_KEY}'}
#    # With networkPolicy.enabled. The default allows the URL's port at any destination.
#    egress: [{to: [{ipBlock: {cidr: 203.0.113.0/24}}], ports: [{port: 443, protocol: TCP}]}]

# Volume sources with help pages. Each is mounted read-only at /documents/<name>, which a tool gives as documents.path.
documents: {}
#  help: {configMap: {name: help-pages}}
#  manuals: {persistentVolumeClaim: {claimName: manuals}}

# Any other setting of docs/settings.md, by its full name. A change restarts the pods. Secrets belong in existingSecret.
settings: {}
#  agent.limits.deadline: 90s
#  OPENAI_BASE_URL: https://eu.api.openai.com/v1

# Replaces the system prompt: --set-file instructions=instructions.txt
instructions: ""

rollback:
  # The model to call through Chat Completions. Set it in advance, because a change restarts the pods.
  model: ""
  # The percentage of callers who are routed to rollback.model. A change does not restart the pods.
  percent: 0

replicas: 2
resources:
  requests: {cpu: 500m, memory: 1Gi}
  limits: {memory: 1Gi}
# Workload identity on AKS requires the label azure.workload.identity/use: "true".
podLabels: {}
podAnnotations: {}
nodeSelector: {}
tolerations: []

serviceAccount:
  # Whether the chart creates the service account.
  create: false
  # With create, defaults to the Deployment's name. Otherwise an existing service account, or empty for the namespace's default.
  name: ""
  # Requires create. For workload identity: azure.workload.identity/client-id on AKS, eks.amazonaws.com/role-arn on EKS,
  # or iam.gke.io/gcp-service-account on GKE.
  annotations: {}

autoscaling:
  enabled: false
  maxReplicas: 6
  cpuPercent: 70

httpRoute:
  enabled: false
  parentRefs: []
  hostnames: []
  timeouts:
    # Sets the route's request timeout to agent.limits.deadline plus 5 seconds. A gateway's default, often 15 seconds, can
    # interrupt an answer, so enable this if your gateway supports it. GKE rejects a route that has timeouts.
    enabled: false

ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecret: ""
  # Merged with the chart's annotations, which disable buffering and set the read timeout of ingress-nginx (now archived).
  annotations: {}

networkPolicy:
  enabled: false
  # The peers that may connect to the API port and to the management port. An empty list allows only this namespace.
  apiFrom: []
  metricsFrom: []
  # Egress rules in addition to DNS. The default covers OpenAI, an issuer, PostgreSQL and MySQL.
  egress:
    - ports:
        - {port: 443, protocol: TCP}
        - {port: 5432, protocol: TCP}
        - {port: 3306, protocol: TCP}
  # Allows egress to the shared store. An empty `to` allows any destination.
  store:
    enabled: false
    port: 6379
    to: []

monitoring:
  # serviceMonitor and prometheusRule require the Prometheus Operator.
  serviceMonitor: false
  prometheusRule: false
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard: false
  # Labels that your Prometheus selects by.
  labels: {}
  # The URL of docs/operations.md, for the alerts' runbook_url.
  runbookUrl: docs/operations.md
