image:
  repository: registry.example.com/lookup-agent
existingSecret: lookup-agent
model: gpt-6.1-sol
database:
  url: jdbc:postgresql://postgres:5432/shop
  username: agent
jwt:
  issuer: https://login.example.com
  audience: lookup-agent
