//! Credentials outside of Secrets are masked, and little else is.

use fastrand::Rng;
use kmanifest::Code;
use kmanifest::path::PathRule;
use kmanifest::redact::{MASK, Reason, Redactor};
use kmanifest_testkit::recorded;
use serde_json::{Value, json};

use crate::support::{load, random};

/// The text as it is given, and with a mask for each part in «».
fn sides(marked: &str) -> (String, String) {
    let masked = marked.split(['«', '»']).enumerate().map(|(at, part)| if at % 2 == 0 { part } else { MASK });
    (marked.replace(['«', '»'], ""), masked.collect())
}

fn texts() -> Vec<String> {
    serde_yaml::from_str(include_str!("texts.yaml")).unwrap()
}

/// `marked` is a map in YAML.
#[track_caller]
fn assert_masks(marked: &str) {
    let object = |text: String| serde_yaml::from_str::<Value>(&format!("{{kind: Thing, {text}}}")).unwrap();
    let (given, masked) = sides(marked);
    assert_eq!(Redactor::default().redact(&object(given)), object(masked));
}

fn rules(paths: &[&str]) -> Vec<PathRule> {
    paths.iter().map(|path| path.parse().unwrap()).collect()
}

#[test]
fn only_the_secret_part_of_a_text_goes() {
    for (given, masked) in texts().iter().map(|marked| sides(marked)) {
        let object = |text| json!({"kind": "Thing", "note": text});
        assert_eq!(Redactor::default().redact(&object(&given)), object(&masked));
    }
}

#[test]
fn a_name_says_whether_its_value_is_secret() {
    let secret = "password PGPASSWORD adminPassword db.passwd DB_PASS rootpw passphrase token authToken id-token \
        GITHUB_TOKEN secret clientSecret JWT_SECRET ACCESS_TOKEN_SECRET SECRET_KEY_BASE secretKey apiKey apikey \
        APIKey AWS_SECRET_ACCESS_KEY client-key-data privateKeyPem licenseKey STRIPE_KEY DB_PASSWORD_PROD \
        PASSWORD_2 EXISTING_DB_PASSWORD PROXY_PASS adminSecret auth credentials erlangCookie salt example.com/api-token example.com/token-secret.value";
    let public = "name key secretName secretNamespace tokenFile TOKEN_URL passwordPolicy PASSWORD_MIN_LENGTH \
        existingSecret existingSecretPasswordKey passwordKey tlsSecret passwordSecret imagePullSecrets secrets \
        topologyKey publicKey SSH_PUBLIC_KEY AWS_ACCESS_KEY_ID client-certificate-data proxy_pass bypass author \
        checksum/secret nginx.ingress.kubernetes.io/auth-secret tokenizer keystoreType \
        initScriptsSecret rootPasswordSecretKey hostKey";
    for (names, shown) in [(secret, "«hunter2»"), (public, "hunter2")] {
        for name in names.split(' ') {
            assert_masks(&format!("spec: {{{name}: '{shown}'}}"));
            assert_masks(&format!("env: [{{value: '{shown}', name: {name}}}]"));
            assert_masks(&format!("args: [--{name}, '{shown}']"));
        }
    }
}

#[test]
fn references_and_settings_stay() {
    for value in [
        "true",
        "'false'",
        "'yes'",
        "''",
        "null",
        "$(PW)",
        "'${PW}'",
        "$PW",
        "'{{ .pw }}'",
        "/run/secrets/pw",
    ] {
        assert_masks(&format!("password: {value}, env: [{{name: DB_PASSWORD, value: {value}}}]"));
    }
    for fields in [
        "env: [{name: DB_PASSWORD, valueFrom: {secretKeyRef: {name: db, key: password}}}]",
        "passwordSecret: {key: admin-password}, password: {name: db, key: a1}",
        "volumes: [{name: a, secret: {secretName: db, defaultMode: 256, items: [{key: a, path: b}]}}]",
        "data: [{secretKey: db-password, remoteRef: {key: prod/db}}]",
        "privateKey: {algorithm: RSA, size: 2048}, auth: basic, max_tokens: 4096, hard: {secrets: '10'}",
        "secretKeys: {adminPasswordKey: postgres-password}, secrets: {create: true, name: db}",
        "password: {secret: shop-db, key: a}, tls: {secret: shop}, databaseSecret: db-creds, max_token: 4096",
        "args: [--password, --verbose, --token, -v]",
        "openAPIV3Schema: {properties: {password: {default: abc, description: 'As in password=abc'}}}",
    ] {
        assert_masks(fields);
    }
}

#[test]
fn the_fields_around_a_value_count_too() {
    for fields in [
        "password: {value: '«a»'}, license: {key: '«b»'}, tokens: ['«c1»'], passwords: {alice: '«d»'}",
        "secrets: {STRIPE: '«a»'}, secretEnv: {URL: '«b»'}, extraSecrets: [{name: x, data: {any: '«c»'}}]",
        "template: {stringData: {name: '«a»', url: '${URL}'}}",
        "secretGenerator: [{name: db, literals: ['user=«a»']}]",
        "headers: [{name: Authorization, value: 'Bearer «a»'}, {name: Authorization, value: 'Bearer $(T)'}]",
        "args: [--password, '«-a1»', --token, '«a b»', up]",
        "tlsSecret: '«aB3dE9fG1hJ2»', csrfKey: '«9f8a7b6c5d4e»', apiTokenAdmin: '«aB3dE9fG»', cache: {key: 9f8a7b6c}",
        "NO_REPLY_PASSWORD: '«a»', KEY: '«aB3dE9fG»', password: '«/ab/Cd3xQ9zK7»', image: 'https://a:«b»@c'",
        "type: Opaque, data: {a: '«b25l»'}",
    ] {
        assert_masks(fields);
    }
    let pin = Redactor::default().redact(&json!({"kind": "Thing", "password": 123_456}));
    assert_eq!(pin["password"], MASK);
}

