apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  template:
    spec:
      containers:
        - name: neverwho
          env:
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef: {name: database-app, key: password}
            - name: NEVERWHO_DATABASE_URL
              value: postgresql://neverwho_owner@database-rw:5432/neverwho?sslmode=verify-full&sslrootcert=/etc/neverwho/database/ca.crt
          volumeMounts:
            - {name: database-ca, mountPath: /etc/neverwho/database, readOnly: true}
      volumes:
        - name: database-ca
          secret:
            secretName: database-ca
            # That Secret also holds the authority's key.
            items: [{key: ca.crt, path: ca.crt}]
