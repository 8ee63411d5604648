//! Seeded properties.

use fastrand::Rng;
use kmanifest::merge::PatchType::{Json, Merge, Strategic};
use kmanifest::merge::{
    Instruction, apply_instructions, apply_patch, create_patch, extract_instructions, reverse_patch,
    three_way_patch,
};
use serde_json::{Value, json};

use super::{generate, object, schemas};

const DATA: &[&str] =
    &["a", "name", "containers", "env", "routes", "host", "port", "tags", "0", "a/~b", "", "$ref"];
#[rustfmt::skip]
const SYNTAX: &[&str] = &[
    "name", "containers", "routes", "host", "tags", "$patch", "delete", "replace", "$retainKeys",
    "$setElementOrder/containers", "$setElementOrder/tags", "$deleteFromPrimitiveList/tags", "é",
];

fn seeds(count: u64) -> impl Iterator<Item = (u64, Rng)> {
    (0..count).map(|seed| (seed, Rng::with_seed(seed)))
}

fn any_objects<const N: usize>(rng: &mut Rng, vocabulary: &[&str]) -> [Value; N] {
    let kind = rng.choice(["Pod", "Gadget", "Unknown"]).unwrap();
    std::array::from_fn(|_| object(kind, generate::any(rng, 4, vocabulary)))
}

fn without_nulls(value: &Value) -> Value {
    match value {
        Value::Object(map) => map
            .iter()
            .filter(|(_, child)| !child.is_null())
            .map(|(k, v)| (k.clone(), without_nulls(v)))
            .collect(),
        Value::Array(items) => items.iter().map(without_nulls).collect(),
        _ => value.clone(),
    }
}

#[test]
fn a_generated_patch_gives_the_modified_object() {
    let schemas = schemas();
    for (seed, mut rng) in seeds(1500) {
        let [before, after] = match seed % 4 {
            0 => [generate::pod(&mut rng, "a"), generate::pod(&mut rng, "a")],
            _ => any_objects(&mut rng, DATA),
        };
        for patch_type in [Strategic, Merge, Json] {
            let patch = create_patch(&before, &after, patch_type, &schemas).unwrap();
            let patched = apply_patch(&before, &patch, patch_type, &schemas).unwrap();
            let comparable = if patch_type == Json { Value::clone } else { without_nulls };
            assert_eq!(comparable(&patched), comparable(&after), "seed {seed}: {patch}");
            let nothing = if patch_type == Json { json!([]) } else { json!({}) };
            assert_eq!(create_patch(&after, &after, patch_type, &schemas), Ok(nothing), "seed {seed}");
        }
    }
}

#[test]
fn a_reverse_patch_restores_the_original() {
    let schemas = schemas();
    for (seed, mut rng) in seeds(2000) {
        let [original, patch] = [(); 2].map(|()| generate::any(&mut rng, 4, &DATA[..3]));
        for (original, exact) in [(without_nulls(&original), true), (original, false)] {
            let patched = apply_patch(&original, &patch, Merge, &schemas).unwrap();
            let undo = reverse_patch(&original, &patch).unwrap();
            let restored = apply_patch(&patched, &undo, Merge, &schemas).unwrap();
            let comparable = if exact { Value::clone } else { without_nulls };
            assert_eq!(comparable(&restored), comparable(&original), "seed {seed}");
        }
    }
}

#[test]
fn instructions_survive_serialising_and_act_only_once() {
    let schemas = schemas();
    let mut changed = 0;
    for (seed, mut rng) in seeds(600) {
        let mut manifest = generate::pod_patch(&mut rng, false);
        manifest["apiVersion"] = "v1".into();
        manifest["kind"] = "Pod".into();
        let found = extract_instructions(&manifest, &schemas).unwrap();
        assert!(!found.clean.to_string().contains('$'), "seed {seed}");
        let stored = serde_json::to_string(&found.instructions).unwrap();
        let instructions: Vec<Instruction> = serde_json::from_str(&stored).unwrap();
        assert_eq!(instructions, found.instructions, "seed {seed}");

        let target = generate::pod(&mut rng, "web");
        let once = apply_instructions(&instructions, &found.clean, &target);
        let once = once.unwrap_or_else(|error| panic!("seed {seed}: {error}")).object;
        let twice = apply_instructions(&instructions, &found.clean, &once).unwrap().object;
        assert_eq!(twice, once, "seed {seed}: {manifest}");
        changed += usize::from(once != target);
    }
    assert!(changed > 200, "only {changed} targets changed");
}

