//! Finds out which fields keep an explicit zero value, by one dry run for each field.
//!
//! Validation refuses most of these objects, so the answers say nothing. The audit log does: it records
//! each request's object as the server holds it after decoding and defaulting, before validation.

use std::collections::{BTreeSet, VecDeque};
use std::fs;

use anyhow::{Context, Result};
use kmanifest_testkit::control_plane::ControlPlane;
use serde_json::{Map, Value, json};
use tempfile::TempDir;

use super::discovery::Resource;
use super::openapi::{Field, Type, Types};

const MARK: &str = "fieldManager=probe-";

pub(super) struct AuditLog(TempDir);

impl AuditLog {
    pub(super) fn new() -> Result<Self> {
        let policy = json!({
            "apiVersion": "audit.k8s.io/v1",
            "kind": "Policy",
            "omitStages": ["RequestReceived"],
            "rules": [{"level": "Request", "users": ["admin"], "verbs": ["create"]}],
        });
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("policy.json"), policy.to_string())?;
        Ok(Self(folder))
    }

    pub(super) fn flags(&self) -> Vec<String> {
        let folder = self.0.path().display();
        vec![format!("--audit-policy-file={folder}/policy.json"), format!("--audit-log-path={folder}/log")]
    }

    /// The decoded object of each probe, with the probe's number.
    fn decoded_objects(&self) -> Result<Vec<(usize, Value)>> {
        let log = fs::read_to_string(self.0.path().join("log"))?;
        let read = |line: &str| {
            let mut event: Value = serde_json::from_str(line).ok()?;
            let number = event["requestURI"].as_str()?.split_once(MARK)?.1.parse().ok()?;
            Some((number, event.get_mut("requestObject")?.take()))
        };
        Ok(log.lines().filter_map(read).collect())
    }
}

/// A smallest object that holds a struct, and the JSON pointer to that struct.
struct Host<'a> {
    resource: &'a Resource,
    object: Value,
    pointer: String,
    type_name: &'a str,
}

/// The place of one zero value in one dry run.
struct Probe {
    type_name: String,
    field: String,
    /// The JSON pointer to the field's struct.
    host: String,
    zero: Value,
}

/// Asks about each field that `resources` reach and that has no answer yet.
pub(super) fn observe(
    server: &ControlPlane,
    audit: &AuditLog,
    resources: &[Resource],
    types: &mut Types,
) -> Result<()> {
    let mut probes = Vec::new();
    for host in hosts(resources, types)? {
        for (name, field) in types[host.type_name].iter().filter(|(_, field)| field.zero_came_back.is_none())
        {
            let Some(zero) = zero(&field.of) else { continue };
            let path = format!("{}?dryRun=All&{MARK}{}", host.resource.collection(), probes.len());
            server.post(&path, &host.with(name, zero.clone())?)?;
            let (type_name, host) = (host.type_name.to_owned(), host.pointer.clone());
            probes.push(Probe { type_name, field: name.clone(), host, zero });
        }
    }
    for (number, object) in audit.decoded_objects()? {
        let probe = &probes[number];
        // A struct that the server dropped as a whole says nothing about its fields.
        let Some(host) = object.pointer(&probe.host) else { continue };
        let came_back = host.get(&probe.field).is_some_and(|value| match &probe.zero {
            Value::Object(_) => value.is_object(),
            zero => value == zero,
        });
        let field = types.get_mut(&probe.type_name).and_then(|fields| fields.get_mut(&probe.field));
        field.context("a probe has no field")?.zero_came_back = Some(came_back);
    }
    Ok(())
}

/// Whether the bundle says that a field keeps its zero value.
pub(super) fn keeps_zero(field: &Field) -> bool {
    match &field.of {
        // `default: {}` marks a struct held by value: the server cannot tell an empty one from none.
        Type::Struct(_) if field.default.is_some() => false,
        Type::Scalar("any") => true,
        // Unobserved, only a field that is always written is sure to keep it, and OpenAPI marks those.
        of => field.zero_came_back.unwrap_or(field.default.is_some() && field.default == zero(of)),
    }
}

