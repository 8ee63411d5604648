apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: shop}
data: {colour: red}
binaryData: {logo: AA==}
---
apiVersion: v1
kind: Service
metadata: {name: store, namespace: shop}
spec:
  selector: {app: web, tier: front}
  ports: [{name: public, port: 80, targetPort: http}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop, namespace: shop}
spec:
  selector:
    matchLabels: {tier: front}
  template:
    metadata:
      labels: {app: web, tier: front}
    spec:
      containers:
      - name: app
        image: shop:2
        ports: [{name: http, containerPort: 8080}]
        readinessProbe: {httpGet: {port: http}}
        livenessProbe: {tcpSocket: {port: http}}
        lifecycle: {preStop: {httpGet: {path: /quit, port: http}}}
        envFrom:
        - configMapRef: {name: settings}
        env:
        - name: COLOUR
          valueFrom: {configMapKeyRef: {name: settings, key: colour}}
        - name: PASSWORD
          valueFrom: {secretKeyRef: {name: login, key: password}}
      volumes:
      - name: a
        configMap: {name: settings, items: [{key: logo, path: a}]}
      - name: b
        secret: {secretName: login, items: [{key: token, path: b}]}
      - name: c
        projected:
          sources:
          - secret: {name: login, items: [{key: token, path: c}]}
          - configMap: {name: kube-root-ca.crt}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: shop}
stringData: {password: plum-Tree-42, token: yam}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop, namespace: shop}
spec:
  defaultBackend:
    service: {name: store, port: {number: 80}}
  rules:
  - http:
      paths:
      - path: /
        pathType: Prefix
        backend:
          service: {name: store, port: {name: public}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: shop, namespace: shop}
spec:
  maxReplicas: 3
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: shop, namespace: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects: [{kind: ServiceAccount, name: default}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader, namespace: shop}
rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
