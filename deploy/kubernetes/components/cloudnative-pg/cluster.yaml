apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata: {name: database}
spec:
  # The operator's default image has pgvector.
  instances: 3
  storage: {size: 50Gi}
  resources:
    requests: {cpu: "2", memory: 4Gi}
    limits: {memory: 4Gi}
  postgresql:
    # A failover then loses no acknowledged write, and brings back no revoked access.
    synchronous: {method: any, number: 1}
    parameters:
      max_connections: "600"
      shared_buffers: 1GB
      # An error's detail and statement can hold users' data.
      log_error_verbosity: terse
      log_min_error_statement: panic
  bootstrap:
    initdb:
      database: neverwho
      owner: neverwho_owner
      postInitApplicationSQL:
        - CREATE EXTENSION vector
        - ALTER ROLE neverwho_owner CREATEROLE
