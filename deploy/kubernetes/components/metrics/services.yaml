apiVersion: apps/v1
kind: Deployment
metadata: {name: any}
spec:
  template:
    metadata:
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9464"}
    spec:
      containers:
        - name: neverwho
          env:
            - {name: NEVERWHO_METRICS_LISTEN, value: "0.0.0.0:9464"}
          ports:
            - {name: metrics, containerPort: 9464}
