//! What the cases of `tests/validation/custom*` cannot show: ratcheting, messages, limits and plain JSON Schemas.

use std::fs;

use kmanifest::Code;
use kmanifest::manifest::{LoadOptions, load};
use kmanifest::path::PathRule;
use kmanifest::schema::Schemas;
use kmanifest::validate::{Report, ValidateOptions, Validator};
use kmanifest_testkit::control_plane::ControlPlane;
use kmanifest_testkit::{recorded, tools};
use serde_json::{Value, json};

use super::{check_with, codes};

const RULES: &str = "x-kubernetes-validations";

/// The schema of `spec`, the stored value, the new one, and whether the server takes the update.
const UPDATES: &str = r#"
{type: object, properties: {a: {type: integer, maximum: 1}, b: {type: integer}}} | {a: 2} | {a: 2, b: 1} | true
{type: object, properties: {a: {type: integer, maximum: 1}}} | {a: 2} | {a: 3} | false
{type: object, required: [a], properties: {a: {type: integer}, b: {type: integer}}} | {b: 1} | {b: 1} | true
{type: object, required: [a], properties: {a: {type: integer}, b: {type: integer}}} | {b: 1} | {b: 2} | false
{type: object, x-kubernetes-preserve-unknown-fields: true, maxProperties: 0} | {a: 1} | {a: 1} | false
{type: object, allOf: [{properties: {a: {maximum: 1}}}], properties: {a: {type: integer}, b: {type: integer}}} | {a: 2} | {a: 2, b: 1} | false
{type: array, items: {type: integer, maximum: 1}} | [2] | [2] | true
{type: array, items: {type: integer, maximum: 1}} | [2] | [2, 1] | false
{type: array, KEYED, items: {ITEM, properties: {k: {type: integer, maximum: 1}}}} | [{k: 2}] | [{k: 1}, {k: 2}] | true
{type: array, KEYED, maxItems: 1, items: {ITEM, properties: {k: {type: integer}}}} | [{k: 2}, {k: 1}] | [{k: 1}, {k: 2}] | true
{type: array, x-kubernetes-list-type: set, items: {type: integer}} | [1, 1] | [2, 2] | true
{type: array, x-kubernetes-list-type: set, items: {type: integer}} | [1] | [1, 1] | false
{type: integer, RULES: [{rule: self < 2}]} | 2 | 2 | true
{type: integer, RULES: [{rule: self < 2}]} | 2 | 3 | false
{type: integer, RULES: [{rule: self > oldSelf}]} | 2 | 2 | false
{type: integer, RULES: [{rule: 1 / self > 0}]} | 0 | 0 | false
{type: array, maxItems: 2, items: {type: integer, RULES: [{rule: self < 2}]}} | [2] | [2] | true
{type: array, maxItems: 2, items: {type: integer, RULES: [{rule: self < 2}]}} | [2] | [2, 1] | false
{type: object, properties: {a: {type: integer, default: 1}}, RULES: [{rule: self == oldSelf}]} | {} | {a: 1} | true
{type: number, minimum: 0.5} | 1 | 0 | true
{type: number, maximum: 2.5, exclusiveMaximum: true} | 1 | 2 | false
{type: number, multipleOf: 0.5} | 0.5 | 1 | false
"#;

fn yaml(text: &str) -> Value {
    let text = text.replace("RULES", RULES).replace("ITEM", "type: object, required: [k]");
    serde_yaml::from_str(
        &text.replace("KEYED", "x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k]"),
    )
    .unwrap()
}

fn updates() -> impl Iterator<Item = (&'static str, [Value; 4])> {
    UPDATES
        .trim()
        .lines()
        .map(|line| (line, line.split(" | ").map(yaml).collect::<Vec<_>>().try_into().unwrap()))
}

/// In its version `v0`, a Thing may hold anything.
fn definition(properties: Value) -> Value {
    let version = |name, schema| json!({"name": name, "served": true, "storage": name == "v1", "schema": {"openAPIV3Schema": schema}});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "things.example.com"},
        "spec": {
            "group": "example.com",
            "names": {"kind": "Thing", "plural": "things"},
            "scope": "Cluster",
            "versions": [
                version("v0", json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true})),
                version("v1", json!({"type": "object", "properties": properties})),
            ],
        },
    })
}

