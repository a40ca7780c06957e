apiVersion: v1
kind: ServiceAccount
metadata: {name: orders}
automountServiceAccountToken: false
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: orders}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: orders}
  template:
    metadata:
      labels: {app.kubernetes.io/name: orders}
    spec:
      serviceAccountName: orders
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: orders}
      containers:
        - name: neverwho
          image: neverwho-orders:0.2.0
          command: [neverwho, serve, orders]
          envFrom:
            - configMapRef: {name: orders}
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {memory: 1Gi}
      volumes:
        - name: secrets
          secret: {secretName: orders, defaultMode: 0440}
        - name: tls
          secret: {secretName: orders-tls, defaultMode: 0440}
---
# Headless, so that a client spreads its calls over every replica.
apiVersion: v1
kind: Service
metadata: {name: orders}
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: orders}
  ports:
    - {name: grpc, port: 50051}
    - {name: peers, port: 50052}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: orders}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: orders}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: orders}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: orders}
  minReplicas: 2
  maxReplicas: 6
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
