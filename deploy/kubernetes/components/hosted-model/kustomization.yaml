# Lets the gateway reach a hosted model. Narrow the policy to the provider's addresses if it has fixed ones.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [network.yaml]