fn schemas_of(document: &Value) -> Schemas {
    let mut schemas = Schemas::default();
    assert!(schemas.add(document).unwrap());
    schemas
}

fn thing(spec: &Value) -> Value {
    json!({"apiVersion": "example.com/v1", "kind": "Thing", "metadata": {"name": "a"}, "spec": spec})
}

fn create(schema: &Value, spec: &Value, options: &ValidateOptions) -> Report {
    check_with(thing(spec), &schemas_of(&definition(json!({"spec": schema}))), options)
}

fn update(schema: &Value, old: Value, spec: &Value) -> Report {
    let schemas = schemas_of(&definition(json!({"spec": schema})));
    let mut validator = Validator::new(&schemas, &ValidateOptions::default());
    validator.add_old(old);
    validator.report(&load(thing(spec), &LoadOptions::default(), &schemas))
}

fn with_rule(rule: &str) -> Vec<&'static str> {
    let schema = json!({"type": "array", "items": {"type": "integer"}, RULES: [{"rule": rule}]});
    codes(&create(&schema, &(0..100).collect(), &ValidateOptions::default()))
}

#[test]
fn an_update_may_keep_what_it_does_not_change() {
    for (line, [schema, old, new, is_taken]) in updates() {
        assert_eq!(update(&schema, thing(&old), &new).ok, is_taken, "{line}");
    }
}

#[test]
fn a_real_server_takes_the_same_updates() {
    let Some(mut server) = tools::or_skip(ControlPlane::start()) else { return };
    let fields = updates().enumerate().map(|(number, (_, [schema, ..]))| (format!("case{number}"), schema));
    let created =
        server.post("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", &definition(fields.collect()));
    assert_eq!(created.unwrap().0, 201);
    server.wait_for("/apis/example.com/v1/things").unwrap();
    for (number, (line, [_, old, new, is_taken])) in updates().enumerate() {
        let name = format!("case{number}");
        let object =
            json!({"apiVersion": "example.com/v0", "kind": "Thing", "metadata": {"name": name}, &name: old});
        let (_, mut stored) = server.post("/apis/example.com/v0/things", &object).unwrap();
        (stored["apiVersion"], stored[&name]) = (json!("example.com/v1"), new);
        let path = format!("/apis/example.com/v1/things/{name}?dryRun=All");
        let (status, answer) = server.request("PUT", &path, "application/json", &stored.to_string()).unwrap();
        assert_eq!(status, if is_taken == true { 200 } else { 422 }, "{line}\n{answer}");
    }
}

#[test]
fn a_field_that_only_the_live_object_has_may_be_another_writers() {
    let schema =
        yaml("{type: object, additionalProperties: {type: integer}, RULES: [{rule: self == oldSelf}]}");
    let manifest = thing(&json!({"a": 1, "b": 2}));
    let mut live = manifest.clone();
    live["metadata"]["uid"] = json!("1");
    assert!(!update(&schema, manifest, &json!({"a": 1})).ok);
    assert!(update(&schema, live.clone(), &json!({"a": 1})).ok);
    assert!(!update(&schema, live, &json!({"a": 2})).ok);
}

#[test]
fn a_computed_message_is_shown_only_if_the_object_has_no_secret() {
    let rule =
        json!({"rule": "false", "message": "no good", "messageExpression": "'not ' + self.substring(1)"});
    let message = |options: &ValidateOptions| {
        let report = create(&json!({"type": "string", RULES: [rule]}), &json!("marmot"), options);
        report.diagnostics().next().unwrap().message.clone()
    };
    let mut options = ValidateOptions::default();
    assert_eq!(message(&options), "not armot");
    options.sensitive = vec![PathRule::for_kind("Thing", "spec".parse().unwrap())];
    assert_eq!(message(&options), "no good");
}

