image:
  # No image is published, and this name has no registry. Build the Dockerfile, push the
  # image to a registry of yours, and name it here.
  repository: plangate-operator
  tag: "" # the chart's appVersion
  digest: "" # sha256:…, in place of the tag
  pullPolicy: IfNotPresent
  pullSecrets: [] # [{name: …}]

replicas: 2 # one leads, and the rest stand by
resources:
  requests: {cpu: 100m, memory: 128Mi}
  limits: {memory: 1Gi} # evaluations are admitted against this
podAnnotations: {}
nodeSelector: {}
tolerations: []
priorityClassName: ""
logLevel: info

evaluations:
  concurrency: 2 # twice as many compute at once, as memory allows
  timeout: 10m
  cacheSize: 128Mi # for the sums of logs that were read, and the rows of Prometheus

# More operators, such as [{name: pricing, selector: team=pricing}], perhaps with resources of
# their own. The first whose label selector matches a PlanEvaluation answers it. The main
# operator answers the rest, and keeps every gate.
shards: []

logs:
  # A volume source with one folder for each namespace, such as
  # {persistentVolumeClaim: {claimName: plangate-logs}}. Every replica mounts it read-only.
  volume: {}
  # Private or loopback CIDRs at which every namespace may read logs.
  allowedNetworks: []
  # The emptyDir at /tmp, where logs are spooled and sorted. It takes a sizeLimit.
  scratch: {}

# Lets evaluations with spec.workers run Jobs of the operator's image in their own namespace.
workers:
  enabled: false
  # Let them use the PersistentVolumeClaims, and the ServiceAccounts, that are labelled
  # plangate.dev/workers: "true".
  claims: false
  serviceAccounts: false
  # The most for one pod.
  maxCPU: 4
  maxMemory: 4Gi
  scratch: 20Gi
  timeout: 1h # for one Job

admission:
  # Without the policies, no gate holds anything.
  enabled: true
  # Narrows the policies. They always leave out kube-system and the release's namespace.
  namespaceSelector: {}

metrics:
  serviceMonitor: {enabled: false, interval: 30s, labels: {}}
  prometheusRule: {enabled: false, labels: {}}
  dashboard:
    enabled: false
    labels: {grafana_dashboard: "1"}

# The read-only verdict endpoint, as the Service plangate-verdict. It has no authentication.
verdict:
  enabled: false

# Admits connections to the operator from these NetworkPolicy peers, and from workers, alone.
networkPolicy:
  enabled: false
  metricsFrom: []
  verdictFrom: []
