//! Where faults are laid, and the limits.

use kmanifest::render::{RenderInputs, RenderOptions, Renderer};
use kmanifest::{Code, Diagnostic};
use serde_json::json;

use super::written;
use crate::support::load;

const COMPOSITION: &str = "apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: a}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: X}
  mode: Pipeline
  pipeline:
  - step: one
    functionRef: {name: function-go-templating}
    input:
      apiVersion: gotemplating.fn.crossplane.io/v1beta1
      kind: GoTemplate
      source: Inline
      inline:
        templates:
        - '{{ $first := 1 }}'
        - |
";

/// The fault of a render, and its line in the template.
fn fault(template: &str) -> (Diagnostic, usize) {
    let manifest = |text: &str| load(text).manifests().next().unwrap().clone();
    let lines: String = template.lines().map(|line| format!("          {line}\n")).collect();
    let composite = manifest("{apiVersion: example.org/v1, kind: X, metadata: {name: a}}");
    let inputs = RenderInputs::new(composite, manifest(&format!("{COMPOSITION}{lines}")));
    let error =
        Renderer::default().render_now(&inputs, &RenderOptions::default()).map(drop).expect_err(template);
    let fault = error.diagnostic().clone();
    let path = fault.path.as_ref().map(ToString::to_string);
    assert_eq!(path.as_deref(), Some("spec.pipeline[0].input.inline.templates[1]"), "{error}");
    let line = fault.line.unwrap() - COMPOSITION.lines().count();
    (fault, line)
}

#[test]
fn a_fault_is_at_the_line_that_causes_it() {
    for (template, line, words) in [
        ("a\n{{ toYml 1 }}", 2, "`toYml`"),
        ("a\n{{ if $first }}\nb\n", 2, "no `end`"),
        ("a\nb\n{{ end }}", 3, "nothing to close"),
        ("{{ list 1\n  (upper 2) }}", 2, "argument 1 of `upper`"),
        ("{{ define \"a\" }}\n{{ fail \"why\" }}\n{{ end }}\n{{ include \"a\" . }}", 2, "why"),
        ("\n{{ genCA \"a\" 1 }}", 2, "real one"),
        ("\n{{ dateInZone \"15\" now \"Europe/Paris\" }}", 2, "time zone"),
        ("{{ range until 9 }}\n# {{ . }}\n{{ end }}\na: 1\nb: {{ \"c: d\" }}\ne: 1", 5, "not valid YAML"),
        ("{{ repeat 9 \"\\n\" }}\nkind: A\nmetadata:\n  annotations:\n    a: {{ 1 }}", 5, "must be a string"),
        ("{{/* a */ -}}\n\napiVersion: v1\nkind: A", 4, "composition-resource-name"),
        ("{{- /* a */ -}}\n\napiVersion: v1\nkind: A", 3, "follow `---`"),
        ("\napiVersion: v1", 2, "needs a `kind`"),
        ("kind: A\n---\n{{- if 1 -}}\nkind: B\n{{ end }}", 4, "follow `---`"),
        ("--- # a comment\n--- {kind: A}", 2, "follow `---`"),
    ] {
        let (fault, found) = fault(template);
        assert!(
            found == line && fault.message.contains(words),
            "{template}: line {found}, {}",
            fault.message
        );
    }
    assert_eq!(fault("{{ toYml 1 }}").0.help.as_deref(), Some("did you mean `toYaml`?"));
}

#[test]
fn each_limit_is_named() {
    let table = r#"{{ range 999999999 }}{{ end }} => steps
        {{ range 99 }}{{ repeat 999999 "a" }}{{ end }} => output
        {{ repeat 999999999999 "a" }} => 16 MiB
        {{ indent 9999999 "\n\n" }} => 16 MiB
        {{ $s := "a" }}{{ range 99 }}{{ $s = cat $s $s }}{{ end }} => steps
        {{ $l := list (repeat 9999 "a") }}{{ range 99 }}{{ $l = list $l $l }}{{ end }}{{ toJson $l | len }} => 16 MiB
        {{ until 999999999 }} => MiB of values
        {{ $l := list 1 }}{{ range 99 }}{{ $l = concat $l $l }}{{ end }} => MiB of values
        {{ $l := list }}{{ range 99 }}{{ $l = list $l $l }}{{ end }}{{ deepCopy $l }} => MiB of values
        {{ $l := list }}{{ range 99999 }}{{ $l = list $l }}{{ end }}{{ $l }} => 200 levels
        {{ $d := dict }}{{ set $d "a" $d | toYaml }} => 200 levels
        {{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }} => 1500 levels
        {{ define "a" }}{{ template "a" }}{{ end }}{{ template "a" }} => 1500 levels
        {{ define "a" }}{{ list (list (list (include "a" .))) }}{{ end }}{{ include "a" . }} => 1500 levels
        {{ define "a" }}{{ if . }}{{ include "a" (sub . 1) }}{{ end }}{{ $d := dict }}{{ set $d "a" $d | toYaml }}{{ end }}{{ include "a" 210 }} => 200 levels"#;
    let parentheses = format!("{{{{ {} }}}}", "(".repeat(9999));
    let rows = table.lines().map(|row| row.trim().split_once(" => ").unwrap());
    for (template, words) in
        rows.chain([(&*parentheses, "100 levels"), (&"{{ if 1 }}".repeat(9999), "100 levels")])
    {
        let (fault, _) = fault(template);
        assert!(
            fault.code == Code::LimitExceeded && fault.message.contains(words),
            "{template}: {}",
            fault.message
        );
    }
}

#[test]
fn real_recursion_and_long_chains_fit() {
    let recursive = r#"{{ block "a" 100 }}{{ if . }}{{ range list . }}{{ if true }}{{ trim (include "a" (sub . 1)) }}.{{ end }}{{ end }}{{ end }}{{ end }}"#;
    assert_eq!(written(recursive, json!({})), Ok(".".repeat(100)));
    let chain = format!("{{{{ if 0 }}}}{}{{{{ else }}}}last{{{{ end }}}}", "{{ else if 0 }}".repeat(20_000));
    assert_eq!(written(&chain, json!({})).as_deref(), Ok("last"));
}

#[test]
fn aliases_are_bounded_over_all_documents() {
    let (fault, _) = fault(
        r#"{{ range 99 }}
---
{kind: A, metadata: {annotations: { {{ setResourceNameAnnotation "a" }} }},
  a: &a {{ repeat 9999 "x" }}, b: &b [{{ repeat 30 "*a," }}], c: [{{ repeat 30 "*b," }}]}
{{ end }}"#,
    );
    assert!(
        fault.code == Code::LimitExceeded && fault.message.contains("max_alias_bytes"),
        "{}",
        fault.message
    );
}
