apiVersion: v1
kind: ServiceAccount
metadata: {name: migrate}
automountServiceAccountToken: false
---
# The only pod that holds the owner's password. The services restart until it has finished.
apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  backoffLimit: 10
  # A Job cannot be changed, so it makes way for the next version's.
  ttlSecondsAfterFinished: 600
  template:
    metadata:
      labels: {app.kubernetes.io/name: migrate}
    spec:
      serviceAccountName: migrate
      restartPolicy: Never
      containers:
        - name: neverwho
          image: neverwho-auth:0.2.0
          command: [neverwho, migrate]
          envFrom:
            - configMapRef: {name: migrate}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 512Mi}
      volumes:
        - name: secrets
          secret: {secretName: migrate, defaultMode: 0440}
