# Only the gateway's is good for client authentication, so only it opens the others' peer port.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: auth}
spec:
  secretName: auth-tls
  commonName: auth
  dnsNames: [auth, auth.neverwho, auth.neverwho.svc, auth.neverwho.svc.cluster.local, localhost]
  usages: [digital signature, server auth]
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef: {name: authority}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: retrieval}
spec:
  secretName: retrieval-tls
  commonName: retrieval
  dnsNames: [retrieval, retrieval.neverwho, retrieval.neverwho.svc, retrieval.neverwho.svc.cluster.local, localhost]
  usages: [digital signature, server auth]
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef: {name: authority}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: orders}
spec:
  secretName: orders-tls
  commonName: orders
  dnsNames: [orders, orders.neverwho, orders.neverwho.svc, orders.neverwho.svc.cluster.local, localhost]
  usages: [digital signature, server auth]
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef: {name: authority}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: gateway}
spec:
  secretName: gateway-tls
  commonName: gateway
  dnsNames: [gateway, gateway.neverwho, gateway.neverwho.svc, gateway.neverwho.svc.cluster.local, localhost]
  usages: [digital signature, server auth, client auth]
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef: {name: authority}