#[test]
fn no_finding_shows_a_sensitive_value() {
    let mut options = ValidateOptions::default();
    options.sensitive = vec![PathRule::for_kind("Thing", "spec".parse().unwrap())];
    let rules = ["int(self) > 0", "{'a': true}[self]", "'a'.matches(self + '(')"]
        .map(|it| json!({RULES: [{"rule": it}]}));
    for mut schema in ["{enum: [marmoset]}", "{pattern: ^a}", "{format: uri}", "{not: {}}"]
        .map(yaml)
        .into_iter()
        .chain(rules)
    {
        schema["type"] = json!("string");
        let report = create(&schema, &json!("marmot"), &options);
        assert!(!report.ok && !format!("{report:?}").contains("marmot"), "{report:?}");
    }
}

#[test]
fn a_rule_that_we_cannot_decide_gets_a_note() {
    let unknown = ["nothing(self)", "self +", "other > 1", "self > 1", "timestamp(0).getHours('Local') == 9"];
    let runaway = [
        format!("[self]{}.all(a, a == a)", ".map(a, [a, a, a, a])".repeat(20)),
        format!("{}true{}", "(".repeat(50_000), ")".repeat(50_000)),
        format!("1{} > 0", " + 1".repeat(50_000)),
    ];
    for rule in unknown.into_iter().chain(runaway.iter().map(String::as_str)) {
        assert_eq!(with_rule(rule), ["not-checked"], "{rule:.80}");
    }
    assert_eq!(with_rule("other > 1 || 1 / self[0] > 0"), ["not-checked"]);
    assert_eq!(with_rule("other > 1 && false"), ["failed-rule"]);
}

#[test]
fn a_rule_fails_at_the_servers_limit_of_cost() {
    for rule in [
        "self.all(a, self.all(b, self.all(c, self.all(d, true))))",
        "lists.range(9223372036854775807).size() > 0 || true",
        &format!("['ab']{}.size() > 0", ".map(a, a + a + a + a)".repeat(20)),
    ] {
        assert_eq!(with_rule(rule), ["failed-rule"], "{rule:.80}");
    }
}

#[test]
fn defaults_that_multiply_get_a_note() {
    let wrap = |inner, _| {
        let list = json!({"type": "array", "default": [{}, {}, {}, {}], "items": inner});
        json!({"type": "object", "properties": {"a": list}})
    };
    let schema = (0..20).fold(json!({"type": "object"}), wrap);
    assert_eq!(codes(&create(&schema, &json!({}), &ValidateOptions::default())), ["not-checked"]);
}

#[test]
fn long_rules_and_the_functions_of_later_servers_are_evaluated() {
    for rule in [
        "self.slice(1, 3).reverse() == [2, 1] && [2, 1, 2].distinct().sort() == [1, 2] && lists.range(100) == self",
        "[[1], [2]].flatten().sortBy(a, -a) == [2, 1] && self.last().value() == 99",
        "self.all(i, a, i == a) && {'a': 1}.transformMapEntry(k, v, {v: k}) == {1: 'a'}",
        "semver('v1.2', true).isGreaterThan(semver('1.2.0-rc.1')) && format.dns1123Label().validate('A').hasValue()",
        "timestamp(0).getHours('Asia/Tokyo') == 9 && '%.1f %s'.format([1234.56, {'a': [1]}]) == '1,234.6 {\"a\":[1]}'",
        &format!("{}true", "!".repeat(50_000)),
        &format!("true{}", " && true".repeat(5000)),
        &format!("{}1{} == 1", "int(".repeat(50), ")".repeat(50)),
        &format!("1{} > 0", " + 1".repeat(110)),
    ] {
        assert_eq!(with_rule(rule), [""; 0], "{rule:.80}");
        assert_eq!(with_rule(&format!("!({rule})")), ["failed-rule"], "{rule:.80}");
    }
}

