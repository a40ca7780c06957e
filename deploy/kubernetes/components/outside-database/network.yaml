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
        - ipBlock: {cidr: 192.0.2.1/32}
      ports: [{port: 5432}]
