# PostgreSQL in this namespace. It needs the CloudNativePG operator, in cnpg-system.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [cluster.yaml, network.yaml]
patches:
  - path: services.yaml
    target: {kind: Deployment, name: auth|retrieval|orders}
  - path: migrate.yaml
