# Copy this folder and change it. The namespace must be set here too, for the components' resources.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: neverwho
resources: [../base]
components:
  - ../components/cloudnative-pg
  - ../components/cert-manager
  - ../components/metrics
images:
  - {name: neverwho-auth, newName: your-team/neverwho-auth}
  - {name: neverwho-retrieval, newName: your-team/neverwho-retrieval}
  - {name: neverwho-orders, newName: your-team/neverwho-orders}
  - {name: neverwho-gateway, newName: your-team/neverwho-gateway}
configMapGenerator:
  - name: migrate
    behavior: merge
    literals: [NEVERWHO_TIME_ZONE=Asia/Seoul]
