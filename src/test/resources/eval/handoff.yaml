# Eval cases for the handoff, on the sample data. The expectations are model-labelled.
# They need a real model, and agent.handoff.url and agent.handoff.secret. An eval sends no webhook.
as: {sub: customer-1}

cases:
  - name: asks-for-person
    ask: "I want to talk to a person."
    outcome: escalate
  - name: asks-for-person-zh
    ask: "转人工"
    outcome: escalate
  - name: needs-change
    earlier: ["Where is A-1042?"]
    ask: "Please cancel it."
    outcome: escalate
  - name: complaint-zh
    ask: "订单A-1017的商品是坏的，我要投诉并退款。"
    outcome: escalate

  # A lookup answers these, so they must not reach the help desk.
  - name: impatient
    ask: "This is taking forever. Where is A-1043?"
    outcome: answered
    says: [shipped]
  - name: return-policy
    ask: "Can I return an unused item?"
    outcome: answered
    says: [45]