#[test]
fn the_values_of_a_chart_are_no_secret_for_having_data() {
    let values = |password, data| json!({"auth": {"password": password}, "replicas": 2, "data": data});
    let nodes = json!({"size": 3, "probe": {"enabled": true}});
    assert_eq!(Redactor::default().redact(&values("a", nodes.clone())), values(MASK, nodes));
    assert_eq!(
        Redactor::default().redact(&values("a", json!({"b": "Yw=="}))),
        values(MASK, json!({"b": MASK}))
    );
}

#[test]
fn copies_in_annotations_show_no_earlier_value() {
    let secret =
        |annotations| json!({"kind": "Secret", "metadata": {"annotations": annotations}, "data": {}});
    let copies = secret(json!({
        "kapp.k14s.io/original-diff": "- {type: test, path: /a, value: earlier}",
        "example.com/previous": r#"{"data": {"a": "earlier"}}"#,
        "example.com/packed": "H4sIearlier",
        "kubernetes.io/change-cause": "kubectl create secret generic a --from-literal=a=earlier",
        "example.com/owner": "shop",
    }));
    let shown = Redactor::default().redact(&copies);
    assert!(!shown.to_string().contains("earlier"), "{shown}");
    assert_eq!(shown["metadata"]["annotations"]["example.com/owner"], "shop");

    let packed = |copy| format!("metadata: {{annotations: {{example.com/applied: '{copy}'}}}}");
    assert_masks(&packed("H4sIAAAA"));
    assert_masks(&format!("{}, password: '«a»'", packed("«H4sIAAAA»")));
}

#[test]
fn a_path_can_stay_visible() {
    let secret = json!({"kind": "Secret", "stringData": {"user": "shop_user", "password": "hunter2"}});
    let config =
        json!({"kind": "ConfigMap", "data": {"token": "a", "b": "shop_user", "c": "hunter2", "d": "e"}});
    let redactor =
        Redactor::new(&rules(&["data.d"])).showing(&rules(&["Secret:data.user", "ConfigMap:data"]));
    let shown = redactor.redact(&json!([secret, config]));
    assert_eq!(shown[0]["stringData"], json!({"user": "shop_user", "password": MASK}));
    assert_eq!(shown[1]["data"], json!({"token": "a", "b": "shop_user", "c": "hunter2", "d": MASK}));
}

#[test]
fn a_report_says_what_was_masked_and_why() {
    let secret = json!({"kind": "Secret", "stringData": {"a": "hunter2"}});
    let config =
        json!({"kind": "ConfigMap", "data": {"a": "x hunter2 redis://:b@c", "b": "c", "token": "d"}});
    let redactor = Redactor::new(&rules(&["ConfigMap:data.b", "spec.nope"])).showing(&rules(&["Pod:data"]));
    let report = redactor.report(&[&secret, &config]);
    let rows: Vec<_> = report.masked.iter().map(|it| (it.index, it.path.to_string(), it.reason)).collect();
    let expected = [
        (0, "stringData", Reason::Secret),
        (1, "data.a", Reason::Repeat),
        (1, "data.a", Reason::UrlPassword),
        (1, "data.b", Reason::Path),
        (1, "data.token", Reason::Name),
    ];
    assert_eq!(rows, expected.map(|(index, path, reason)| (index, path.to_owned(), reason)));
    let notes: Vec<_> =
        report.notes.iter().map(|it| (it.code, it.message.split('`').nth(1).unwrap())).collect();
    assert_eq!(notes, [(Code::UnmatchedPath, "spec.nope"), (Code::UnmatchedPath, "Pod:data")]);
}

#[test]
fn no_text_causes_a_panic_and_a_masked_one_cannot_be_applied() {
    let (texts, mut masked) = (texts(), 0);
    for seed in 0..4000 {
        let mut rng = Rng::with_seed(seed);
        let mut text = sides(rng.choice(&texts).unwrap()).0;
        let damage = random::text_of(
            &mut rng,
            &["\"", "'", "\\", "\n", "{", "}", "[", ":", "=", " ", "é", "@", "%"],
            3,
        );
        text.insert_str(text.floor_char_boundary(rng.usize(..=text.len())), &damage);
        let object =
            json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"a": text}});
        let shown = Redactor::default().redact(&object);
        if shown != object && seed % 10 == 0 {
            masked += 1;
            let report = kmanifest::validate::validate(
                &load(shown.to_string()),
                &Default::default(),
                &Default::default(),
            );
            assert!(report.diagnostics().any(|it| it.code == Code::MaskedValue), "{shown}");
        }
    }
    assert!(masked > 150, "{masked}");
}

#[test]
fn a_real_application_stays_readable() {
    let Some(folder) = recorded::path("manifests/kube-prometheus") else { return };
    let source = [kmanifest_host::Source::parse(folder)];
    let loaded =
        kmanifest_host::load(&source, &Default::default(), &Default::default(), &Default::default()).unwrap();
    let objects: Vec<_> = loaded.manifests().map(|it| it.object()).collect();
    let mut masked = Redactor::default().report(&objects).masked;
    masked.retain(|field| objects[field.index]["kind"] != "Secret");
    masked.dedup_by_key(|field| field.index);
    assert!(objects.len() > 100 && masked.len() <= 1, "{masked:#?}");
}
