//! `validate` parses the schema of a large CRD only when an object needs it, and answers as if it had read it at once.

use crate::settings::{Tree, map};

const WIDGET: &str = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: SPEC}";

fn crd(properties: &str) -> String {
    let padding = "              Some words that make the file large.\n".repeat(300);
    let properties: String = properties.lines().map(|line| format!("              {line}\n")).collect();
    format!(
        "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {{name: widgets.example.com}}
spec:
  group: example.com
  scope: Namespaced
  names: {{kind: Widget, plural: widgets}}
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            description: |-
{padding}            type: object
            properties:
{properties}    served: true
    storage: true
"
    )
}

fn validate(properties: &str, manifest: &str) -> crate::Run {
    Tree::new(&[("crd.yaml", &crd(properties)), ("a.yaml", manifest)])
        .run("", "validate a.yaml --schema crd.yaml")
}

#[test]
fn no_line_is_taken_for_a_description_that_is_none() {
    let rule = "\n  x-kubernetes-validations:\n  - rule: self.description == 'kept'";
    let with_default = format!(
        "a:\n  type: object\n  properties: {{description: {{type: string}}}}\n  default:\n    description: kept{rule}"
    );
    for (properties, valid, invalid) in [
        (
            "description:\n  description: A field\n    of that name\n  type: integer",
            "{description: 1}",
            "{description: a}",
        ),
        ("description: {type: integer}", "{description: 1}", "{description: a}"),
        (&with_default, "{}", "{a: {description: other}}"),
        (
            "a:\n  type: string\n  enum:\n  - |\n    description: kept",
            "{a: \"description: kept\\n\"}",
            "{a: b}",
        ),
        ("a: &one\n  type: integer\n# a comment\nb: *one", "{b: 1}", "{b: a}"),
        ("a:\n  description: 'One\n\n    type: string'\n  type: integer", "{a: 1}", "{a: b}"),
    ] {
        for (spec, status) in [(valid, 0), (invalid, 1)] {
            let run = validate(properties, &WIDGET.replace("SPEC", spec));
            assert_eq!(run.status, status, "{properties}\n{spec}\n{}{}", run.out, run.err);
            assert!(run.out.contains(" 0 skipped") && !run.out.contains("invalid-schema"), "{}", run.out);
        }
    }
}

#[test]
fn a_fault_in_a_schema_is_reported_to_the_objects_that_need_it() {
    let broken = "a: [not closed";
    assert_eq!(validate(broken, &map("a", "")).status, 0);
    let run = validate(broken, &WIDGET.replace("SPEC", "{}"));
    assert!(run.status == 1 && run.out.contains("error[invalid-schema]"), "{}{}", run.out, run.err);
}
