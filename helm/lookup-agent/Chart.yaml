apiVersion: v2
name: lookup-agent
description: Answers questions through OpenAI, with read-only tools.
type: application
version: 0.4.0
appVersion: 0.4.0
# The preStop sleep action is on by default from 1.30.
kubeVersion: ">=1.30.0-0"
