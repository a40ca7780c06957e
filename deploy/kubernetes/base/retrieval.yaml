apiVersion: v1
kind: ServiceAccount
metadata: {name: retrieval}
automountServiceAccountToken: false
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: retrieval}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: retrieval}
  template:
    metadata:
      labels: {app.kubernetes.io/name: retrieval}
    spec:
      serviceAccountName: retrieval
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: retrieval}
      containers:
        - name: neverwho
          image: neverwho-retrieval:0.2.0
          command: [neverwho, serve, retrieval]
          envFrom:
            - configMapRef: {name: retrieval}
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {memory: 6Gi}
      volumes:
        - name: secrets
          secret: {secretName: retrieval, defaultMode: 0440}
        - name: tls
          secret: {secretName: retrieval-tls, defaultMode: 0440}
---
# Headless, so that a client spreads its calls over every replica.
apiVersion: v1
kind: Service
metadata: {name: retrieval}
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: retrieval}
  ports:
    - {name: grpc, port: 50051}
    - {name: peers, port: 50052}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: retrieval}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: retrieval}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: retrieval}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: retrieval}
  minReplicas: 2
  maxReplicas: 6
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
