# Give this label to the namespace of your ingress controller.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: to-console}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: console}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {neverwho/ingress: "true"}
      ports: [{port: 8443}]
