//! The table of operations as records and enums, which is all that the emitters need of JSON Schema.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};
use kmanifest::schema::Schemas;
use serde_json::Value;

#[derive(Debug)]
pub(crate) struct Model {
    pub(crate) operations: Vec<Operation>,
    /// The operations that take time, and are driven by the host language.
    pub(crate) jobs: Vec<Operation>,
    /// The kinds that have a ready-made class of resource handles, by name.
    pub(crate) kinds: Vec<Kind>,
    /// What callers pass, `SchemasRequest` for the handle included.
    pub(crate) requests: Vec<Record>,
    /// What callers get, `Failure` included.
    pub(crate) answers: Vec<Record>,
    pub(crate) enums: Vec<Enum>,
}

#[derive(Debug)]
pub(crate) struct Operation {
    /// In camel case, as `call` takes it.
    pub(crate) name: String,
    pub(crate) doc: String,
    /// The cargo feature without which it is absent.
    pub(crate) feature: Option<String>,
    /// The name of its request record.
    pub(crate) request: String,
    pub(crate) answer: Type,
    /// Whether it is a job that gives one `answer` after another.
    pub(crate) is_stream: bool,
}

#[derive(Debug)]
pub(crate) struct Kind {
    pub(crate) name: String,
    /// Empty for the core group.
    pub(crate) group: String,
    pub(crate) is_namespaced: bool,
}

#[derive(Debug)]
pub(crate) struct Record {
    pub(crate) name: String,
    pub(crate) doc: String,
    pub(crate) fields: Vec<Field>,
}

#[derive(Debug)]
pub(crate) struct Field {
    /// In camel case, as on the wire.
    pub(crate) name: String,
    pub(crate) doc: String,
    pub(crate) value: Type,
    /// It may be null.
    pub(crate) nullable: bool,
    /// It may be left out.
    pub(crate) optional: bool,
}

#[derive(Debug)]
pub(crate) struct Enum {
    pub(crate) name: String,
    pub(crate) doc: String,
    /// Each string, with its documentation.
    pub(crate) values: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Type {
    Bool,
    /// Not below zero.
    Count,
    Float,
    String,
    /// Base64 on the wire.
    Bytes,
    /// Any JSON value.
    Json,
    /// Any JSON map, such as a manifest.
    Object,
    List(Box<Type>),
    /// From strings to this.
    Map(Box<Type>),
    Record(String),
    Enum(String),
}

impl Type {
    /// The record or enum that it is, or is a list or map of.
    fn named(&self) -> Option<&str> {
        match self {
            Self::List(item) | Self::Map(item) => item.named(),
            Self::Record(name) | Self::Enum(name) => Some(name),
            _ => None,
        }
    }
}

impl Model {
    /// The names of the records and enums that the roots and these operations use, directly or through fields.
    pub(crate) fn types_used_by<'a>(
        &'a self,
        roots: &[&'a str],
        operations: impl Iterator<Item = &'a Operation>,
    ) -> BTreeSet<&'a str> {
        let mut pending = roots.to_vec();
        pending.extend(operations.flat_map(|it| it.answer.named().into_iter().chain([it.request.as_str()])));
        let mut names = BTreeSet::new();
        while let Some(name) = pending.pop() {
            if names.insert(name) {
                let records = self.requests.iter().chain(&self.answers).filter(|record| record.name == name);
                pending.extend(records.flat_map(|record| &record.fields).filter_map(|it| it.value.named()));
            }
        }
        names
    }

    pub(crate) fn of_core() -> Result<Self> {
        let description = kmanifest::api::describe();
        let definitions = |side: &str| description[side].as_object().into_iter().flatten();
        let mut enums: Vec<Enum> = Vec::new();
        for (name, schema) in definitions("requests").chain(definitions("answers")) {
            if let Some(values) =
                schema["oneOf"].as_array().filter(|_| enums.iter().all(|known| known.name != *name))
            {
                let values = values
                    .iter()
                    .map(|value| Ok((text(&value["const"])?, doc(value))))
                    .collect::<Result<_>>();
                enums.push(Enum {
                    name: name.clone(),
                    doc: doc(schema),
                    values: values.context(name.clone())?,
                });
            }
        }
        let reader = Reader { enums: &enums };
        let records = |side| -> Result<Vec<Record>> {
            let objects = definitions(side).filter(|(_, schema)| schema.get("oneOf").is_none());
            objects.map(|(name, schema)| reader.record(name, schema).context(name.clone())).collect()
        };
        let table = |name: &str| -> Result<Vec<Operation>> {
            description[name].as_array().into_iter().flatten().map(|it| reader.operation(it)).collect()
        };
        let (operations, jobs) = (table("operations")?, table("jobs")?);
        let (requests, answers) = (records("requests")?, records("answers")?);
        Ok(Self { operations, jobs, kinds: kinds()?, requests, answers, enums })
    }
}

