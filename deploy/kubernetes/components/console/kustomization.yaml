# The web console. Set NEVERWHO_CONSOLE_URL, and give it the Secret console-tls: see docs/console.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [console.yaml, network.yaml]
configMapGenerator:
  - name: console
    literals:
      - NEVERWHO_CONSOLE_URL=https://console.neverwho.svc:8443
      - NEVERWHO_AUTH_ADDRESS=auth:50051
      - NEVERWHO_RETRIEVAL_ADDRESS=retrieval:50051
      - NEVERWHO_ORDERS_ADDRESS=orders:50051
      - NEVERWHO_GATEWAY_ADDRESS=gateway:50051
patches:
  # Listed after the oidc component, the console may reach the provider too.
  - target: {kind: NetworkPolicy, name: to-oidc-provider}
    patch: |-
      - op: replace
        path: /spec/podSelector
        value:
          matchExpressions:
            - {key: app.kubernetes.io/name, operator: In, values: [auth, console]}
