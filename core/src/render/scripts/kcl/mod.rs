//! function-kcl: the step's input and the request become a program's options, and its output a response.

mod errors;
mod input;
mod meta;
mod module;
mod params;
mod remote;
mod source;
mod targets;

use serde::Deserialize;
use serde_json::{Value, json};

use super::interpreter::Listing;
use super::{KCL, Scripts, Stop};
use crate::render::InputError;
use crate::render::protocol::{FunctionRequest, FunctionResponse};
use input::Input;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Outcome {
    /// JSON documents, one after the other.
    Output(String),
    Error(String),
}

/// A project's `folder` takes the place of the input's source.
pub(super) async fn run(
    scripts: &Scripts,
    request: &FunctionRequest,
    folder: Option<Listing>,
) -> Result<FunctionResponse, Stop> {
    let input = Input::read(request, folder.is_some())?;
    let program = source::find(scripts, &input, folder).await?;
    let task = json!({
        "task": "kcl",
        "program": program,
        "options": params::options(&input, request),
        "config": input.config,
        // What the program prints is cleared of the secrets in it.
        "request": request,
    });
    let output = match scripts.execute::<Outcome>(&KCL, task).await? {
        Outcome::Output(output) => output,
        Outcome::Error(report) => return Err(errors::placed(&report, &program).into()),
    };
    let mut response = FunctionResponse::to(request);
    let applied = items(&output).and_then(|items| targets::apply(&input, items, request, &mut response));
    applied.map_err(|message| InputError { message, ..program.place() })?;
    Ok(response)
}

/// Several documents are the items themselves. So is a single one that has no `items`.
fn items(output: &str) -> Result<Vec<Value>, String> {
    let documents: Result<Vec<Value>, _> = serde_json::Deserializer::from_str(output).into_iter().collect();
    let mut items = documents.map_err(|_| "the program's output cannot be read")?;
    let listed = match items.as_mut_slice() {
        [only] => only.get_mut("items").map(Value::take),
        _ => None,
    };
    match listed {
        Some(Value::Array(listed)) => items = listed,
        Some(Value::Null) => items.clear(),
        Some(_) => return Err("`items` must be a list".to_owned()),
        None => {}
    }
    if let Some(position) = items.iter().position(|item| !item.is_object() && !item.is_null()) {
        return Err(format!("`items[{position}]` must be a map"));
    }
    // Programs write `None` or `{}` for a resource that is not wanted.
    items.retain(|item| item.as_object().is_some_and(|fields| !fields.is_empty()));
    Ok(items)
}
