apiVersion: v1
kind: ServiceAccount
metadata: {name: console}
automountServiceAccountToken: false
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: console}
spec:
  # A sign-in lives in the browser, so any replica serves any request.
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: console}
  template:
    metadata:
      # To the services it is a client like any other.
      labels: {app.kubernetes.io/name: console, neverwho/client: "true"}
    spec:
      serviceAccountName: console
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: neverwho
          image: neverwho-console:0.2.0
          command: [neverwho, console]
          envFrom:
            - configMapRef: {name: console}
          env:
            - {name: NEVERWHO_CONSOLE_LISTEN, value: "0.0.0.0:8443"}
            - {name: NEVERWHO_CONSOLE_TLS_FOLDER, value: /etc/neverwho/tls}
            - {name: NEVERWHO_CA_FILE, value: /etc/neverwho/tls/ca.crt}
          ports:
            - {name: https, containerPort: 8443}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 2Gi}
          readinessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            preStop:
              sleep: {seconds: 5}
          volumeMounts:
            - {name: tls, mountPath: /etc/neverwho/tls, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tls
          secret: {secretName: console-tls, defaultMode: 0440}
        # Holds an upload while it is read.
        - name: tmp
          emptyDir: {sizeLimit: 2Gi}
---
apiVersion: v1
kind: Service
metadata: {name: console}
spec:
  selector: {app.kubernetes.io/name: console}
  ports:
    - {name: https, port: 8443, appProtocol: https}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: console}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: console}
