//! The client's method for each job.

use anyhow::{Result, bail};

use super::surface::{self, public_name};
use super::{IMPORTS, encoding, fields_of, signature, type_name};
use crate::generate::model::{Model, Operation, Type};

pub(super) fn methods(model: &Model) -> Result<String> {
    let methods: String = surface::jobs(model).iter().map(|job| method(model, job)).collect::<Result<_>>()?;
    Ok(format!(
        "{IMPORTS}\nuse crate::client::Client;\nuse crate::client::streams::{{LogLines, Watch}};
        use crate::values::Found;\n\n#[uniffi::export]\nimpl Client {{{methods}}}\n"
    ))
}

fn method(model: &Model, job: &Operation) -> Result<String> {
    let (answer, runner, finish) = match (&job.answer, job.is_stream) {
        (Type::Record(name), false) if name == "Found" => {
            ("Option<Json>".into(), "run", ".map(Found::object)")
        }
        (answer, false) => (type_name(answer), "run", ""),
        (Type::Record(name), true) if name == "WatchEvent" => ("Watch".into(), "stream", ".map(Watch)"),
        (Type::String, true) => ("LogLines".into(), "stream", ".map(LogLines)"),
        (item, true) => bail!("bindings/uniffi/src/client/streams.rs has no stream of {item:?}"),
    };
    let fields = fields_of(model, &job.request)?;
    Ok(format!(
        "{} -> Result<{answer}, KmanifestError> {{ self.{runner}({:?}, || {}){finish} }}\n",
        signature(public_name(&job.name), &job.doc, fields, "method", "&self,"),
        job.name,
        encoding(fields, "")
    ))
}
