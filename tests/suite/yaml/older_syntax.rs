//! Where kubectl's YAML 1.1 cuts text elsewhere than YAML 1.2 does.

use kmanifest::{Code, yaml};
use serde_json::{Value, json};

use crate::support::kubectl::Kubectl;

const HEADER: &str = "apiVersion: example.org/v1\nkind: Probe\nmetadata: {name: p}\n";
const BREAKS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

fn probe(spec: &Value) -> Value {
    json!({"apiVersion": "example.org/v1", "kind": "Probe", "metadata": {"name": "p"}, "spec": spec})
}

#[track_caller]
fn assert_reads_as_in_kubectl(kubectl: Option<&Kubectl>, text: &str, spec: &Value) {
    assert_eq!(yaml::read(text).unwrap(), [probe(spec)], "{text:?}");
    if let Some(kubectl) = kubectl {
        assert_eq!(kubectl.read(text).unwrap(), [probe(spec)], "{text:?}");
    }
}

#[track_caller]
fn assert_refused_at(text: &str, offset: usize) {
    let Err(error) = yaml::read(text) else { panic!("{text:?} was read") };
    let (found, mut before) = (error.diagnostic(), text[..offset].split('\n'));
    let place = (before.clone().count(), before.next_back().unwrap().chars().count() + 1);
    assert_eq!((found.code, found.line.zip(found.column)), (Code::Syntax, Some(place)), "{text:?}");
}

#[test]
fn an_anchor_that_kubectl_ends_elsewhere_is_refused_at_its_place() {
    for mark in ":?%@`./#é!*&\"'=+$~\\|<>;()^".chars() {
        for form in ["spec: &an_chor value", "spec: &a_\n  b: c", "spec: [!!str &_a b]", "spec:\n  &a_ b: c"]
        {
            let text = format!("{HEADER}{}", form.replace('_', &mark.to_string()));
            assert_refused_at(&text, text.find('&').unwrap());
        }
    }
    for spec in ["spec: &a[b]", "spec: &a{b: c}"] {
        assert_refused_at(&format!("{HEADER}{spec}"), HEADER.len() + 6);
    }
    for alias in ["*a: c", "b: [*a:c]", "b: *a?c", "b: *a.c"] {
        let text = format!("{HEADER}spec:\n  a: &a x\n  {alias}");
        assert_refused_at(&text, text.find('*').unwrap());
    }
}

#[test]
fn other_anchors_read_as_in_kubectl() {
    let text = format!("{HEADER}spec: [&Big_pot-2 a, *Big_pot-2,&b,[&c],*b, x&y:z, '&q.r']");
    let spec = json!(["a", "a", null, [null], null, "x&y:z", "&q.r"]);
    assert_reads_as_in_kubectl(Kubectl::find().as_ref(), &text, &spec);
}

#[test]
fn a_raw_line_break_that_kubectl_would_not_keep_is_refused_at_its_place() {
    let forms = [
        "spec: a~b",
        "spec: a~",
        "spec: [a~b]",
        "spec: 'a~  b'",
        "spec: \"a ~b\"",
        "spec: \"a~\n  b\"",
        "spec: \"a~--- b\"",
        "spec: {\"a~b\" : c}",
        "spec: |\n  a~  b",
        "spec: |-\n  \"a~b\"",
        "spec: >-\n  'a~b'\nstatus: {}",
        "spec: | # note~\n  a",
        "spec: a # note~status: b",
    ];
    let after_separator = format!("---\n{}", probe(&"a~ b".into()));
    for text in forms.map(|form| format!("{HEADER}{form}")).into_iter().chain([after_separator]) {
        for c in BREAKS {
            assert_refused_at(&text.replace('~', &c.to_string()), text.find('~').unwrap());
        }
    }
    assert_refused_at("\"a\u{85}b\"", 2);
}

#[test]
fn other_line_breaks_arrive_as_written() {
    let kubectl = Kubectl::find();
    let check = |text: &str, spec| assert_reads_as_in_kubectl(kubectl.as_ref(), text, &spec);
    let all = String::from_iter(BREAKS);
    check(&format!("{HEADER}spec: [\"\\N\\L\\P\", \"\\x85\\u2028\\U00002029\"]"), json!([all, all]));
    check(
        &format!("# a\u{85}\n{HEADER}spec: ['a\u{2028}b', \"\u{2029}\u{2028}\"] # b\u{2029}\n"),
        json!(["a\u{2028}b", "\u{2029}\u{2028}"]),
    );
    let forms = ["~", "a~b", "a ~ b", "~a~", "a~\nb\n", "a\n~\n", "a~~--- b"];
    let texts = BREAKS.iter().flat_map(|c| forms.map(|form| form.replace('~', &c.to_string())));
    let spec: Value = texts.map(|text| json!({&text: text})).collect();
    check(&probe(&spec).to_string(), spec.clone());
    check(&yaml::write(&probe(&spec)), spec);
}
