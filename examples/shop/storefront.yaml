apiVersion: apps/v1
kind: Deployment
metadata:
  name: storefront
  namespace: shop
  labels: &labels
    app.kubernetes.io/name: storefront
spec:
  replicas: 2
  selector:
    matchLabels: *labels
  template:
    metadata:
      labels: *labels
    spec:
      containers:
      - name: app
        image: registry.example/shop/storefront:1.4.0
        ports:
        - name: http
          containerPort: 8080
        env:
        - name: CHECKOUT_ENABLED
          value: "yes"
        - name: DATABASE_PASSWORD
          valueFrom:
            secretKeyRef: {name: database, key: password}
        readinessProbe:
          httpGet: {path: /healthz, port: http}
        resources:
          requests: {cpu: 0.25, memory: 0.25Gi}
          limits: {memory: 512Mi}
        securityContext:
          allowPrivilegeEscalation: false
        volumeMounts:
        - name: config
          mountPath: /etc/storefront
      volumes:
      - name: config
        configMap:
          name: storefront
          defaultMode: 0444
---
apiVersion: v1
kind: Service
metadata:
  name: storefront
  namespace: shop
spec:
  selector:
    app.kubernetes.io/name: storefront
  ports:
  - name: http
    port: 80
    targetPort: http