pub(super) fn summary(types: &Types) -> String {
    let (mut observed, mut unobserved) = (0, Vec::new());
    for (type_name, fields) in types {
        for (name, field) in fields.iter().filter(|(_, field)| zero(&field.of).is_some()) {
            match field.zero_came_back {
                Some(_) => observed += 1,
                None => unobserved.push(format!("{type_name}.{name}")),
            }
        }
    }
    let total = observed + unobserved.len();
    format!("zero values observed for {observed} of {total} fields, and not for: {}", unobserved.join(" "))
}

/// One host for each struct, by the shortest way from a kind that can be created.
fn hosts<'a>(resources: &'a [Resource], types: &'a Types) -> Result<Vec<Host<'a>>> {
    let mut queue = VecDeque::new();
    for resource in resources.iter().filter(|resource| resource.verbs.iter().any(|verb| verb == "create")) {
        let mut object = seed(&resource.type_name, types);
        object["apiVersion"] = json!(resource.api_version);
        object["kind"] = json!(resource.kind);
        queue.push_back(Host { resource, object, pointer: String::new(), type_name: &resource.type_name });
    }
    let (mut seen, mut hosts) = (BTreeSet::new(), Vec::new());
    while let Some(host) = queue.pop_front() {
        if !seen.insert(host.type_name) {
            continue;
        }
        for (name, field) in &types[host.type_name] {
            if let Some((type_name, value, steps)) = smallest_with_struct(&field.of, types) {
                let (object, pointer) = (host.with(name, value)?, format!("{}/{name}{steps}", host.pointer));
                queue.push_back(Host { resource: host.resource, object, pointer, type_name });
            }
        }
        hosts.push(host);
    }
    Ok(hosts)
}

impl Host<'_> {
    fn with(&self, field: &str, value: Value) -> Result<Value> {
        let mut object = self.object.clone();
        object.pointer_mut(&self.pointer).context("a host lacks its struct")?[field] = value;
        Ok(object)
    }
}

/// The struct inside a type, a value that holds one, and the way from that value to the struct.
fn smallest_with_struct<'a>(of: &'a Type, types: &Types) -> Option<(&'a str, Value, String)> {
    match of {
        Type::Scalar(_) => None,
        Type::Struct(name) => Some((name, seed(name, types), String::new())),
        Type::List(item) => smallest_with_struct(item, types)
            .map(|(name, value, steps)| (name, json!([value]), format!("/0{steps}"))),
        Type::Map(entry) => smallest_with_struct(entry, types)
            .map(|(name, value, steps)| (name, json!({"key": value}), format!("/key{steps}"))),
    }
}

/// Required fields are set, since a default may be a copy of one: `targetPort` is of `port`.
fn seed(type_name: &str, types: &Types) -> Value {
    let required = types[type_name].iter().filter(|(_, field)| field.required);
    let filled = required.filter_map(|(name, field)| match field.of {
        Type::Scalar("string") => Some((name.clone(), json!("a"))),
        Type::Scalar("int32" | "int64") => Some((name.clone(), json!(1))),
        _ => None,
    });
    Value::Object(filled.collect::<Map<_, _>>())
}

/// Lists and maps are not asked about: the server stores objects as protobuf, which has no empty ones.
pub(super) fn zero(of: &Type) -> Option<Value> {
    match of {
        Type::Scalar("string" | "bytes") => Some(json!("")),
        Type::Scalar("int32" | "int64" | "number" | "intOrString") => Some(json!(0)),
        Type::Scalar("quantity") => Some(json!("0")),
        Type::Scalar("boolean") => Some(json!(false)),
        Type::Struct(_) => Some(json!({})),
        Type::Scalar(_) | Type::List(_) | Type::Map(_) => None,
    }
}
