//! A masked value is masked wherever else it stands in the input.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use fastrand::Rng;
use kmanifest::redact::{MASK, Redactor};
use kmanifest::schema::Schemas;
use kmanifest::validate::validate;
use serde_json::{Value, json};

use crate::support::{load, random};

fn secret(values: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}, "stringData": values})
}

fn beside(secret: &Value, spec: Value) -> Value {
    Redactor::default().redact(&json!([{"kind": "Thing", "spec": spec}, secret]))[0]["spec"].take()
}

fn escaped(text: &str) -> String {
    let quoted = json!(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

#[test]
fn every_spelling_of_a_random_value_is_found() {
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let middle = random::text_of(
            &mut rng,
            &["a", "Z", "9", " ", "\"", "\\", "/", "%", "+", "&", "<", "é", "😀", "?"],
            12,
        );
        let value = format!("Zq7{middle}W9v");
        let in_url = |keeps: fn(&u8) -> bool, spell: fn(u8) -> String| -> String {
            value
                .bytes()
                .map(|byte| if keeps(&byte) { char::from(byte).to_string() } else { spell(byte) })
                .collect()
        };
        let spellings = [
            value.clone(),
            STANDARD.encode(&value),
            URL_SAFE_NO_PAD.encode(&value),
            STANDARD.encode(format!("{}{value}\n", "x".repeat(rng.usize(..6)))),
            in_url(u8::is_ascii_alphanumeric, |byte| format!("%{byte:02x}")),
            in_url(
                u8::is_ascii_alphanumeric,
                |byte| if byte == b' ' { "+".into() } else { format!("%{byte:02X}") },
            ),
            escaped(&value),
            escaped(&escaped(&value)),
            value.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect(),
        ];
        let shown = beside(
            &secret(json!({"a": value})),
            spellings.iter().map(|it| format!("see {it} here")).collect(),
        );
        assert_eq!(shown, json!(vec![format!("see {MASK} here"); spellings.len()]), "{spellings:?}");
    }
}

#[test]
fn a_secret_is_sought_whichever_rule_has_found_it() {
    let holders = [
        json!({"kind": "Secret", "data": {"a": STANDARD.encode("wet-clay-zebra\n")}}),
        secret(json!({"url": "postgres://app:wet-clay-zebra@db"})),
        json!({"kind": "Pod", "env": [{"name": "TOKEN", "value": "wet-clay-zebra"}]}),
        json!({"kind": "Thing", "password": STANDARD.encode("wet-clay-zebra")}),
        json!({"kind": "Thing", "text": format!("kind: Secret\ndata:\n  a: {}", STANDARD.encode("wet-clay-zebra"))}),
    ];
    for holder in holders {
        let shown = beside(&holder, json!({"a": "say wet-clay-zebra", "wet-clay-zebra": 1}));
        assert_eq!(shown, json!({"a": format!("say {MASK}"), MASK: 1}), "{holder}");
    }
}

#[test]
fn ordinary_values_of_a_secret_hide_nothing_else() {
    let values = json!({
        "user": "admin", "port": "5432", "tls": "true", "password": "postgres", "other-password": "password",
        "variable": "${DB_PASSWORD}", "type": "string", "pin": "4821",
    });
    let same = json!({
        "image": "postgres:16", "labels": {"app": "postgres", "role": "admin", "string": "strings"}, "port": 5432,
        "flag": "true", "hint": "a password, or ${DB_PASSWORD}", "openAPIV3Schema": {"type": "string"}, "id": "148215",
    });
    assert_eq!(beside(&secret(values.clone()), same.clone()), same);
    assert_eq!(
        beside(&secret(values), json!(["a string", "at 4821", 4821])),
        json!([format!("a {MASK}"), format!("at {MASK}"), MASK])
    );
}

#[test]
fn a_finding_shows_no_secret_of_another_object() {
    let service = json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "a"}, "spec": {"type": "Zq7xW9vK"}});
    let findings = |objects: Value| {
        let report = validate(&load(objects.to_string()), &Schemas::default(), &Default::default());
        assert_eq!(report.summary.invalid, 1);
        json!(report).to_string()
    };
    assert!(findings(json!([service])).contains("Zq7xW9vK"));
    assert!(!findings(json!([service, secret(json!({"a": "Zq7xW9vK"}))])).contains("Zq7xW9vK"));
}

#[test]
fn a_redacted_copy_is_invalid_and_a_banner_is_not() {
    let codes = |object: &Value| -> Vec<_> {
        let report = validate(&load(object.to_string()), &Schemas::default(), &Default::default());
        report.diagnostics().filter(|it| it.is_error()).map(|it| it.code.as_str()).collect()
    };
    let custom = |text: &str| json!({"apiVersion": "example.com/v1", "kind": "Thing", "metadata": {"name": "a"}, "a": [text]});
    let mut encoded = secret(json!({}));
    encoded["data"] = json!({"a": STANDARD.encode(MASK)});
    assert_eq!(codes(&encoded), ["masked-value"]);
    for redactor in [Redactor::default(), Redactor::default().hashing(b"key").unwrap()] {
        for object in [
            &secret(json!({"a": "b"})),
            &encoded,
            &custom("redis://:a@b"),
            &custom("log in with **ghp_0123456789abcdefghij0123456789**"),
        ] {
            assert_eq!(codes(&redactor.redact(object)), ["masked-value"]);
        }
    }
    for text in [
        "/**********/",
        "# ******* Settings *******",
        "echo '******* Starting *******'",
        "* * * * *",
        "***",
        "hmac-sha256:key",
    ] {
        assert_eq!(codes(&custom(text)), [""; 0], "{text}");
    }
}
