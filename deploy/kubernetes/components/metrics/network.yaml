apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: from-monitoring}
spec:
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [auth, retrieval, orders, gateway]}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {neverwho/monitoring: "true"}
      ports: [{port: 9464}]
