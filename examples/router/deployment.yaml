# Stands in for a router that reads its table from a mounted ConfigMap.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: router
spec:
  selector:
    matchLabels: {app: router}
  template:
    metadata:
      labels: {app: router}
    spec:
      containers:
      - name: router
        image: registry.k8s.io/pause:3.10
        volumeMounts:
        - {name: plan, mountPath: /etc/router}
      volumes:
      - name: plan
        configMap: {name: router-v1, optional: true}
