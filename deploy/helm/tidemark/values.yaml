# Your project's image, built with deploy/Dockerfile. Required.
image: ""
imagePullSecrets: []

# A Secret whose keys become environment variables. It must hold DATABASE_URL.
envSecret: tidemark
# More variables, by name.
env: {}

# At least 10 more than the config's worker.graceMs, in seconds.
terminationGracePeriodSeconds: 35

worker:
  # Not used with autoscaling.
  replicas: 2
  resources:
    requests: { cpu: 500m, memory: 512Mi }

console:
  replicas: 1
  resources:
    requests: { cpu: 100m, memory: 384Mi }

# Needs the external metrics of deploy/prometheus/adapter-values.yaml.
autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 6
  backlogItemsPerWorker: 1000000
  # The config's worker.jobSlots.
  executionsPerWorker: 8

# For the Prometheus Operator. The Secret's `token` key holds a viewer's token.
podMonitor:
  enabled: false
  tokenSecret: tidemark-metrics
  labels: {}
