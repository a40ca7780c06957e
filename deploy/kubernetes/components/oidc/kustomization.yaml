# Lets auth fetch an OpenID Connect provider's keys. For one at a private address, patch the policy.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [network.yaml]
