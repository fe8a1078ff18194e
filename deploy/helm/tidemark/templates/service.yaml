apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-console
  labels:
    {{- include "tidemark.labels" . | nindent 4 }}
spec:
  selector:
    {{- include "tidemark.labels" . | nindent 4 }}
    app.kubernetes.io/component: console
  ports:
    - { name: http, port: 4100, targetPort: http }
