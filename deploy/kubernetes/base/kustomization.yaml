apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: neverwho
resources:
  - namespace.yaml
  - auth.yaml
  - retrieval.yaml
  - orders.yaml
  - gateway.yaml
  - migrate.yaml
  - network.yaml
patches:
  - path: every-pod.yaml
    target: {kind: Deployment|Job}
  - path: every-service.yaml
    target: {kind: Deployment}
# An overlay adds settings to these with `behavior: merge`. A change rolls the pods.
configMapGenerator:
  - name: auth
    literals: ["NEVERWHO_PEER_LISTEN=0.0.0.0:50052"]
  - name: retrieval
    literals: ["NEVERWHO_PEER_LISTEN=0.0.0.0:50052", NEVERWHO_INDEX_MEGABYTES=2048]
  - name: orders
    literals: ["NEVERWHO_PEER_LISTEN=0.0.0.0:50052"]
  - name: gateway
    literals:
      - NEVERWHO_AUTH_ADDRESS=auth:50052
      - NEVERWHO_RETRIEVAL_ADDRESS=retrieval:50052
      - NEVERWHO_ORDERS_ADDRESS=orders:50052
  - name: migrate
    literals: [NEVERWHO_TIME_ZONE=UTC]