#[test]
fn a_second_client_side_apply_sends_nothing() {
    let schemas = schemas();
    for (seed, mut rng) in seeds(300) {
        let [last, desired, live] = [(); 3].map(|()| generate::pod(&mut rng, "web"));
        let patch = three_way_patch(Some(&last), &desired, &live, &schemas).unwrap();
        let applied = apply_patch(&live, &patch.body, patch.patch_type, &schemas).unwrap();
        let again = three_way_patch(Some(&desired), &desired, &applied, &schemas).unwrap();
        assert!(again.is_empty(), "seed {seed}: {}", again.body);

        let alone = three_way_patch(Some(&last), &desired, &last, &schemas).unwrap();
        assert_eq!(apply_patch(&last, &alone.body, alone.patch_type, &schemas), Ok(desired), "seed {seed}");
    }
}

#[test]
fn arbitrary_input_gets_an_answer_or_a_one_line_error() {
    let schemas = schemas();
    for (seed, mut rng) in seeds(4000) {
        let [a, b, c] = match seed % 8 {
            0 => [(); 3].map(|()| generate::any(&mut rng, 3, SYNTAX)),
            1..4 => any_objects(&mut rng, DATA),
            _ => any_objects(&mut rng, SYNTAX),
        };
        let mut errors = vec![three_way_patch(Some(&a), &b, &c, &schemas).err(), reverse_patch(&a, &b).err()];
        for patch_type in [Strategic, Merge, Json] {
            errors.push(apply_patch(&a, &b, patch_type, &schemas).err());
            errors.push(create_patch(&a, &b, patch_type, &schemas).err());
        }
        let found = extract_instructions(&a, &schemas);
        errors.push(found.and_then(|found| apply_instructions(&found.instructions, &found.clean, &b)).err());
        for error in errors.into_iter().flatten() {
            let message = &error.diagnostic().message;
            assert!(message.starts_with("cannot ") && !message.contains('\n'), "seed {seed}: {message}");
        }
    }
}

/// Keys are put back in order late. That must give the same text as doing so after every operation.
#[test]
fn a_json_patch_equals_its_operations_one_by_one() {
    let schemas = schemas();
    let pointer = |rng: &mut Rng| -> String {
        (0..rng.u8(1..4)).map(|_| format!("/{}", rng.choice(["0", "1", "a", "b", "-"]).unwrap())).collect()
    };
    for (seed, mut rng) in seeds(150) {
        let leaf = json!({"b": 1, "0": 2, "a": 3, "1": 4});
        let original =
            json!({"a": [leaf, leaf], "0": leaf, "b": {"a": leaf, "1": [leaf], "0": 0}, "1": leaf});
        let (mut stepwise, mut operations) = (original.clone(), Vec::new());
        for _ in 0..60 {
            let op = rng.choice(["add", "remove", "remove", "replace", "move", "copy"]).unwrap();
            let operation =
                json!({"op": op, "path": pointer(&mut rng), "from": pointer(&mut rng), "value": leaf});
            if let Ok(next) = apply_patch(&stepwise, &json!([operation]), Json, &schemas) {
                stepwise = next;
                operations.push(operation);
            }
        }
        let at_once = apply_patch(&original, &operations.into(), Json, &schemas).unwrap();
        assert_eq!(at_once.to_string(), stepwise.to_string(), "seed {seed}");
    }
}

#[test]
fn large_inputs_round_trip() {
    let schemas = schemas();
    let pod = |step: usize| {
        let labels: Value = (0..100_000).step_by(step).map(|n| (format!("k{n}"), "v")).collect();
        let containers: Value = (0..10_000).step_by(step).map(|n| json!({"name": format!("c{n}")})).collect();
        object("Pod", json!({"nodeSelector": labels, "containers": containers}))
    };
    let (before, after) = (pod(1), pod(4));
    for patch_type in [Strategic, Merge, Json] {
        let patch = create_patch(&before, &after, patch_type, &schemas).unwrap();
        let patched = apply_patch(&before, &patch, patch_type, &schemas).unwrap();
        assert!(patched.to_string().eq(&after.to_string()), "{patch_type:?}");
    }
}
