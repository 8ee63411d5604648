//! function-python, and a project's Python functions.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{PYTHON, Scripts, Stop, typed};
use crate::path::Path;
use crate::render::InputError;
use crate::render::protocol::{FunctionRequest, FunctionResponse};

/// The file name under which an inline script is compiled.
const INLINE: &str = "<script>";
/// A script must define exactly one of them.
const ENTRIES: [&str; 2] = ["compose", "operate"];

pub(super) enum Layout {
    /// `main.py`, which is written as an inline script is.
    Script,
    /// `function/fn.py`, with the SDK's `FunctionRunner`.
    Runner,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Outcome {
    Response(Box<FunctionResponse>),
    /// How many of the entries it defines, which is not one.
    Entries(usize),
    /// With the file and the line of each frame, the innermost last.
    Raised {
        message: String,
        frames: Vec<(String, usize)>,
    },
}

pub(super) async fn run_inline(
    scripts: &Scripts,
    request: &FunctionRequest,
) -> Result<FunctionResponse, Stop> {
    let script: String = typed(&json!(request.input), &["script"])?;
    let path = Path::of_keys(&["script"]);
    if script.is_empty() {
        return Err(InputError::new(path, "the input needs a `script`").into());
    }
    let code = json!({"script": script, "file": INLINE, "entries": ENTRIES});
    run(scripts, request, code, InputError::new(path, ""), INLINE).await
}

pub(super) async fn run_folder(
    scripts: &Scripts,
    request: &FunctionRequest,
    folder: &str,
    layout: Layout,
) -> Result<FunctionResponse, Stop> {
    let (code, file) = match layout {
        Layout::Script => (json!({"folder": folder, "module": "main", "entries": ENTRIES}), "main.py"),
        Layout::Runner => {
            (json!({"folder": folder, "module": "function.fn", "runner": "FunctionRunner"}), "function/fn.py")
        }
    };
    let place = InputError { file: Some(format!("{folder}/{file}")), ..InputError::new(Path::root(), "") };
    run(scripts, request, code, place, folder).await
}

/// `place` is that of the code as a whole. The names of the user's own files start with `own`.
async fn run(
    scripts: &Scripts,
    request: &FunctionRequest,
    code: Value,
    mut place: InputError,
    own: &str,
) -> Result<FunctionResponse, Stop> {
    let (response, now) = (FunctionResponse::to(request), scripts.now.map(|now| now.as_secs_f64()));
    let task = json!({"task": "python", "code": code, "request": request, "response": response, "now": now});
    place.message = match scripts.execute::<Outcome>(&PYTHON, task).await? {
        Outcome::Response(response) => return Ok(*response),
        Outcome::Entries(0) => "the script must define a function `compose` or `operate`".to_owned(),
        Outcome::Entries(_) => "the script must define only one of `compose` and `operate`".to_owned(),
        Outcome::Raised { message, frames } => {
            if let Some((file, line)) = frames.into_iter().rfind(|(file, _)| file.starts_with(own)) {
                (place.file, place.line) = ((file != INLINE).then_some(file), Some(line));
            }
            message
        }
    };
    Err(place.into())
}