#[test]
fn the_keywords_of_plain_json_schemas_count() {
    let by_key = "{type: object, patternProperties: {^x: {type: integer}}, additionalProperties:";
    for (schema, valid, invalid, code) in [
        ("{type: [integer, boolean, 'null']}", "true", "a", "wrong-type"),
        ("{oneOf: [{type: string}, {type: integer}]}", "1", "[]", "wrong-type"),
        ("{exclusiveMinimum: 1}", "2", "1", "out-of-range"),
        ("{const: a}", "a", "b", "unsupported-value"),
        ("{uniqueItems: true}", "[1, 2]", "[1, 1.0]", "duplicate-value"),
        ("{if: {required: [a]}, then: {required: [b]}}", "{c: 1}", "{a: 1}", "required"),
        ("{propertyNames: {maxLength: 1}}", "{a: 1}", "{ab: 1}", "unknown-field"),
        (&format!("{by_key} false}}"), "{x1: 1}", "{a: 1}", "unknown-field"),
        (&format!("{by_key} {{type: string}}}}"), "{x1: 1, a: b}", "{x1: a}", "wrong-type"),
    ] {
        let kind = json!([{"group": "example.com", "version": "v1", "kind": "Thing"}]);
        let schemas = schemas_of(
            &json!({"x-kubernetes-group-version-kind": kind, "properties": {"spec": yaml(schema)}}),
        );
        let found = |spec| codes(&check_with(thing(&yaml(spec)), &schemas, &ValidateOptions::default()));
        assert_eq!((found(valid), found(invalid)), (vec![], vec![code]), "{schema}");
    }
    assert_eq!(
        codes(&create(&yaml("{contains: {}}"), &json!([]), &ValidateOptions::default())),
        ["not-checked"]
    );
}

/// Each rule of a real CRD is run beside its negation, on a value with every field. So one of the two must fail.
#[test]
fn every_rule_of_the_recorded_crds_is_evaluated() {
    let Some(folder) = recorded::path("crds") else { return };
    let (mut pending, mut count) = (Vec::new(), 0);
    for file in fs::read_dir(folder).unwrap() {
        let text = fs::read(file.unwrap().path()).unwrap();
        for crd in load(text, &LoadOptions::default(), &Schemas::default()).into_objects().unwrap() {
            let versions = crd["spec"]["versions"].as_array().unwrap();
            pending.extend(versions.iter().map(|version| version["schema"]["openAPIV3Schema"].clone()));
        }
    }
    while let Some(mut schema) = pending.pop() {
        for rule in schema[RULES].as_array().into_iter().flatten() {
            let (mut types, value) = types_and_value(&schema);
            let negation = format!("!({}\n)", rule["rule"].as_str().unwrap());
            types[RULES] = json!([{"rule": rule["rule"]}, {"rule": negation}]);
            let mut old = thing(&value);
            // Only a transition rule gets an old value, which would excuse any other.
            old["spec"] = if negation.contains("oldSelf") { value.clone() } else { Value::Null };
            let report = update(&types, old, &value);
            assert!(
                !report.ok && report.diagnostics().all(|it| it.code == Code::FailedRule),
                "{rule}\n{report:?}"
            );
            count += 1;
        }
        pending.extend(
            schema["properties"].as_object_mut().into_iter().flatten().map(|(_, inner)| inner.take()),
        );
        pending.extend(
            ["items", "additionalProperties"]
                .map(|it| schema[it].take())
                .into_iter()
                .filter(Value::is_object),
        );
    }
    println!("{count} rules");
    assert!(count > 0);
}

/// A schema with nothing but the types of this one, and a value for it.
fn types_and_value(schema: &Value) -> (Value, Value) {
    let mut types =
        json!({"type": schema["type"], "x-kubernetes-int-or-string": schema["x-kubernetes-int-or-string"]});
    let mut value = match schema["type"].as_str() {
        Some("string") => schema["enum"].get(0).cloned().unwrap_or(json!("1s")),
        Some("boolean") => json!(true),
        Some("object") => json!({}),
        _ => json!(1),
    };
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        (types["properties"][name], value[name]) = types_and_value(property);
    }
    if schema["additionalProperties"].is_object() {
        (types["additionalProperties"], value["a"]) = types_and_value(&schema["additionalProperties"]);
    }
    if schema["items"].is_object() {
        (types["items"], value) = types_and_value(&schema["items"]);
        value = json!([value, value]);
    }
    (types, value)
}
