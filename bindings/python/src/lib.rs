//! `kmanifest._native`: converts values and errors between Python and the core's table of operations.

mod command;
mod from_python;
mod jobs;
mod serve;
mod to_python;
mod waking;

use std::ffi::OsString;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::LazyLock;

use kmanifest::api::{self, Context, Failure};
use kmanifest::diagnostic::ColumnUnit;
use kmanifest::schema::Schemas;
use kmanifest::{Code, Error};
use kmanifest_cli::Extensions;
use kmanifest_host::NativeFiles;
use pyo3::prelude::*;

use from_python::from_python;
use to_python::to_python;

static DEFAULT_SCHEMAS: LazyLock<Schemas> = LazyLock::new(Schemas::default);

/// Schemas that are ready for use, from any number of threads.
#[pyclass(frozen, module = "kmanifest._native")]
struct PreparedSchemas(Schemas);

/// Runs one operation of the table.
#[pyfunction]
#[pyo3(signature = (operation, request, schemas=None))]
fn call<'py>(
    operation: &str,
    request: &Bound<'py, PyAny>,
    schemas: Option<&Bound<'py, PreparedSchemas>>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = request.py();
    guarded(py, || {
        let (request, schemas) = (from_python(request)?, schemas.map(|handle| &handle.get().0));
        let answer = py.detach(|| api::call(operation, request, &context(schemas)))?;
        Ok(to_python(py, &answer)?)
    })
}

/// Reads CRDs and picks a Kubernetes version.
#[pyfunction]
fn prepare_schemas(request: &Bound<'_, PyAny>) -> PyResult<PreparedSchemas> {
    let py = request.py();
    guarded(py, || {
        let request = from_python(request)?;
        Ok(PreparedSchemas(py.detach(|| api::prepare_schemas(request, &context(None)))?))
    })
}

/// Gives a copy that is made of plain dicts, lists and scalars, as a request would hold it.
#[pyfunction]
fn plain<'py>(value: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    guarded(value.py(), || Ok(to_python(value.py(), &from_python(value)?)?))
}

/// Runs the `kmanifest` command, and gives its exit status.
#[pyfunction]
fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> PyResult<u8> {
    guarded(py, || {
        let extensions =
            Extensions::default().with_pythonic(command::start_pythonic).with_interpreter(command::perform);
        let status = py.detach(|| kmanifest_cli::run_with(arguments, extensions));
        // Python's exit does not flush Rust's buffer. With the pipe closed there is nobody to tell.
        let _ = io::stdout().flush();
        Ok(status)
    })
}

fn context(schemas: Option<&Schemas>) -> Context<'_> {
    let schemas = schemas.unwrap_or_else(|| &DEFAULT_SCHEMAS);
    Context { schemas, files: Some(&NativeFiles), columns: ColumnUnit::Characters }
}

/// Why a call ended early.
enum Stop {
    Failed(Failure),
    /// Python code that we ran, such as a mapping's `items`, raised this.
    Raised(PyErr),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl From<PyErr> for Stop {
    fn from(error: PyErr) -> Self {
        Self::Raised(error)
    }
}

/// Turns failures and panics into the package's exceptions.
fn guarded<T>(py: Python<'_>, work: impl FnOnce() -> Result<T, Stop>) -> PyResult<T> {
    let failure = match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(Stop::Raised(error))) => return Err(error),
        Ok(Err(Stop::Failed(failure))) => failure,
        Err(_) => Error::new(Code::Internal, "kmanifest hit a bug").with_help("please report it").into(),
    };
    let exception =
        py.import("kmanifest._errors")?.call_method1("from_failure", (to_python(py, &failure)?,))?;
    Err(PyErr::from_value(exception))
}

#[pymodule(gil_used = true)]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    // A panic's own message may quote a secret. The hook is this library's alone: it links its own `std`.
    panic::set_hook(Box::new(|info| {
        if let Some(location) = info.location() {
            let _ = writeln!(io::stderr(), "kmanifest: internal error at {location}");
        }
    }));
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<PreparedSchemas>()?;
    module.add_class::<jobs::Connection>()?;
    module.add_class::<jobs::Job>()?;
    module.add_class::<serve::Server>()?;
    module.add_class::<waking::Bell>()?;
    module.add_function(wrap_pyfunction!(call, module)?)?;
    module.add_function(wrap_pyfunction!(plain, module)?)?;
    module.add_function(wrap_pyfunction!(prepare_schemas, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)
}
