//! Collects the JSON Schemas of the operations.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

use super::operations::schemas;
use super::{Context, Failure};

pub(super) struct Description {
    operations: Vec<Value>,
    requests: SchemaGenerator,
    answers: SchemaGenerator,
}

impl Default for Description {
    fn default() -> Self {
        let settings = SchemaSettings::draft2020_12;
        Self {
            operations: Vec::new(),
            requests: settings().for_deserialize().into(),
            answers: settings().for_serialize().into(),
        }
    }
}

impl Description {
    pub(super) fn add<R: JsonSchema, A: JsonSchema>(
        &mut self,
        name: &str,
        doc: &str,
        features: &[&str],
        _: fn(R, &Context) -> Result<A, Failure>,
    ) {
        let (request, answer) = (self.requests.subschema_for::<R>(), self.answers.subschema_for::<A>());
        self.operations.push(json!({"name": name, "doc": doc.trim(), "feature": features.first(), "request": request, "answer": answer}));
    }

    pub(super) fn finish(mut self) -> Value {
        self.requests.subschema_for::<schemas::SchemasRequest>();
        self.answers.subschema_for::<Failure>();
        json!({"operations": self.operations, "requests": self.requests.definitions(), "answers": self.answers.definitions()})
    }
}
