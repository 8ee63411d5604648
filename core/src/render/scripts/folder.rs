//! A function that a project embeds as a folder. Its files tell its language.

use super::python::{self, Layout};
use super::{KCL, Language, PYTHON, Scripts, Stop, kcl};
use crate::diagnostic::{Code, Error, quote};
use crate::render::protocol::{FunctionRequest, FunctionResponse};

pub(super) async fn run(
    scripts: &Scripts,
    request: &FunctionRequest,
    folder: &str,
) -> Result<FunctionResponse, Stop> {
    let listing = scripts.list(folder).await?;
    let check = |is_allowed: bool, language: &Language| {
        let message = format!("the code in {} is not allowed to run", quote(folder));
        let refusal = Error::new(Code::UnknownFunction, message).with_help(language.how_to_allow());
        if is_allowed { Ok(()) } else { Err(refusal) }
    };
    if listing.has("kcl.mod") || listing.has("main.k") {
        check(scripts.options.allow_kcl, &KCL)?;
        return kcl::run(scripts, request, Some(listing)).await;
    }
    let layout = if listing.has("main.py") {
        Layout::Script
    } else if listing.has("function") {
        Layout::Runner
    } else {
        let message = format!("{} holds no KCL or Python function", quote(folder));
        let help = "expected a folder with `main.k`, `kcl.mod`, `main.py` or `function/fn.py`";
        return Err(Error::new(Code::InvalidArgument, message).with_help(help).into());
    };
    check(scripts.options.allow_python, &PYTHON)?;
    python::run_folder(scripts, request, &listing.path, layout).await
}
