# Sends a tenth of all traces to a collector in a namespace labelled neverwho/monitoring.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [network.yaml]
configMapGenerator:
  - name: traces
    literals:
      - OTEL_EXPORTER_OTLP_ENDPOINT=http://otel-collector.monitoring:4317
      - OTEL_TRACES_SAMPLER=parentbased_traceidratio
      - OTEL_TRACES_SAMPLER_ARG=0.1
patches:
  - target: {kind: Deployment, name: auth|retrieval|orders|gateway}
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/envFrom/-
        value: {configMapRef: {name: traces}}
