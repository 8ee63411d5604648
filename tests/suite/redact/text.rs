use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use fastrand::Rng;
use kmanifest::redact::{Redactor, Snippets};
use kmanifest::schema::Schemas;
use kmanifest::validate::{ValidateOptions, validate};
use kmanifest::{Code, Diagnostic};
use serde_json::json;

use crate::support::{config_map, load, only_diagnostic, random};

#[test]
fn scrub_knows_the_spellings_in_which_programs_echo_a_value() {
    let secret =
        json!({"kind": "Secret", "stringData": {"a": "p<e\"ar", "b": "1"}, "data": {"c": "cGx1bQ=="}});
    for (text, scrubbed) in [
        ("got p<e\"ar and plum", "got ******* and *******"),
        ("got cDxlImFy and cGx1bQ==", "got ******* and *******"),
        (r#"{"a":"p\u003ce\"ar"}"#, r#"{"a":"*******"}"#),
        (r#""{\"a\":\"p<e\\\"ar\"}""#, r#""{\"a\":\"*******\"}""#),
        ("[]byte{0x70, 0x6c, 0x75, 0x6d}", "[]byte{*******}"),
        ("v1 refused 1", "v1 refused *******"),
    ] {
        assert_eq!(Redactor::default().scrub(text, &[&secret]), scrubbed);
    }
}

fn snippet_at(text: &str, path: &str, redactor: &Redactor) -> (String, String) {
    let manifest = load(text).into_manifests().unwrap().remove(0);
    let finding = manifest.place(Diagnostic::error(Code::WrongType, "").with_path(path.parse().unwrap()));
    let snippet = Snippets::new(redactor).of(&finding).unwrap();
    (snippet.text.clone(), snippet.text[snippet.highlight].to_owned())
}

#[test]
fn a_snippet_shows_all_but_what_is_sensitive() {
    let plain = config_map("a") + "data: {code: 4471, size: 2} # was 9902\n";
    let secret = plain.replace("ConfigMap", "Secret");
    let (default, with_path) = (Redactor::default(), Redactor::new(&["data.code".parse().unwrap()]));
    assert_eq!(
        snippet_at(&plain, "data.code", &default),
        ("data: {code: 4471, size: 2} # was 9902".into(), "4471".into())
    );
    assert_eq!(
        snippet_at(&plain, "data.size", &with_path),
        ("data: {code: *******, size: 2} # *******".into(), "2".into())
    );
    assert_eq!(snippet_at(&secret, "data.code", &default).1, "*******");
    assert_eq!(snippet_at(&secret, "metadata.name", &default).0, "  name: a");
}

#[test]
fn a_document_that_does_not_parse_is_masked_unless_it_is_plainly_harmless() {
    let shown =
        |text: String| Snippets::new(&Redactor::default()).of(only_diagnostic(&load(text))).unwrap().text;
    let broken = config_map("a") + "data:\n  word: two: parts\n";
    assert_eq!(shown(broken.replace("ConfigMap", "Secret")), "  word: *******");
    assert_eq!(shown(broken.replace("kind: ConfigMap\n", "")), "  word: *******");
    assert_eq!(shown(broken), "  word: two: parts");
}

#[test]
fn a_secret_inside_a_string_is_hidden_and_its_neighbours_are_not() {
    let one_line = config_map("a") + "data: {template: \"kind: Secret\\ndata: {pin: 4471}\", b: c}\n";
    assert_eq!(snippet_at(&one_line, "data.b", &Redactor::default()).0, "data: {template: *******, b: c}");
}

#[test]
fn a_source_line_shows_all_of_a_string_but_its_credential() {
    let text = config_map("a") + "data: {url: \"amqp://app:p\\u0040ss@mq\", b: c} # token=abc\n";
    let shown = snippet_at(&text, "data.b", &Redactor::default()).0;
    assert_eq!(shown, "data: {url: \"amqp://app:*******@mq\", b: c} # *******");

    let broken = load(config_map("a") + "data:\n  password: 'two' words\n");
    let shown = Snippets::new(&Redactor::default()).of(only_diagnostic(&broken)).unwrap().text;
    assert_eq!(shown, "  password: '*******");
}

#[test]
fn a_mistake_in_an_env_var_does_not_show_its_password() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n  - name: a\n    image: a\n    env:\n";
    let after_name = ["  valu: S", "  Value: S", "value: S", "- value: S", "  valueFrom: S", "  value: {S}"];
    let entries = after_name.map(|line| format!("    - name: DB_PASSWORD\n    {line}\n"));
    for entry in entries.into_iter().chain(["    - value: @S\n      name: DB_PASSWORD\n".to_owned()]) {
        let text = pod.to_owned()
            + &entry.replace("@S", "@Zq7xW9vK").replace(" S\n", " Zq7xW9vK\n").replace("{S}", "{Zq7xW9vK}");
        let report = validate(&load(&*text), &Schemas::default(), &ValidateOptions::default());
        let snippets: Vec<_> =
            report.diagnostics().filter_map(|it| Snippets::new(&Redactor::default()).of(it)).collect();
        let shown = format!("{} {snippets:?}", json!(report));
        assert!(!snippets.is_empty() && !shown.contains("Zq7"), "{entry}{shown}");
    }
}

#[test]
fn a_secret_that_yaml_reads_as_a_key_is_masked() {
    for values in ["{password: {Zq7xW9vK}}", "{user: a, password:Zq7xW9vK}", "{password=Zq7xW9vK}"] {
        let loaded =
            load(format!("{}stringData: {values}\n", config_map("a").replace("ConfigMap", "Secret")));
        let report = validate(&loaded, &Schemas::default(), &ValidateOptions::default());
        let (secret, redactor) = (loaded.into_objects().unwrap().remove(0), Redactor::default());
        assert_eq!(report.summary.invalid, 1);
        let findings: Vec<_> = report.diagnostics().collect();
        let echo = redactor.scrub(&secret.to_string(), &[&secret]);
        let shown = format!("{} {} {echo}", json!(findings), redactor.redact(&secret));
        assert!(!shown.contains("Zq7xW9vK"), "{shown}");
    }
    let deletion = json!({"kind": "Secret", "data": {"tls.key": null}});
    assert_eq!(Redactor::default().redact(&deletion), deletion);
}

#[test]
fn no_planted_secret_survives_damage_to_its_document() {
    const PLANTED: &str = "Zq7xW9vK";
    let (encoded, redactor, schemas) = (STANDARD.encode(PLANTED), Redactor::default(), Schemas::default());
    let forms = [
        format!("apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\nstringData:\n  a: {PLANTED}\n  a: '{PLANTED}' # {PLANTED}\n  b: |\n    {PLANTED}\ndata: {{c: {encoded}}}\n"),
        format!("stringData:\n  a: &word {PLANTED}\n  b: [*word]\napiVersion: v1\nkind: Secret\nimmutable: 3\n"),
        json!({"apiVersion": "v1", "kind": "SecretList", "items": [{"x": 1, "data": {"a": PLANTED, "b": encoded}}]}).to_string(),
    ];
    let mut snippets_seen = 0;
    for seed in 0..6000 {
        let mut rng = Rng::with_seed(seed);
        let mut text = rng.choice(&forms).unwrap().clone();
        let at = rng.usize(..text.len());
        text.replace_range(
            at..text.len().min(at + rng.usize(..3)),
            &random::text_of(
                &mut rng,
                &[" ", "\n", "\t", "\"", "'", "[", "{", "*", "&", "#", "@", "-", ":"],
                2,
            ),
        );
        let loaded = load(&*text);
        // Damage can make a value into a key, or a Secret into something else; neither is then a secret.
        let redacted: String =
            loaded.manifests().map(|found| redactor.redact(found.object()).to_string()).collect();
        if redacted.contains(PLANTED) || redacted.contains(&encoded) {
            continue;
        }
        let report = validate(&loaded, &schemas, &ValidateOptions::default());
        let findings = report.resources.iter().flat_map(|row| &row.diagnostics);
        let snippets: Vec<_> = findings.filter_map(|finding| Snippets::new(&redactor).of(finding)).collect();
        snippets_seen += snippets.len();
        let shown = format!("{loaded:?} {report:?} {snippets:?}");
        assert!(!shown.contains(PLANTED) && !shown.contains(&encoded), "seed {seed}\n{text}\n{snippets:?}");
    }
    assert!(snippets_seen > 4000, "{snippets_seen}");
}
