use fastrand::Rng;
use kmanifest::{Code, yaml};
use kmanifest_testkit::recorded;
use serde_json::{Value, json};

use crate::support::kubectl::Kubectl;
use crate::support::{load, only_diagnostic, random, same_by_value};

const HEADER: &str = "apiVersion: example.org/v1\nkind: Probe\nmetadata: {name: p}\n";

fn read(text: &str) -> Value {
    yaml::read(text).unwrap().remove(0)
}

#[test]
fn recorded_kubectl_answers_agree() {
    let Some(rows) = recorded::rows("yaml.jsonl") else { return };
    let agrees = |row: &&Value| {
        let text = row["yaml"].as_str().unwrap();
        match load(text).into_objects() {
            Ok(objects) if row.get("spec").is_some() => same_by_value(&objects[0]["spec"], &row["spec"]),
            // Valid YAML 1.2, which kubectl alone refuses.
            Ok(_) => text.contains("\\/"),
            Err(_) => row.get("refused").is_some(),
        }
    };
    let wrong: Vec<_> = rows.iter().filter(|row| !agrees(row)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn scalars_get_kubectls_types() {
    let text = "[y, Off, yEs, 0640, 0o640, 089, 0x1f, 1_000, 45e3, 45e999, 2.0, 9007199254740993, 12:30, 2031-04-05, =]";
    let expected = json!([
        true,
        false,
        "yEs",
        416,
        416,
        89,
        31,
        1000,
        45000,
        "45e999",
        2,
        9007199254740993i64,
        "12:30",
        "2031-04-05",
        "="
    ]);
    assert_eq!(read(text), expected);
    assert_eq!(
        read("{on: a, 010: b, 1.50: c, 2e6: d}"),
        json!({"true": "a", "8": "b", "1.5": "c", "2e+06": "d"})
    );
}

#[test]
fn random_number_spellings_read_as_in_kubectl() {
    let Some(kubectl) = Kubectl::find() else { return };
    let pieces = [
        "0",
        "1",
        "7",
        "8",
        "19",
        "000",
        "9223372036854775807",
        "_",
        ".",
        "-",
        "+",
        "e",
        "E",
        "x",
        "o",
        "b",
        "B",
        "f",
    ];
    let mut rng = Rng::with_seed(11);
    let spellings: Vec<_> =
        (0..6000).map(|_| random::text_of(&mut rng, &pieces, 5)).filter(|text| text != "-").collect();
    let as_key =
        |text: &str| if text.is_empty() || text.len() > 18 { "key".to_owned() } else { text.to_owned() };
    let items: String = spellings.iter().map(|text| format!("- {}: {text}\n", as_key(text))).collect();
    let text = format!("{HEADER}spec:\n{items}");
    let (theirs, ours) = (kubectl.read(&text).unwrap().remove(0), read(&text));
    for (index, spelling) in spellings.iter().enumerate() {
        let (theirs, ours) = (&theirs["spec"][index], &ours["spec"][index]);
        assert!(same_by_value(theirs, ours), "{spelling}: kubectl reads {theirs}, we read {ours}");
    }
}

#[test]
fn loose_syntax_that_kubectl_takes_reads_the_same() {
    let Some(kubectl) = Kubectl::find() else { return };
    for spec in [
        "spec: [\na,\nb\n]",
        "spec:\n  v: \"a\nb\"",
        "spec:\n  v: \"a\"#note\n  w: [b]#note\n  x: {c: 'd'}#note",
        "spec:\n  v: |#note\n    a",
        "spec:\n  v:\ta\t\n  w: \tb",
        "spec:\n  v: [a,\n\tb]",
        "spec:\n  v: a\n    \tb",
        "spec:\n  v: |\n    a\n  # note\n  w: >\n\n    b\n     c\n\n\n",
        "spec:\n  v: |\n  w: >-\n  x: |+\n\n  z: 1",
        "spec:\n  v: [-, -a, a-, a:b]",
        "spec:\n  v: [chown, app:, /data, a_, b :]\n  w: {c:, d: e}",
        "spec:\n  v: [a:, -, \"\\'\"]#note",
        "spec:\n  v: {\"a\":1,\"b\":[2],\"c\":{\"d\":\"e\"}}",
        "spec:\n  v: {a: [1], b:\n    2}",
        "spec:\n  v: &x\n  w: *x\n  x: &k key\n  *k : 1",
        "spec:\n  v: !!binary |\n    aGVs\n    bG8=",
        "spec:\n  v: \"a\\\n    b\\ \\tc\"",
        "spec:\n  v: \"it\\'s\"",
        "spec:\n  v: -a\n  w: ?a\n  x: :a\n  z: a,b]",
        "spec:\n  a: &a {x: 1}\n  v:\n    <<: *a\n    <<: {x: 2, z: 3}",
    ] {
        let text = format!("{HEADER}{spec}");
        let theirs = kubectl.read(&text).unwrap_or_else(|error| panic!("{spec:?}: {error}"));
        assert_eq!(yaml::read(&text).map_err(|error| error.to_string()), Ok(theirs), "{spec:?}");
    }
}

#[test]
fn text_in_brackets_that_kubectl_refuses_is_refused_at_its_place() {
    let kubectl = Kubectl::find();
    for (spec, column) in [
        ("[curl, http://shop/health?ready=1]", 14),
        ("[--listen, :8080]", 18),
        ("{a: what?}", 11),
        ("[{a: [b, ::1]}]", 16),
        ("{a:{b: c}}", 9),
    ] {
        let text = format!("{HEADER}spec: {spec}");
        assert!(kubectl.iter().all(|kubectl| kubectl.read(&text).is_err()), "{spec}");
        let error = yaml::read(&text).unwrap_err();
        let found = error.diagnostic();
        assert_eq!((found.code, found.line, found.column), (Code::Syntax, Some(4), Some(column)), "{spec}");
    }
    assert_eq!(read("a: [b]\nc: :d?\n")["c"], ":d?");
}

#[test]
fn a_directive_is_read_with_a_warning_since_kubectl_refuses_it() {
    let text = format!("%YAML 1.1\n---\n{HEADER}");
    assert!(Kubectl::find().iter().all(|kubectl| kubectl.read(&text).is_err()));
    let loaded = load(text);
    assert_eq!(only_diagnostic(&loaded).code, Code::DocumentSeparator);
    assert_eq!(loaded.into_objects().unwrap().len(), 1);
}

#[test]
fn merge_keys_apply_in_document_order() {
    let value = read(
        "a: &a {size: s, tone: red}\nb: &b {size: m}\nafter: {<<: *a, size: l}\nbefore: {size: l, <<: *a}\nboth: {<<: [*b, *a]}",
    );
    assert_eq!(value["after"], json!({"size": "l", "tone": "red"}));
    assert_eq!(value["before"], json!({"size": "s", "tone": "red"}));
    assert_eq!(value["both"], json!({"size": "m", "tone": "red"}));
}

#[test]
fn json_that_is_not_yaml_is_read() {
    let values =
        yaml::read("{\n\t\"a\": \"\u{85}\u{7F}\\ud83d\\ude00\\/\"\n}{\"b\": 1.0} {\"c\": -2e2}").unwrap();
    assert_eq!(values, [json!({"a": "\u{85}\u{7F}😀/"}), json!({"b": 1}), json!({"c": -200})]);
}

#[test]
fn syntax_errors_have_their_place() {
    for (text, line, column) in [
        ("a: 1\nb: c: d\n", 2, 5),
        ("a:\n\tb: 1\n", 2, 1),
        ("a: [x]\nb:\n\t- 1\n", 3, 1),
        ("a: [-, \"\\'\"]#c\nb: [-, .inf]", 2, 8),
        ("é: [1, .inf]\n", 1, 8),
        ("a: 1\n---\n\nb: *gone\n", 4, 4),
        ("{\"a\": 1,\n \"b\": [1 2}\n", 2, 10),
        ("a: b\u{7}\n", 1, 5),
    ] {
        let error = yaml::read(text).unwrap_err();
        let found = error.diagnostic();
        assert_eq!(
            (found.code, found.line, found.column),
            (Code::Syntax, Some(line), Some(column)),
            "{text:?}"
        );
    }
}

#[test]
fn an_unrendered_template_is_named_as_one() {
    for (text, line) in [
        ("{{- if .Values.enabled }}\nkind: Pod\n{{- end }}\n", 1),
        ("kind: Pod\nmetadata:\n  name: {{ .Release.Name }}\n", 3),
        ("kind: Pod\nmetadata:\n  name: {{ include \"name\" . }}-web\n", 3),
        ("kind: Pod\nnote: \"{{ quoted }}\"\nlabels:\n  {{- toYaml .Values.labels | nindent 2 }}\n", 4),
    ] {
        let loaded = load(text);
        let found = only_diagnostic(&loaded);
        assert_eq!((found.code, found.line), (Code::UnrenderedTemplate, Some(line)), "{text:?}");
    }
    let alert = "summary: |\n  {{ $labels.pod }} is down\nfor: a: b\n";
    assert_eq!(only_diagnostic(&load(alert)).code, Code::Syntax);
}

#[test]
fn debris_from_pasting_is_named() {
    for (text, cause) in [
        ("```yaml\nkind: Pod\n```\n", "line 1, column 1: a Markdown code fence"),
        ("kind:\u{A0}Pod\nspec: {}\n", "line 1, column 6: this is a no-break space"),
        ("// exported\n{\"kind\": \"Pod\"}\n", "line 1, column 1: neither JSON nor YAML"),
    ] {
        let message = yaml::read(text).unwrap_err().to_string();
        assert!(message.starts_with(cause), "{message}");
    }
}

#[test]
fn random_text_never_panics() {
    let redactor = kmanifest::redact::Redactor::default();
    for seed in 0..4000 {
        let mut rng = Rng::with_seed(seed);
        let mut bytes = yaml::write(&random::value(&mut rng, 3)).into_bytes();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..=bytes.len());
            bytes.splice(at..at, random::text(&mut rng).into_bytes());
        }
        for diagnostic in load(bytes).diagnostics() {
            assert!(
                diagnostic.line.is_some() && !diagnostic.message.contains('\n'),
                "seed {seed}: {diagnostic:?}"
            );
            if let Some(snippet) = kmanifest::redact::Snippets::new(&redactor).of(diagnostic) {
                assert!(snippet.text.get(snippet.highlight).is_some(), "seed {seed}");
            }
        }
    }
}
