//! A failed render in the command's terms: its exit status, and the flags that would help.

use std::path::Path;

use kmanifest::render::RenderInputs;
use kmanifest::{Code, Diagnostic, Error};
use serde_json::Value;

use super::Arguments;
use super::functions::PYTHONIC;
use crate::Extensions;

/// Whether the job could not be done, as against inputs that do not render.
pub(super) fn is_obstacle(error: &Error) -> bool {
    matches!(
        error.code(),
        Code::InvalidArgument
            | Code::Unreadable
            | Code::Unsupported
            | Code::Internal
            | Code::Unreachable
            | Code::InvalidCredentials
            | Code::Unauthorized
            | Code::AccessDenied
            | Code::TooManyRequests
            | Code::ServerError
            | Code::Timeout
    )
}

pub(super) fn explained(
    error: Error,
    arguments: &Arguments,
    inputs: &RenderInputs,
    extensions: &Extensions,
) -> Error {
    let finding = error.diagnostic();
    let help = match error.code() {
        Code::UnknownFunction if finding.message.contains(&format!("`{PYTHONIC}` is not built in")) => {
            let in_process = match extensions.pythonic {
                Some(_) => "pass `--allow-python`",
                None => "install `kmanifest[pythonic]` with pip and pass `--allow-python` to its command",
            };
            Some(format!(
                "it runs the Composition's Python code: {in_process}, or start it and pass `--function {PYTHONIC}=HOST:PORT`"
            ))
        }
        Code::UnknownFunction if finding.message.ends_with("is not built in") => {
            let flags = "the flags are `--function NAME=HOST:PORT` and `--allow-development`";
            finding.help.as_ref().map(|help| format!("{help}; {flags}"))
        }
        _ if arguments.inputs.templates.is_empty() => templates_hint(finding, inputs),
        _ => None,
    };
    help.into_iter().fold(error, Error::with_help)
}

/// A Composition does not get to say which files of this machine are read.
fn templates_hint(finding: &Diagnostic, inputs: &RenderInputs) -> Option<String> {
    let composition = inputs.compositions.iter().filter(|it| it.id().file == finding.file);
    let at_fault = finding.path.as_ref()?.to_string();
    let steps = composition
        .filter_map(|it| it.object()["spec"]["pipeline"].as_array())
        .flat_map(|it| it.iter().enumerate());
    let input = |step: &Value| {
        let input = Some(&step["input"]).filter(|input| input["source"] == "FileSystem")?;
        input["fileSystem"]["dirPath"].as_str().map(str::to_owned)
    };
    let wanted = steps
        .filter(|(position, _)| at_fault.starts_with(&format!("spec.pipeline[{position}].input")))
        .find_map(|(_, step)| input(step))?;
    let beside = Path::new(finding.file.as_deref()?).with_file_name(wanted.trim_matches('/'));
    let folder = if beside.is_dir() { beside.display().to_string() } else { "DIR".to_owned() };
    Some(format!("name the folder with the templates: `--templates {wanted}={folder}`"))
}
