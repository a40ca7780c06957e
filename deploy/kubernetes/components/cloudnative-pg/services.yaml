apiVersion: apps/v1
kind: Deployment
metadata: {name: any}
spec:
  template:
    spec:
      containers:
        - name: neverwho
          env:
            - name: NEVERWHO_DATABASE_URL
              value: postgresql://database-rw:5432/neverwho?sslmode=verify-full&sslrootcert=/etc/neverwho/database/ca.crt
          volumeMounts:
            - {name: database-ca, mountPath: /etc/neverwho/database, readOnly: true}
      volumes:
        - name: database-ca
          secret:
            secretName: database-ca
            # That Secret also holds the authority's key.
            items: [{key: ca.crt, path: ca.crt}]
