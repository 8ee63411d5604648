apiVersion: v1
kind: Pod
metadata: {name: linux}
spec:
  os: {name: linux}
  hostUsers: false
  shareProcessNamespace: true
  securityContext:
    runAsUser: 1000
    runAsGroup: 1000
    fsGroup: 2000
    fsGroupChangePolicy: OnRootMismatch
    supplementalGroups: [3000]
    supplementalGroupsPolicy: Strict
    seLinuxChangePolicy: Recursive
    seccompProfile: {type: RuntimeDefault}
    sysctls: [{name: net.core.somaxconn, value: "1024"}, {name: kernel/shmmax, value: "1"}]
  containers:
    - name: web
      image: web
      securityContext:
        runAsUser: 0
        allowPrivilegeEscalation: false
        capabilities: {add: [SYS_ADMIN]}
        procMount: Unmasked
        seccompProfile: {type: Localhost, localhostProfile: profiles/web.json}
        appArmorProfile: {type: Localhost, localhostProfile: web}
---
apiVersion: v1
kind: Pod
metadata:
  name: annotated
  annotations:
    seccomp.security.alpha.kubernetes.io/pod: docker/default
    container.seccomp.security.alpha.kubernetes.io/web: localhost/web.json
    container.apparmor.security.beta.kubernetes.io/web: runtime/default
spec:
  securityContext: {seccompProfile: {type: RuntimeDefault}, appArmorProfile: {type: RuntimeDefault}}
  containers:
    - {name: web, image: web, securityContext: {seccompProfile: {type: Localhost, localhostProfile: web.json}}}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: annotated}
template:
  metadata:
    annotations:
      seccomp.security.alpha.kubernetes.io/pod: docker/default
      container.seccomp.security.alpha.kubernetes.io/web: localhost/web.json
      container.apparmor.security.beta.kubernetes.io/web: runtime/default
  spec:
    securityContext: {seccompProfile: {type: RuntimeDefault}, appArmorProfile: {type: RuntimeDefault}}
    containers:
      - {name: web, image: web, securityContext: {seccompProfile: {type: Localhost, localhostProfile: web.json}}}
---
apiVersion: v1
kind: Pod
metadata: {name: windows}
spec:
  os: {name: windows}
  hostNetwork: true
  securityContext:
    windowsOptions: {hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM', gmsaCredentialSpecName: web}
  initContainers:
    - {name: setup, image: setup}
  containers:
    - {name: web, image: web, securityContext: {windowsOptions: {hostProcess: true, gmsaCredentialSpec: "{}"}}}
