# Serves Prometheus metrics to namespaces labelled neverwho/monitoring.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [network.yaml]
patches:
  - path: services.yaml
    target: {kind: Deployment, name: auth|retrieval|orders|gateway}
