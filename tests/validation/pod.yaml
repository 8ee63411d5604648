apiVersion: v1
kind: Pod
metadata: {name: plain, labels: {app: web}}
spec:
  containers:
    - {name: web, image: "web:1"}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: plain}
template:
  metadata: {labels: {app: web}}
  spec:
    containers:
      - {name: web, image: "web:1"}
---
apiVersion: v1
kind: Pod
metadata:
  name: web
  annotations: {controller.kubernetes.io/pod-deletion-cost: "-5"}
spec:
  restartPolicy: OnFailure
  activeDeadlineSeconds: 600
  terminationGracePeriodSeconds: 20
  serviceAccountName: web
  hostname: web
  subdomain: shop
  readinessGates: [{conditionType: example.com/warm}]
  dnsPolicy: None
  dnsConfig:
    nameservers: [192.0.2.1, "2001:db8::1"]
    searches: [shop.example.com.]
    options: [{name: ndots, value: "2"}]
  hostAliases: [{ip: 192.0.2.2, hostnames: [db.example.com]}]
  initContainers:
    - {name: migrate, image: "web:1", ports: [{containerPort: 80, hostPort: 8080}]}
    - name: proxy
      image: proxy
      restartPolicy: Always
      startupProbe: {grpc: {port: 9000}, failureThreshold: 30}
      lifecycle: {preStop: {sleep: {seconds: 5}}}
  containers:
    - name: web
      image: "web:1"
      imagePullPolicy: Always
      terminationMessagePolicy: FallbackToLogsOnError
      ports:
        - {name: http, containerPort: 80, hostPort: 8080}
        - {name: dns, containerPort: 53, hostPort: 8080, protocol: UDP}
      livenessProbe:
        httpGet: {port: http, scheme: HTTPS, httpHeaders: [{name: X-Probe, value: live}]}
        initialDelaySeconds: 5
        terminationGracePeriodSeconds: 5
      readinessProbe: {tcpSocket: {port: 80}, successThreshold: 2, periodSeconds: 3, timeoutSeconds: 2}
      lifecycle: {postStart: {exec: {command: [warm]}}}
    - name: worker
      image: "worker:1"
      env:
        - {name: MODE, value: fast}
        - {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
        - {name: APP, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: "metadata.labels['app']"}}}
        - {name: MEMORY, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
        - {name: COLOUR, valueFrom: {configMapKeyRef: {name: settings, key: colour}}}
        - {name: TOKEN, valueFrom: {secretKeyRef: {name: tokens, key: api.txt}}}
      envFrom:
        - {prefix: APP_, configMapRef: {name: settings}}
        - {secretRef: {name: tokens}}
---
apiVersion: v1
kind: Pod
metadata: {name: host}
spec:
  hostNetwork: true
  nodeName: node-1
  containers:
    - {name: agent, image: agent, ports: [{containerPort: 80}, {containerPort: 81, hostPort: 81}]}
    - {name: exporter, image: exporter, ports: [{containerPort: 82}]}
