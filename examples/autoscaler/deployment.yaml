# Stands in for an autoscaler that reads its tuning from a mounted ConfigMap.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: scaler
spec:
  selector:
    matchLabels: {app: scaler}
  template:
    metadata:
      labels: {app: scaler}
    spec:
      containers:
      - name: scaler
        image: registry.k8s.io/pause:3.10
        volumeMounts:
        - {name: plan, mountPath: /etc/scaler}
      volumes:
      - name: plan
        configMap: {name: scaler-v1, optional: true}
