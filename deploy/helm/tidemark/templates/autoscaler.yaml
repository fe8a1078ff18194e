{{- if .Values.autoscaling.enabled }}
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: {{ .Release.Name }}-worker
  labels:
    {{- include "tidemark.labels" . | nindent 4 }}
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: {{ .Release.Name }}-worker
  {{- with .Values.autoscaling }}
  minReplicas: {{ .minReplicas }}
  maxReplicas: {{ .maxReplicas }}
  metrics:
    - type: External
      external:
        metric: { name: tidemark_backlog_items }
        target: { type: AverageValue, averageValue: {{ .backlogItemsPerWorker | int64 | quote }} }
    - type: External
      external:
        metric: { name: tidemark_open_executions }
        target: { type: AverageValue, averageValue: {{ .executionsPerWorker | int64 | quote }} }
  {{- end }}
  behavior:
    # Each worker that goes hands its work over, so they go one at a time.
    scaleDown:
      policies:
        - { type: Pods, value: 1, periodSeconds: 60 }
{{- end }}
