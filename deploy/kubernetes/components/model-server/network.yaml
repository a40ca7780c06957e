apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: to-model-server}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: gateway}
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector:
            matchLabels: {neverwho/model-server: "true"}
          podSelector:
            matchLabels: {neverwho/model-server: "true"}
      # vLLM's, llama.cpp's and Ollama's.
      ports: [{port: 8000}, {port: 8080}, {port: 11434}]
