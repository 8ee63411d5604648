apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-prices
data:
  {{- toYaml .Values.prices | nindent 2 }}
