image:
  repository: registry.example.com/lookup-agent
demo:
  enabled: true
