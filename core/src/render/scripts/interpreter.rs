//! The tasks that need files or a language's runtime, and so are done outside the core.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Language, Scripts};
use crate::cluster::{BoxFuture, MaybeSend, MaybeSync};
use crate::diagnostic::{Code, Error, quote};

/// Runs KCL and Python code. The Python package has one, and the form of the tasks is private to the two.
pub trait Interpreter: MaybeSend + MaybeSync {
    /// Takes a task as JSON, and gives its outcome as JSON.
    fn perform(&self, task: String) -> BoxFuture<'_, Result<String, Error>>;
}

/// What is at a path.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Listing {
    pub(super) path: String,
    pub(super) is_folder: bool,
    /// Sorted.
    pub(super) names: Vec<String>,
    /// The text of the folder's `kcl.mod`.
    pub(super) kcl_mod: String,
}

impl Listing {
    pub(super) fn has(&self, name: &str) -> bool {
        self.names.iter().any(|it| it == name)
    }
}

impl Scripts {
    /// The listing's own path is absolute.
    pub(super) async fn list(&self, path: &str) -> Result<Listing, Error> {
        let found: Option<Listing> = decode(self.ask(json!({"task": "list", "path": path})).await?)?;
        found.ok_or_else(|| Error::new(Code::Unreadable, format!("cannot read {}", quote(path))))
    }

    pub(super) async fn execute<T: DeserializeOwned>(
        &self,
        language: &Language,
        task: Value,
    ) -> Result<T, Error> {
        let outcome = self.ask(task).await?;
        let Some(problem) = outcome["lacking"].as_str() else { return decode(outcome) };
        let on = outcome["needs"].as_str().map(|python| format!(" on {python}")).unwrap_or_default();
        let help = format!("run `pip install 'kmanifest[{}]'`{on}", language.extra);
        Err(Error::new(Code::Unsupported, problem.to_owned()).with_help(help))
    }

    async fn ask(&self, task: Value) -> Result<Value, Error> {
        serde_json::from_str(&self.interpreter.perform(task.to_string()).await?).map_err(|_| faulty())
    }
}

fn decode<T: DeserializeOwned>(outcome: Value) -> Result<T, Error> {
    serde_json::from_value(outcome).map_err(|_| faulty())
}

fn faulty() -> Error {
    Error::new(Code::FunctionFailed, "the code gave a response that cannot be read")
}
