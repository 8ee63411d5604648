//! The formats of fingerprints.

use kmanifest::Code;
use kmanifest::drift::{
    FingerprintFormat, FingerprintOptions, fingerprint, fingerprints, flatten, terraform_fields,
};
use kmanifest::schema::Schemas;
use serde_json::{Value, json};

use super::{container, object, rules, samples};
use crate::support::options;

fn keyed(key: &str) -> FingerprintOptions {
    options!(FingerprintOptions { key: Some(key.into()) })
}

fn of(desired: &Value, live: &Value) -> String {
    fingerprint(desired, live, &Schemas::default(), &FingerprintOptions::default()).unwrap()
}

/// Computed with `sha256sum` and `openssl dgst -hmac key` from the text that the manual gives.
#[test]
fn v1_is_the_documented_hash() {
    let object = json!({"a": "x", "b": [1]});
    assert_eq!(of(&object, &object), "v1:5fe907e8a81f5496234a47a9939609b368cafc516d09fb0e58d274e55f12870b");
    let with_key = fingerprint(&object, &object, &Schemas::default(), &keyed("key")).unwrap();
    assert_eq!(with_key, "v1:4420843d1325c4d565264b6e06cc5c4f7d955c813ce584f2a7dcf974652b2f4b");
}

/// Users store these. A change that moves one needs a new format, not a new vector.
#[test]
fn v1_is_frozen() {
    let (samples, schemas) = samples();
    let options = options!(FingerprintOptions { format: FingerprintFormat::V1, unkeyed: true });
    let line = |object: &Value| {
        let [own, empty] =
            [object, &json!({})].map(|live| fingerprint(object, live, &schemas, &options).unwrap());
        format!("{} {} {}\n", &own[..19], &empty[..19], object["metadata"]["name"].as_str().unwrap())
    };
    let found: String = samples.iter().map(line).collect();
    assert!(found == include_str!("v1-vectors.txt"), "the vectors are now\n{found}");
}

#[test]
fn different_live_values_never_share_a_fingerprint() {
    let desired = json!({"a": "1", "b": "2"});
    let lives = [
        desired.clone(),
        json!({"a": 1, "b": "2"}),
        json!({"a": "2", "b": "1"}),
        json!({"a": "1,b=2"}),
        json!({"a": "12", "b": ""}),
        json!({"a": "1"}),
        json!({"a": "1", "b": "-"}),
        json!({"a": "1", "b": ["2"]}),
        json!({"a": "1", "b": ["3"]}),
    ];
    let distinct: std::collections::HashSet<_> = lives.iter().map(|live| of(&desired, live)).collect();
    assert_eq!(distinct.len(), lives.len());
}

#[test]
fn the_manifest_gives_only_the_paths() {
    let live = container("image: live, ports: [{containerPort: 1}, {containerPort: 2}]");
    let one = container("image: one, ports: [{containerPort: 1}, {containerPort: 2}]");
    let two = container("ports: [{containerPort: 2}, {containerPort: 1}], image: two");
    assert_eq!(of(&one, &live), of(&two, &live));
}

#[test]
fn keys_are_checked_and_never_shown() {
    let terraform =
        options!(FingerprintOptions { format: FingerprintFormat::Terraform, key: keyed("key").key });
    for options in [keyed(""), terraform] {
        let error = fingerprints(&[], None, &Schemas::default(), &options).unwrap_err();
        assert_eq!(error.code(), Code::InvalidArgument);
    }
    assert_eq!(format!("{:?}", keyed("one")), format!("{:?}", keyed("another")));
}

#[test]
fn whatever_holds_a_secret_needs_a_key() {
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "stringData": {"pin": "4821"}});
    let holder = |spec: Value| json!({"apiVersion": "example.org/v1", "kind": "Object", "spec": spec});
    let guessable = [
        secret.clone(),
        json!({"apiVersion": "v1", "kind": "List", "items": [secret]}),
        json!({"apiVersion": "v1", "kind": "SecretList", "items": [{"data": {"pin": "NDgyMQ=="}}]}),
        holder(json!({"manifest": secret})),
        holder(json!({"manifest": secret.to_string()})),
        holder(json!({"template": "kind: Secret\nmetadata:\n  name: {{ .name }}-db\nstringData:\n  a: b\n"})),
    ];
    let hash = |object: &Value, options: &FingerprintOptions| {
        fingerprint(object, object, &Schemas::default(), options).map_err(|error| error.code())
    };
    for object in &guessable {
        for format in [FingerprintFormat::V1, FingerprintFormat::Terraform] {
            assert_eq!(
                hash(object, &options!(FingerprintOptions { format })),
                Err(Code::UnkeyedSecret),
                "{object}"
            );
            assert!(hash(object, &options!(FingerprintOptions { format, unkeyed: true })).is_ok());
        }
        let both = options!(FingerprintOptions { key: keyed("key").key, unkeyed: true });
        assert_eq!(hash(object, &both).unwrap(), hash(object, &keyed("key")).unwrap());
    }
    let plain = FingerprintOptions::default();
    assert!(fingerprint(&json!({"data": {"pin": ""}}), &secret, &Schemas::default(), &plain).is_err());
    assert!(
        hash(&holder(json!({"ref": {"apiVersion": "v1", "kind": "Secret", "name": "db"}})), &plain).is_ok()
    );
    assert!(
        hash(&json!({"apiVersion": "vault.example.org/v1", "kind": "Secret", "spec": {}}), &plain).is_ok()
    );
    let ignoring = options!(FingerprintOptions { ignore: rules(&["spec.manifest.stringData"]) });
    assert!(hash(&guessable[3], &ignoring).is_ok());
}

