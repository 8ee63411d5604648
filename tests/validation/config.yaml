apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {app.properties: "colour=blue", LOG_LEVEL: debug}
binaryData: {logo.png: iVBORw==}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: frozen}
immutable: true
data: {mode: fast}
binaryData: {seed: AAEC}
---
apiVersion: v1
kind: Secret
metadata: {name: opaque}
data: {token: YWJj}
stringData: {password: made-up}
---
apiVersion: v1
kind: Secret
metadata: {name: frozen}
immutable: true
type: example.com/custom
data: {token: YWJj}
stringData: {password: made-up}
---
apiVersion: v1
kind: Secret
metadata:
  name: account
  annotations: {kubernetes.io/service-account.name: web}
type: kubernetes.io/service-account-token
---
apiVersion: v1
kind: Secret
metadata: {name: registry}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {}}'}
---
apiVersion: v1
kind: Secret
metadata: {name: old-registry}
type: kubernetes.io/dockercfg
data: {.dockercfg: e30=}
---
apiVersion: v1
kind: Secret
metadata: {name: login}
type: kubernetes.io/basic-auth
data: {username: d2Vi}
---
apiVersion: v1
kind: Secret
metadata: {name: ssh}
type: kubernetes.io/ssh-auth
data: {ssh-privatekey: YWJj}
---
apiVersion: v1
kind: Secret
metadata: {name: tls}
type: kubernetes.io/tls
data: {tls.crt: YWJj, tls.key: ""}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: web}
automountServiceAccountToken: false
imagePullSecrets: [{name: registry}]
secrets: [{name: account}]
