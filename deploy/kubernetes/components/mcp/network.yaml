apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: from-mcp-clients}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: gateway}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {neverwho/client: "true"}
      ports: [{port: 8443}]