/// Of two built-in kinds with one name, the one in the core group counts.
fn kinds() -> Result<Vec<Kind>> {
    let kind = |name: &str, group: &str, is_namespaced| Kind {
        name: name.into(),
        group: group.into(),
        is_namespaced,
    };
    let mut kinds =
        vec![kind("Project", "project.openshift.io", false), kind("Route", "route.openshift.io", true)];
    for version in Schemas::bundled_versions() {
        kinds.extend(
            Schemas::for_version(version)?.resources().map(|it| kind(&it.kind, it.group(), it.namespaced)),
        );
    }
    kinds.sort_by(|one, other| (&one.name, &one.group).cmp(&(&other.name, &other.group)));
    kinds.dedup_by(|later, earlier| later.name == earlier.name);
    Ok(kinds)
}

struct Reader<'a> {
    enums: &'a [Enum],
}

impl Reader<'_> {
    fn operation(&self, operation: &Value) -> Result<Operation> {
        let Type::Record(request) = self.value(&operation["request"])? else {
            bail!("a request is a record")
        };
        Ok(Operation {
            name: text(&operation["name"])?,
            doc: text(&operation["doc"])?,
            feature: text(&operation["feature"]).ok(),
            request,
            answer: self.value(&operation["answer"])?,
            is_stream: operation["stream"] == true,
        })
    }

    fn record(&self, name: &str, schema: &Value) -> Result<Record> {
        let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
        let field = |(name, schema): (&String, &Value)| {
            let (value, nullable) = without_null(schema);
            let optional = !required.iter().any(|required| required == name);
            Ok(Field { name: name.clone(), doc: doc(schema), value: self.value(&value)?, nullable, optional })
        };
        let fields =
            schema["properties"].as_object().into_iter().flatten().map(field).collect::<Result<_>>()?;
        Ok(Record { name: name.to_owned(), doc: doc(schema), fields })
    }

    fn value(&self, schema: &Value) -> Result<Type> {
        if let Some(name) = schema["$ref"].as_str().and_then(|reference| reference.strip_prefix("#/$defs/")) {
            let is_enum = self.enums.iter().any(|known| known.name == name);
            return Ok(if is_enum { Type::Enum } else { Type::Record }(name.to_owned()));
        }
        Ok(match schema["type"].as_str() {
            None if schema.get("anyOf").is_none() && schema.get("type").is_none() => Type::Json,
            Some("boolean") => Type::Bool,
            Some("integer") if schema["minimum"] == 0 => Type::Count,
            Some("number") => Type::Float,
            Some("string") if schema["format"] == "byte" => Type::Bytes,
            Some("string") => Type::String,
            Some("array") => Type::List(Box::new(self.value(&schema["items"])?)),
            Some("object") => match self.value(&schema["additionalProperties"])? {
                Type::Json => Type::Object,
                value => Type::Map(Box::new(value)),
            },
            _ => bail!("no binding has a type for {schema}"),
        })
    }
}

fn without_null(schema: &Value) -> (Value, bool) {
    match (schema["type"].as_array().map(Vec::as_slice), schema["anyOf"].as_array().map(Vec::as_slice)) {
        (Some([only, null]), _) if null == "null" => {
            let mut schema = schema.clone();
            schema["type"] = only.clone();
            (schema, true)
        }
        (_, Some([only, null])) if null["type"] == "null" => (only.clone(), true),
        _ => (schema.clone(), false),
    }
}

fn text(value: &Value) -> Result<String> {
    value.as_str().map(str::to_owned).context("expected a string")
}

/// The first paragraph on one line, with rustdoc's links as plain text.
fn doc(schema: &Value) -> String {
    let paragraph =
        schema["description"].as_str().unwrap_or_default().split("\n\n").next().unwrap_or_default();
    let mut plain = paragraph.replace('\n', " ");
    while let Some((before, rest)) = plain.split_once("`](")
        && let Some(end) = rest.find("))").map(|end| end + 1).or_else(|| rest.find(')'))
    {
        plain = format!("{before}`]{}", &rest[end + 1..]);
    }
    plain.replace("[`", "`").replace("`]", "`")
}
