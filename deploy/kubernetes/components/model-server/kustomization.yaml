# Lets the gateway reach a model server in the cluster: a pod with this label, in a namespace with it.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [network.yaml]
