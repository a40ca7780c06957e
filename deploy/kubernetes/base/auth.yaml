apiVersion: v1
kind: ServiceAccount
metadata: {name: auth}
automountServiceAccountToken: false
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: auth}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: auth}
  template:
    metadata:
      labels: {app.kubernetes.io/name: auth}
    spec:
      serviceAccountName: auth
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: auth}
      containers:
        - name: neverwho
          image: neverwho-auth:0.2.0
          command: [neverwho, serve, auth]
          envFrom:
            - configMapRef: {name: auth}
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {memory: 1Gi}
      volumes:
        - name: secrets
          secret: {secretName: auth, defaultMode: 0440}
        - name: tls
          secret: {secretName: auth-tls, defaultMode: 0440}
---
# Headless, so that a client spreads its calls over every replica.
apiVersion: v1
kind: Service
metadata: {name: auth}
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: auth}
  ports:
    - {name: grpc, port: 50051}
    - {name: peers, port: 50052}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: auth}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: auth}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: auth}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: auth}
  minReplicas: 2
  maxReplicas: 6
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
