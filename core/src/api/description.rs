//! Collects the JSON Schemas of the operations.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

use super::operations::schemas;
use super::{Context, Failure};

pub(super) struct Description {
    operations: Vec<Value>,
    jobs: Vec<Value>,
    requests: SchemaGenerator,
    answers: SchemaGenerator,
}

impl Default for Description {
    fn default() -> Self {
        let settings = SchemaSettings::draft2020_12;
        Self {
            operations: Vec::new(),
            jobs: Vec::new(),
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
        let (request, answer) = self.add_exchange::<R, A>();
        self.operations.push(json!({"name": name, "doc": doc.trim(), "feature": features.first(), "request": request, "answer": answer}));
    }

    #[cfg(feature = "cluster")]
    pub(super) fn add_job<R: JsonSchema, A: JsonSchema>(&mut self, name: &str, doc: &str, is_stream: bool) {
        let (request, answer) = self.add_exchange::<R, A>();
        self.jobs.push(json!({"name": name, "doc": doc.trim(), "stream": is_stream, "request": request, "answer": answer}));
    }

    /// Also for what crosses the border outside any operation.
    pub(super) fn add_exchange<R: JsonSchema, A: JsonSchema>(&mut self) -> (Schema, Schema) {
        (self.requests.subschema_for::<R>(), self.answers.subschema_for::<A>())
    }

    pub(super) fn finish(mut self) -> Value {
        self.add_exchange::<schemas::SchemasRequest, Failure>();
        json!({"operations": self.operations, "jobs": self.jobs, "requests": self.requests.definitions(), "answers": self.answers.definitions()})
    }
}
