apiVersion: v2
name: a2a-gateway
description: Puts agents of any framework on the A2A protocol, with durable tasks, approvals and tenant isolation.
version: 0.1.0
# The first release in which a preStop hook can sleep without a shell.
kubeVersion: ">=1.30.0-0"
