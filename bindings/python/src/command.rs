//! function-pythonic and the interpreter of scripts for the command, which calls them on a thread that may block.

use std::sync::Arc;

use kmanifest::cluster::BoxFuture;
use kmanifest::render::Function;
use kmanifest::render::protocol::{FunctionRequest, FunctionResponse};
use kmanifest::{Code, Error};
use kmanifest_cli::PythonicOptions;
use pyo3::prelude::*;

const MODULE: &str = "kmanifest._render.command";

/// A callable from the JSON of a request to that of a response.
struct Pythonic(Py<PyAny>);

pub(crate) fn start_pythonic(options: &PythonicOptions) -> Result<Arc<dyn Function>, Error> {
    let settings = (&options.python_path, options.render_unknowns, options.crossplane_v1);
    let callable = in_python(|py| Ok(py.import(MODULE)?.call_method1("start", settings)?.unbind()))?;
    Ok(Arc::new(Pythonic(callable)))
}

pub(crate) fn perform(task: &str) -> Result<String, Error> {
    in_python(|py| py.import(MODULE)?.call_method1("perform", (task,))?.extract())
}

impl Function for Pythonic {
    fn run<'a>(&'a self, request: &'a FunctionRequest) -> BoxFuture<'a, Result<FunctionResponse, Error>> {
        Box::pin(async move {
            let request = serde_json::to_string(request).unwrap_or_default();
            let response: String = in_python(|py| self.0.bind(py).call1((request,))?.extract())?;
            serde_json::from_str(&response)
                .map_err(|_| Error::new(Code::FunctionFailed, "function-pythonic gave a faulty response"))
        })
    }
}

fn in_python<T>(work: impl FnOnce(Python<'_>) -> PyResult<T>) -> Result<T, Error> {
    Python::attach(|py| work(py).map_err(|raised| error_of(py, &raised)))
}

fn error_of(py: Python<'_>, raised: &PyErr) -> Error {
    let explained: PyResult<(String, Option<String>)> =
        py.import(MODULE).and_then(|it| it.call_method1("explain", (raised.value(py),))?.extract());
    match explained {
        Ok((message, Some(help))) => Error::new(Code::Unsupported, message).with_help(help),
        Ok((message, None)) => Error::new(Code::FunctionFailed, message),
        Err(_) => Error::new(Code::FunctionFailed, "its code cannot be run"),
    }
}
