# A patch for the four Deployments.
apiVersion: apps/v1
kind: Deployment
metadata: {name: any}
spec:
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  # A new pod is in clients' DNS answers before an old one goes.
  minReadySeconds: 30
  progressDeadlineSeconds: 1900
  template:
    spec:
      terminationGracePeriodSeconds: 300
      containers:
        - name: neverwho
          env:
            - {name: NEVERWHO_LISTEN, value: "0.0.0.0:50051"}
            - {name: NEVERWHO_HEALTH_LISTEN, value: "0.0.0.0:50053"}
            - {name: NEVERWHO_TLS_FOLDER, value: /etc/neverwho/tls}
            # Long enough for a question's 120 seconds. The drain ends with the last call.
            - {name: NEVERWHO_DRAIN_SECONDS, value: "130"}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: health, containerPort: 50053}
          volumeMounts:
            - {name: tls, mountPath: /etc/neverwho/tls, readOnly: true}
          # The health port opens once the service is ready: for retrieval, once its index is loaded.
          startupProbe:
            grpc: {port: 50053}
            periodSeconds: 2
            failureThreshold: 900
          readinessProbe:
            grpc: {port: 50053}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            grpc: {port: 50053}
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # The pod leaves its Service's endpoints before it stops listening.
            preStop:
              sleep: {seconds: 5}
