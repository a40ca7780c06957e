# Certificates from cert-manager, which renews them. The services read the new ones without a restart.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [authority.yaml, certificates.yaml]
