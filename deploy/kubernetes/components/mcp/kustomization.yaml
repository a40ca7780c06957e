# Serves MCP over HTTPS from the gateway. Set NEVERWHO_MCP_URL to the URL that clients use, on auth too.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [network.yaml]
configMapGenerator:
  - name: gateway
    behavior: merge
    literals:
      - NEVERWHO_MCP_LISTEN=0.0.0.0:8443
      - NEVERWHO_MCP_URL=https://gateway.neverwho.svc:8443/mcp
patches:
  - target: {kind: Service, name: gateway}
    patch: |-
      - op: add
        path: /spec/ports/-
        value: {name: mcp, port: 8443, appProtocol: https}
