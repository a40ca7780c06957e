apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: to-database}
spec:
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [auth, retrieval, orders, migrate]}
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector:
            matchLabels: {cnpg.io/cluster: database}
      ports: [{port: 5432}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: database}
spec:
  podSelector:
    matchLabels: {cnpg.io/cluster: database}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - {key: app.kubernetes.io/name, operator: In, values: [auth, retrieval, orders, migrate]}
      ports: [{port: 5432}]
    - from:
        - podSelector:
            matchLabels: {cnpg.io/cluster: database}
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: cnpg-system}
      ports: [{port: 5432}, {port: 8000}]
  egress:
    - to:
        - podSelector:
            matchLabels: {cnpg.io/cluster: database}
      ports: [{port: 5432}, {port: 8000}]
    # The Kubernetes API, which no selector can name. Narrow this to your cluster's address.
    - ports: [{port: 443}, {port: 6443}]
