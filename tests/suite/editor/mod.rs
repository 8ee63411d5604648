//! Completion, hover and explanations.

mod complete;
mod damaged;
mod explain;
mod hover;
mod required;

use kmanifest::diagnostic::ColumnUnit;
use kmanifest::editor::Cursor;
use kmanifest::schema::Schemas;

const POD: &str = "apiVersion: v1\nkind: Pod\n";

const OVEN_CRD: &str = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ovens.example.org}
spec:
  group: example.org
  names: {kind: Oven, plural: ovens, shortNames: [ov]}
  versions:
    - {name: v2alpha1, schema: {openAPIV3Schema: {type: object}}}
    - name: v1
      schema:
        openAPIV3Schema:
          type: object
          description: An oven bakes.
          properties:
            spec:
              type: object
              required: [heat, mode]
              properties:
                heat: {type: integer, minimum: 50, maximum: 300, description: Degrees Celsius. It is kept.}
                mode: {type: string, enum: [fan, 'on', 'a, b'], default: fan}
                description: {type: string, description: A field with a keyword's name.}
                trays:
                  type: array
                  x-kubernetes-validations: [{rule: size(self) < 9}, {rule: size(self) > 0, message: needs a tray}]
                  items: {type: object, properties: {level: {type: integer, description: From the top.}}}
                template: {type: object, x-kubernetes-preserve-unknown-fields: true}
";

fn with_oven(mut schemas: Schemas) -> Schemas {
    assert!(schemas.add(&kmanifest::yaml::read(OVEN_CRD).unwrap()[0]).unwrap());
    schemas
}

/// The text without its `‸`, and the place where that was.
fn marked(text: &str) -> (String, Cursor) {
    let (before, after) = text.split_once('‸').unwrap();
    let own = before.rsplit('\n').next().unwrap().trim_start_matches('\u{feff}');
    let cursor =
        Cursor::new(before.matches('\n').count() + 1, own.chars().count() + 1, ColumnUnit::Characters);
    (format!("{before}{after}"), cursor)
}
