# PostgreSQL outside the cluster. Patch the policy's address: this one is reserved, and leads nowhere.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [network.yaml]
