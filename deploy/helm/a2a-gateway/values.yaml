# Required. No image is published: build docker/Dockerfile and push it to your registry.
image:
  repository: ""
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Required. Secrets whose keys become variables, among them DATABASE_URL and JWT_SECRET_KEY.
existingSecrets: []

# postgresql or dynamodb. The embedded database serves one process, and a pod has no disk for it.
database: postgresql

# Any other variable in docs/configuration.md, such as GATEWAY_PUBLIC_URL.
env: {}

replicas: 2

# Node's heap. A pod gets twice as much memory, since buffers and garbage come on top.
heapMiB: 512
cpu: 500m

# How long running tasks may finish at shutdown. The pod's termination grace follows from it.
drainSeconds: 20

service:
  type: ClusterIP
  port: 80

# An account that exists before the install, such as one with a role for DynamoDB.
serviceAccountName: ""
podAnnotations: {}
nodeSelector: {}
tolerations: []

# For a route manifest, users.json, handlers or a database's certificate. The migration gets them too.
volumes: []
volumeMounts: []
