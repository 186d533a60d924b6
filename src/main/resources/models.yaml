# What each model supports. Start-up rejects a configuration that the provider would reject on every request.
# To add a model or change a value, set agent.models in your own configuration, with the same keys. Your entries are
# applied after these. ModelCatalogProperties describes the keys.
agent.models:
  - name: gpt-6-luna
    efforts: [none, low, medium, high, xhigh, max]
    extra-tiers: [flex, fast]
    sampling: without-reasoning
    chat-tools: without-reasoning
    async-tools: true
    configuration-update: true
    decisions: true

  - name: gpt-6-sol
    efforts: [none, low, medium, high, xhigh, max]
    extra-tiers: [flex, fast]
    sampling: without-reasoning
    chat-tools: without-reasoning
    async-tools: true
    configuration-update: true
    decisions: false

  # Its chat-tools value is unconfirmed.
  - name: gpt-6.1-terra
    based-on: gpt-6-sol

  - name: gpt-6.1-sol
    efforts: [low, medium, high, xhigh, max]
    extra-tiers: [flex, fast, ultrafast]
    sampling: never
    chat-tools: never
    async-tools: true
    configuration-update: true
    decisions: false

  - name: gpt-6.2-sol
    based-on: gpt-6.1-sol
    extra-tiers: [fast, ultrafast]

  - name: gpt-6-astra
    based-on: gpt-6.1-sol

  - name: gpt-6.2-astra
    based-on: gpt-6-astra
    extra-tiers: [fast, ultrafast]

  - name: gpt-6.3-astra
    based-on: gpt-6-astra
    extra-tiers: [fast]
