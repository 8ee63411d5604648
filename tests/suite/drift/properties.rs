//! Seeded properties over randomly damaged objects.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use fastrand::Rng;
use kmanifest::drift::{DiffOptions, diff, diff_manifests, diff_object, flatten, terraform_fields};
use kmanifest::path::PathRule;
use kmanifest::schema::Schemas;
use serde_json::{Value, json};

use super::{container, drift_with, object, pointers, rules, samples};
use crate::support::options;

/// Runs a property for many seeds, and names the one that fails.
fn for_seeds(count: u64, property: impl Fn(&mut Rng)) {
    for seed in 0..count {
        let run = std::panic::AssertUnwindSafe(|| property(&mut Rng::with_seed(seed)));
        assert!(std::panic::catch_unwind(run).is_ok(), "seed {seed}");
    }
}

fn arbitrary(rng: &mut Rng, depth: u32) -> Value {
    const WORDS: &[&str] = &[
        "",
        "name",
        "kind",
        "metadata",
        "data",
        "stringData",
        "Secret",
        "$patch",
        "delete",
        "é.\n",
        "1e999",
        "500m",
        "aGk=",
        "managedFields",
        "2024-13-99T00:00:00Z",
    ];
    let word = |rng: &mut Rng| rng.choice(WORDS).unwrap().to_string();
    match rng.u8(..if depth == 0 { 5 } else { 7 }) {
        0 => Value::Null,
        1 => rng.bool().into(),
        2 => rng.choice([json!(0), json!(-1), json!(0.5), json!(u64::MAX), json!(1e300)]).unwrap(),
        3 | 4 => word(rng).into(),
        5 => (0..rng.u8(..3)).map(|_| arbitrary(rng, depth - 1)).collect(),
        _ => (0..rng.u8(..3)).map(|_| (word(rng), arbitrary(rng, depth - 1))).collect(),
    }
}

fn damaged(rng: &mut Rng, original: &Value) -> Value {
    let mut copy = original.clone();
    for _ in 0..rng.u8(..4) {
        let Some(pointer) = rng.choice(pointers(&copy)) else { break };
        match (copy.pointer_mut(&pointer).unwrap(), rng.u8(..5)) {
            (Value::Array(items), 0 | 1) => rng.shuffle(items),
            (Value::Array(items), 2) => items.extend(items.first().cloned()),
            (Value::Array(items), 3) => drop(items.pop()),
            (Value::Object(map), 0 | 1) => map.retain(|_, _| rng.u8(..3) > 0),
            (Value::Object(map), 2) => *map = map.clone().into_iter().rev().collect(),
            (Value::Object(map), 3) => drop(map.insert("added".to_owned(), arbitrary(rng, 1))),
            (value, _) => *value = arbitrary(rng, 2),
        }
    }
    copy
}

fn random_ignores(rng: &mut Rng, object: &Value) -> Vec<PathRule> {
    let places = flatten(object);
    let rule = |_| {
        let text = rng.choice(&places).unwrap().0.to_string();
        let text = if rng.bool() { text.replace("[0]", "[*]") } else { text };
        let parent = text.rsplit_once('.').filter(|_| rng.bool()).and_then(|(parent, _)| parent.parse().ok());
        parent.unwrap_or_else(|| text.parse().unwrap())
    };
    (0..2).map(rule).collect()
}

#[test]
fn fingerprints_are_equal_exactly_when_the_diff_is_empty() {
    let (samples, schemas) = samples();
    let drifted = std::cell::Cell::new(0);
    for_seeds(2000, |rng| {
        let sample = rng.choice(&samples).unwrap();
        let desired = if rng.bool() { damaged(rng, sample) } else { sample.clone() };
        let (live, ignore) = (damaged(rng, &desired), random_ignores(rng, &desired));
        assert_eq!(drift_with(&desired, &desired, &schemas, &ignore), [""; 0]);
        drifted.set(drifted.get() + usize::from(!drift_with(&desired, &live, &schemas, &ignore).is_empty()));
    });
    assert!((400..1600).contains(&drifted.get()), "both verdicts must be common: {drifted:?}");
}

#[test]
fn ignoring_the_reported_paths_leaves_no_drift() {
    let (samples, schemas) = samples();
    for_seeds(1000, |rng| {
        let desired = rng.choice(&samples).unwrap();
        let live = damaged(rng, desired);
        let reported: Vec<_> =
            drift_with(desired, &live, &schemas, &[]).iter().map(|p| p.parse().unwrap()).collect();
        assert_eq!(drift_with(desired, &live, &schemas, &reported), [""; 0], "{reported:?}");
    });
}

#[test]
fn no_planted_secret_shows() {
    let planted = |word: &str| {
        let (plain, encoded) = (format!("planted-{word}"), STANDARD.encode(format!("planted-{word}")));
        let mut secret = object(
            "v1",
            "Secret",
            &format!("data: {{a: {encoded}, {word}: {encoded}}}, stringData: {{b: {plain}}}"),
        );
        secret["metadata"]["annotations"] =
            json!({"kubectl.kubernetes.io/last-applied-configuration": secret.to_string()});
        secret["metadata"]["managedFields"] = json!([{"manager": word, "fieldsV1": {"f:data": {}}}]);
        [
            secret,
            container(&format!("args: [x, {plain}], env: [{{name: A}}, {{name: TOKEN, value: {plain}}}]")),
        ]
    };
    let sensitive = rules(&["spec.containers[*].env[*].value", "spec.containers[*].args"]);
    let options = options!(DiffOptions { sensitive, additions: true, field_manager: Some("us".into()) });
    let schemas = Schemas::default();
    for_seeds(500, |rng| {
        // An object that has lost its kind is no Secret any more.
        let mut damage = |object: Value| {
            let mut copy = damaged(rng, &object);
            copy["kind"] = object["kind"].clone();
            copy["apiVersion"] = object["apiVersion"].clone();
            copy.into()
        };
        let [desired, live] = ["one", "two"].map(|word| planted(word).map(&mut damage));
        for report in [diff, diff_manifests].map(|compare| compare(&desired, &live, &schemas, &options)) {
            let shown = format!("{report:?} {} {}", json!(report), report.unified());
            assert!(!shown.contains("planted") && !shown.contains(&STANDARD.encode("plante")), "{shown}");
        }
    });
}

#[test]
fn arbitrary_json_equals_itself_and_never_panics() {
    let (schemas, options) = (Schemas::default(), options!(DiffOptions { additions: true }));
    for_seeds(3000, |rng| {
        let [one, two] = [(); 2].map(|()| arbitrary(rng, 4));
        assert_eq!(drift_with(&one, &one, &schemas, &[]), [""; 0]);
        drift_with(&one, &two, &schemas, &[]);
        terraform_fields(&one, &two, &[]);
        let row = diff_object(&one.clone().into(), &two, &schemas, &options);
        assert_eq!(row.unified().is_empty(), row.changes.is_empty());
        diff_manifests(&[one.into()], &[two.into()], &schemas, &options).unified();
    });
}
