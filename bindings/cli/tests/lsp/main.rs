//! `kmanifest lsp`, through the protocol and through Neovim.

mod editor;
mod neovim;
mod protocol;
mod repositories;
mod settings;
mod trust;
mod typing;

const DEPLOYMENT: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: app
        image: nginx:1
";

const CRD: &str = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ovens.example.org}
spec:
  group: example.org
  names: {kind: Oven, plural: ovens}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              heat: {type: integer, maximum: 250, description: \"In Celsius.\\n```\\n![x](x.png) <b>hot</b>\"}
";

const OVEN: &str = "apiVersion: example.org/v1\nkind: Oven\nmetadata: {name: big}\nspec:\n  heat: 300\n";
