use fastrand::Rng;
use kmanifest::yaml;
use serde_json::{Value, json};

use crate::support::kubectl::Kubectl;
use crate::support::{random, same_by_value};

#[test]
fn output_looks_like_kubectls() {
    let value = json!({
        "z": {"items": [{"name": "a", "args": ["--fast", "on"]}, [1, 1e30]], "none": [], "cpu": "500m"},
        "script": "set -e\nmake\n",
        "version": "1.10",
    });
    let expected = r#"z:
  items:
  - name: a
    args:
    - --fast
    - "on"
  - - 1
    - 1.0e+30
  none: []
  cpu: 500m
script: |
  set -e
  make
version: "1.10"
"#;
    assert_eq!(yaml::write(&value), expected);
}

#[test]
fn write_then_read_is_the_identity() {
    for seed in 0..5000 {
        let value = json!([random::value(&mut Rng::with_seed(seed), 3)]);
        let text = yaml::write_all([&value, &value]);
        let ours = yaml::read(&text).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"));
        // Comparing text compares key order too.
        assert_eq!(json!(ours).to_string(), json!([value, value]).to_string(), "seed {seed}\n{text}");
        let peer: Value =
            serde_yaml::from_str(&yaml::write(&value)).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert_eq!(peer, value, "seed {seed}\n{text}");
    }
}

#[test]
fn kubectl_reads_back_what_we_write() {
    let Some(kubectl) = Kubectl::find() else { return };
    let values: Vec<_> = (0..2000).map(|seed| random::value(&mut Rng::with_seed(seed), 3)).collect();
    let object =
        json!({"apiVersion": "example.org/v1", "kind": "Probe", "metadata": {"name": "p"}, "spec": values});
    let theirs = kubectl.read(&yaml::write(&object)).unwrap().remove(0);
    for (seed, value) in values.iter().enumerate() {
        assert!(
            same_by_value(&theirs["spec"][seed], value),
            "seed {seed}: {} and {value}",
            theirs["spec"][seed]
        );
    }
}
