//! Random values in random fields of every built-in kind, decoded by us and by a real server.

use fastrand::Rng;
use kmanifest::schema::Schemas;
use kmanifest_testkit::control_plane::ControlPlane;
use kmanifest_testkit::tools;
use serde_json::{Value, json};

use super::{check_object, fails_decoding};

const SEED: u64 = 1;
const OBJECTS_PER_KIND: usize = 40;
const VALUES: &str = r#"[null, true, 0, -7, 2.5, 3000000000, "", "word", "a b", "500m", "2030-01-31T12:00:00Z",
    [], [null], ["a"], [1], [{}], [[]], {}, {"name": "a"}, {"colour": null}, {"a": {}}]"#;

/// Follows the server's own OpenAPI document for a random number of steps, and ends in a random value.
fn random_value(schema: &Value, components: &Value, values: &[Value], rng: &mut Rng) -> Value {
    if let Some(reference) = schema.get("$ref").unwrap_or(&schema["allOf"][0]["$ref"]).as_str() {
        return random_value(&components[reference.rsplit('/').next().unwrap()], components, values, rng);
    }
    if rng.u8(..8) > 0 {
        if let Some(properties) = schema["properties"].as_object() {
            // The better of two draws, so that the walk gets into the deep structs.
            let draws = [rng.choice(properties).unwrap(), rng.choice(properties).unwrap()];
            let (name, field) = draws.into_iter().max_by_key(|(_, field)| field["type"] != "string").unwrap();
            return json!({name: random_value(field, components, values, rng)});
        } else if let Some(item) = schema.get("items") {
            return json!([random_value(item, components, values, rng)]);
        } else if let Some(entry) = schema.get("additionalProperties") {
            return json!({"key": random_value(entry, components, values, rng)});
        }
    }
    rng.choice(values).unwrap().clone()
}

#[test]
fn a_real_server_refuses_to_decode_the_same_objects() {
    let Some(server) = tools::or_skip(ControlPlane::start()) else { return };
    let version = server.get("/version").unwrap();
    let schemas = Schemas::for_version(version["gitVersion"].as_str().unwrap()).unwrap();
    let values: Vec<Value> = serde_json::from_str(VALUES).unwrap();
    let (mut rng, mut verdicts) = (Rng::with_seed(SEED), [0, 0]);

    for resource in schemas.resources().filter(|kind| kind.served && kind.verbs.contains(&"create".into())) {
        let (api_version, kind) = (&resource.api_version, &resource.kind);
        let root = format!("{}/{api_version}", if resource.group().is_empty() { "api" } else { "apis" });
        let namespace = if resource.namespaced { "/namespaces/default" } else { "" };
        let path = format!("/{root}{namespace}/{}?dryRun=All&fieldValidation=Strict", resource.plural);
        let document = server.get(&format!("/openapi/v3/{root}")).unwrap();
        let components = &document["components"]["schemas"];
        let mut all = components.as_object().unwrap().values();
        let schema =
            all.find(|schema| schema["x-kubernetes-group-version-kind"][0]["kind"] == *kind).unwrap();

        for _ in 0..OBJECTS_PER_KIND {
            let mut object = random_value(schema, components, &values, &mut rng);
            // The loader has its own opinion on an object's identity.
            if !object.is_object() || !matches!(object["metadata"], Value::Null | Value::Object(_)) {
                continue;
            }
            object["apiVersion"] = json!(api_version);
            object["kind"] = json!(kind);
            let (_, answer) = server.post(&path, &object).unwrap();
            let refused =
                answer["message"].as_str().is_some_and(|text| text.contains("cannot be handled as"));
            let row = check_object(&object, &schemas);
            assert_eq!(fails_decoding(&row), refused, "seed {SEED}: {object}\n{answer}\n{row:?}");
            verdicts[usize::from(refused)] += 1;
        }
    }
    println!("{} objects decoded and {} refused, by both", verdicts[0], verdicts[1]);
    assert!(verdicts.iter().all(|count| *count > 300), "{verdicts:?}");
}
