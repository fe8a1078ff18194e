{{- range $component, $flag := dict "worker" "--no-console" "console" "--no-worker" }}
{{- $values := index $.Values $component }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $.Release.Name }}-{{ $component }}
  labels:
    {{- include "tidemark.labels" $ | nindent 4 }}
spec:
  {{- if not (and (eq $component "worker") $.Values.autoscaling.enabled) }}
  replicas: {{ $values.replicas }}
  {{- end }}
  strategy:
    # A new node is ready before an old one hands its work over.
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels:
      {{- include "tidemark.labels" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $component }}
  template:
    metadata:
      labels:
        {{- include "tidemark.labels" $ | nindent 8 }}
        app.kubernetes.io/component: {{ $component }}
    spec:
      terminationGracePeriodSeconds: {{ $.Values.terminationGracePeriodSeconds }}
      automountServiceAccountToken: false
      # A Service named tidemark would otherwise set TIDEMARK_PORT to a URL.
      enableServiceLinks: false
      imagePullSecrets: {{ toJson $.Values.imagePullSecrets }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: tidemark
          image: {{ required "Set image to your project's image, such as registry.example/batch:1.0" $.Values.image | quote }}
          args: [start, {{ $flag }}, --host, 0.0.0.0, --port, "4100"]
          envFrom:
            - secretRef: { name: {{ $.Values.envSecret | quote }} }
          {{- with $.Values.env }}
          env:
            {{- range $name, $value := . }}
            - { name: {{ $name | quote }}, value: {{ $value | quote }} }
            {{- end }}
          {{- end }}
          ports:
            - { name: http, containerPort: 4100 }
          # The port opens after the migration, which may be waiting for another node's.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          # Five minutes, since a job's code may keep the thread that answers busy.
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 30
            timeoutSeconds: 10
            failureThreshold: 10
          resources: {{ toJson $values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
{{- end }}
