//! The table of operations as records and enums, which is all that the emitters need of JSON Schema.

use anyhow::{Context, Result, bail};
use serde_json::Value;

#[derive(Debug)]
pub(crate) struct Model {
    pub(crate) operations: Vec<Operation>,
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

impl Model {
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
        let operations = description["operations"].as_array().into_iter().flatten();
        let operations = operations.map(|operation| reader.operation(operation)).collect::<Result<_>>()?;
        Ok(Self { operations, requests: records("requests")?, answers: records("answers")?, enums })
    }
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
