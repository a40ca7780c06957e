apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: to-oidc-provider}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: auth}
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
      ports: [{port: 443}]
