apiVersion: v1
kind: ServiceAccount
metadata: {name: gateway}
automountServiceAccountToken: false
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: gateway}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: gateway}
  template:
    metadata:
      labels: {app.kubernetes.io/name: gateway}
    spec:
      serviceAccountName: gateway
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: gateway}
      containers:
        - name: neverwho
          image: neverwho-gateway:0.2.0
          command: [neverwho, serve, llm_gateway]
          envFrom:
            - configMapRef: {name: gateway}
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {memory: 1Gi}
      volumes:
        - name: secrets
          secret: {secretName: gateway, defaultMode: 0440}
        - name: tls
          secret: {secretName: gateway-tls, defaultMode: 0440}
---
# Headless, so that a client spreads its calls over every replica.
apiVersion: v1
kind: Service
metadata: {name: gateway}
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: gateway}
  ports:
    - {name: grpc, port: 50051}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: gateway}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: gateway}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: gateway}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: gateway}
  minReplicas: 2
  maxReplicas: 6
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
