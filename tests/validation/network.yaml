# Services name their addresses, since the verdict on an update can depend on the one that was handed out.
apiVersion: v1
kind: Service
metadata:
  name: web
  annotations: {service.kubernetes.io/topology-mode: Auto}
spec:
  clusterIP: 10.96.0.71
  selector: {app: web}
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 600}}
  internalTrafficPolicy: Local
  trafficDistribution: PreferClose
  ports:
    - {name: http, port: 80, targetPort: http, appProtocol: kubernetes.io/h2c}
    - {name: quic, port: 80, targetPort: 8080, protocol: UDP}
---
apiVersion: v1
kind: Service
metadata: {name: fixed}
spec:
  clusterIP: 10.96.0.77
  clusterIPs: [10.96.0.77]
  ipFamilies: [IPv4]
  ipFamilyPolicy: PreferDualStack
  externalIPs: [192.0.2.7]
  externalTrafficPolicy: Local
  ports: [{port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: headless}
spec: {clusterIP: None, selector: {app: db}}
---
apiVersion: v1
kind: Service
metadata: {name: manual}
spec: {clusterIP: None, ipFamilies: [IPv6, IPv4], ports: [{port: 5432}]}
---
apiVersion: v1
kind: Service
metadata: {name: node}
spec:
  type: NodePort
  clusterIP: 10.96.0.72
  ports:
    - {name: dns, port: 53, nodePort: 30053, protocol: UDP}
    - {name: dns-tcp, port: 53, nodePort: 30053}
---
apiVersion: v1
kind: Service
metadata: {name: balanced}
spec:
  type: LoadBalancer
  clusterIP: 10.96.0.73
  loadBalancerClass: example.com/fast
  loadBalancerSourceRanges: [192.0.2.0/24]
  allocateLoadBalancerNodePorts: false
  externalTrafficPolicy: Local
  healthCheckNodePort: 30060
  ports: [{port: 443}]
---
apiVersion: v1
kind: Service
metadata:
  name: annotated
  annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: "192.0.2.0/24, 2001:db8::/32"}
spec: {type: LoadBalancer, clusterIP: 10.96.0.74, ports: [{port: 443}]}
---
apiVersion: v1
kind: Service
metadata: {name: alias}
spec: {type: ExternalName, externalName: db.example.com}
---
apiVersion: v1
kind: Endpoints
metadata: {name: db}
subsets:
  - addresses: [{ip: 192.0.2.1, hostname: db-0, nodeName: node.example.com}]
    notReadyAddresses: [{ip: "2001:db8::1"}]
    ports:
      - {name: sql, port: 5432, protocol: TCP, appProtocol: postgresql}
      - {name: metrics, port: 9187}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: four}
addressType: IPv4
endpoints:
  - addresses: [192.0.2.1]
    hostname: db-0
    nodeName: node-1
    hints: {forZones: [{name: north}], forNodes: [{name: node-1}]}
ports:
  - {name: sql, port: 5432, protocol: TCP, appProtocol: postgresql}
  - {port: 9187}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: six}
addressType: IPv6
endpoints: [{addresses: ["2001:db8::1"]}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: named}
addressType: FQDN
endpoints: [{addresses: [db.example.com]}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
  annotations: {kubernetes.io/ingress.class: public}
spec:
  ingressClassName: public
  defaultBackend: {resource: {apiGroup: example.com, kind: Bucket, name: assets}}
  tls: [{hosts: [shop.example.com, "*.example.com"], secretName: shop-tls}]
  rules:
    - host: shop.example.com
      http:
        paths:
          - {path: /api, pathType: Prefix, backend: {service: {name: api, port: {number: 80}}}}
          - {pathType: ImplementationSpecific, backend: {service: {name: web, port: {name: http}}}}
    - host: "*.example.com"
      http:
        paths: [{path: /, pathType: Exact, backend: {service: {name: web, port: {number: 80}}}}]
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: public}
spec:
  controller: example.com/ingress
  parameters: {apiGroup: example.com, kind: Settings, name: public, scope: Namespace, namespace: edge}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: fence}
spec:
  podSelector: {matchLabels: {app: db}}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: sql}, {protocol: UDP, port: 8000, endPort: 8100}]
      from:
        - podSelector: {matchLabels: {app: web}}
          namespaceSelector: {matchExpressions: [{key: team, operator: Exists}]}
  egress:
    - ports: [{protocol: TCP}]
      to:
        - ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}
        - ipBlock: {cidr: "::/0", except: ["2001:db8::/32"]}
---
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: {name: more}
spec: {cidrs: [10.97.0.0/16, "2001:db8::/112"]}
---
apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata: {name: 192.0.2.9}
spec:
  parentRef: {group: example.com, resource: gateways, namespace: edge, name: public}
