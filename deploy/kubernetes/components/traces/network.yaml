apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: to-collector}
spec:
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [auth, retrieval, orders, gateway]}
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector:
            matchLabels: {neverwho/monitoring: "true"}
      ports: [{port: 4317}]
