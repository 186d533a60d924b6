# Settings of Spring and resilience4j. The service's own defaults are in its property records; docs/settings.md lists both.
openai:
  api-key: ${OPENAI_API_KEY:}
  model: ${OPENAI_MODEL:}
  base-url: ${OPENAI_BASE_URL:}
  org-id: ${OPENAI_ORG_ID:}
  project-id: ${OPENAI_PROJECT_ID:}
  custom-headers: ${OPENAI_CUSTOM_HEADERS:}
  proxy: ${OPENAI_PROXY:}

spring:
  application.name: lookup-agent
  main.banner-mode: "off"
  config.import: classpath:tools.yaml
  jackson:
    property-naming-strategy: SNAKE_CASE
    deserialization.fail-on-unknown-properties: true
    datatype.enum.fail-on-numbers-for-enums: true
  threads.virtual.enabled: true
  task.execution:
    # Propagates the request's trace and security context to the threads of answers and lookups.
    propagate-context: true
    shutdown:
      await-termination: true
      await-termination-period: 5s
  sql.init.mode: never
  datasource.hikari:
    # Long enough for queueing under high load, so that a healthy database is not reported as down.
    connection-timeout: 5000
    validation-timeout: 1000
    # Each query has its own read-only transaction, which the pool rolls back. A session-level flag would
    # leak to other clients behind PgBouncer.
    read-only: true
    auto-commit: false
    # Each driver ignores the other's properties. DerivedPropertiesConfiguration adds socketTimeout.
    data-source-properties:
      # PostgreSQL. A named statement lives in a server session, which PgBouncer hands to the next client.
      prepareThreshold: "0"
      # The driver buffers complete rows before the service can check their size.
      maxResultBuffer: 4percent
      logServerErrorDetail: "false"
      # MariaDB and MySQL. Otherwise a status code of 3 in a tinyint(1) is read as true.
      tinyInt1isBit: "false"
      # Fetches one row at a time, so that very large rows are not all in memory at once.
      defaultFetchSize: "1"
      # The driver allocates a complete row before it can be read. A row over 4 MiB fails its lookup.
      maxAllowedPacket: "4194304"
  jdbc.template.query-timeout: 5s
  web.resources.add-mappings: false
  # Filters and events that a JSON API does not need.
  servlet:
    multipart.enabled: false
    encoding.enabled: false
  mvc:
    # agent.limits.deadline is the timeout for an answer.
    async.request-timeout: -1
    formcontent.filter.enabled: false
    publish-request-handled-events: false
    servlet.load-on-startup: 1
  autoconfigure.exclude:
    # ApiExceptionHandler and TomcatErrorReportCustomizer replace the error page.
    - org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration
    # It would generate a user and log the password.
    - org.springframework.boot.security.autoconfigure.UserDetailsServiceAutoConfiguration

# Large enough for a token with 200 groups.
server.max-http-request-header-size: 16KB
server.tomcat:
  accept-count: 4096
  max-http-response-header-size: 2KB
  max-keep-alive-requests: -1
  connection-timeout: 20s
  # Longer than a proxy's typical 60 seconds, so that the proxy closes an idle connection first.
  keep-alive-timeout: 75s

resilience4j:
  retry.instances.model:
    max-attempts: 2
    wait-duration: 200ms
    enable-randomized-wait: true
  retry.instances.follow-up:
    max-attempts: 5
    wait-duration: 500ms
    enable-exponential-backoff: true
    exponential-backoff-multiplier: 2
  circuitbreaker.instances.model:
    sliding-window-size: 50
    minimum-number-of-calls: 20
    failure-rate-threshold: 50
    wait-duration-in-open-state: 10s
    permitted-number-of-calls-in-half-open-state: 3
    # A long stream is not a failure. The service's own timeouts limit slow calls.
    slow-call-duration-threshold: 1h
  bulkhead.instances.answers:
    max-concurrent-calls: 2500
    max-wait-duration: 0

management:
  server.port: 8081
  endpoints:
    access.default: none
    web:
      discovery.enabled: false
      exposure.include: health, prometheus
  endpoint:
    health:
      access: read-only
      probes.enabled: true
    prometheus.access: read-only
  # Only W3C trace context is read. Each of these would cost every answer some CPU.
  tracing:
    baggage.enabled: false
    exemplars.include: none
    propagation.consume: w3c
  metrics:
    observations.ignored-meters: long_task_timer
    distribution.slo:
      agent.answers: 250ms, 500ms, 1s, 2s, 5s, 10s, 20s, 60s
      gen_ai.client.operation.duration: 250ms, 500ms, 1s, 2s, 5s, 10s, 20s, 60s

springdoc:
  swagger-ui.enabled: false
  writer-with-order-by-keys: true

logging:
  structured.format.console: logstash
  level:
    # Explicit levels, so that a higher root level does not disable these loggers.
    audit: info
    transcript: info
    # At debug or trace level, these would log every request's and response's body.
    org.springframework.web.context.request.async: info
    org.springframework.web.method.HandlerMethod: info
    org.springframework.web.servlet.mvc.method.annotation: info
    # These log parts of malformed requests.
    org.apache.coyote.http11.Http11Processor: warn
    org.springframework.web.servlet.PageNotFound: error
    # Lettuce would warn every second during an outage that the store extension logs once.
    io.lettuce.core: error
    # Lucene warns that the Vector API is disabled, which only vector search would use.
    org.apache.lucene.internal.vectorization: error
    # springdoc warns that the OpenAPI description is public, which is intended.
    org.springdoc.core.events: error