#[test]
fn a_secret_with_no_key_fails_only_its_own_row() {
    let pod = container("image: a");
    let desired = [object("v1", "Secret", "").into(), pod.clone().into()];
    for live in [None, Some(&desired[..]), Some(&desired[1..])] {
        let rows = fingerprints(&desired, live, &Schemas::default(), &Default::default()).unwrap().resources;
        assert_eq!((&rows[0].fingerprint, rows[0].diagnostics[0].code), (&None, Code::UnkeyedSecret));
        assert_eq!((&rows[1].fingerprint, rows[1].diagnostics.len()), (&Some(of(&pod, &pod)), 0));
    }
}

#[test]
fn a_stored_fingerprint_names_its_format() {
    let digest = "0f".repeat(32);
    assert_eq!(FingerprintFormat::of(&format!("v1:{digest}")), Ok(FingerprintFormat::V1));
    assert_eq!(FingerprintFormat::of(&digest), Ok(FingerprintFormat::Terraform));
    assert_eq!(FingerprintFormat::of(&format!("v9:{digest}")).unwrap_err().code(), Code::InvalidFingerprint);
}

#[test]
fn a_missing_live_object_has_no_fingerprint() {
    let [pod, service] = [container("image: a"), object("v1", "Service", "")];
    let desired = [pod.clone().into(), service.clone().into()];
    let run = |live| {
        let report =
            fingerprints(&desired, live, &Schemas::default(), &FingerprintOptions::default()).unwrap();
        report.resources.into_iter().map(|row| row.fingerprint).collect::<Vec<_>>()
    };
    assert_eq!(run(None), [Some(of(&pod, &pod)), Some(of(&service, &service))]);
    assert_eq!(run(Some(&desired[..1])), [Some(of(&pod, &pod)), None]);
}

#[test]
fn terraform_fields_are_spelled_as_in_go() {
    let object = json!({
        "top": null, "status": {"a": 1}, "metadata": {"uid": "u", "name": " a\n"},
        "n": [0.0001, 0.00001, 123456.5, 1234567.5, 2e6, 1e21, null], "skip": [{"a": 1, "b": 2}], "skipped": true,
    });
    let expected = "metadata.name=a,n.#=7,n.0=0.0001,n.1=1e-05,n.2=123456.5,n.3=1.2345675e+06,n.4=2000000,\
                    n.5=1e+21,n.6=<invalid reflect.Value>,skipped=true";
    assert_eq!(terraform_fields(&object, &object, &rules(&["skip"])), expected);
    assert!(terraform_fields(&object, &object, &rules(&["skip[*].a"])).contains("skip.#=1,skip.0.b=2,"));
}

#[test]
fn flattened_paths_lead_back_to_their_values() {
    let object = json!({"a.b": {"c": [1, {}, [], null]}, "d": "text"});
    let pairs = flatten(&object);
    assert_eq!(pairs.iter().map(|(_, text)| text).collect::<Vec<_>>(), ["1", "{}", "[]", "null", "text"]);
    assert_eq!(pairs[0].0.get(&object), Some(&json!(1)));
}

/// Clusters had these fields and kinds while the default was 1.34, so users have stored such fingerprints.
#[test]
fn later_versions_change_no_fingerprint() {
    let mount = json!({"name": "a", "mountPath": "/a", "bindMountOptions": ["noexec", "nodev"]});
    let objects = [
        json!({"apiVersion": "v1", "kind": "Pod", "spec": {"volumes": [{"name": "a", "emptyDir": {"mode": 0}}]}}),
        json!({"apiVersion": "v1", "kind": "Pod", "spec": {"containers": [{"name": "a", "volumeMounts": [mount]}]}}),
        json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": "MutatingAdmissionPolicy", "spec": {"variables": []}}),
        json!({"apiVersion": "networking.k8s.io/v1beta1", "kind": "ServiceCIDR", "spec": {"cidrs": ["10.0.0.0/8"]}}),
    ];
    let before = Schemas::for_version("1.34").unwrap();
    for object in &objects {
        let with = |schemas: &Schemas| fingerprint(object, object, schemas, &Default::default()).unwrap();
        assert_eq!(with(&Schemas::default()), with(&before), "{object}");
        assert_eq!(with(&Schemas::for_version("1.36").unwrap()), with(&before), "{object}");
    }
}
