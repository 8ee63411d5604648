//! The ready-made classes of resource handles.

use std::fmt::Write;

use anyhow::Result;

use super::HEADER;
use crate::generate::model::{Kind, Model};

pub(super) fn module(model: &Model, package: &str, base: &str) -> Result<String> {
    let mut out = format!(
        "{HEADER}\"\"\"A subclass of `{base}` for each built-in kind, and for OpenShift's Route and Project.\"\"\"\n\n\
         from .{package}.resource import {base} as _Base\n"
    );
    for Kind { name, group, is_namespaced } in &model.kinds {
        let scope = if *is_namespaced { "namespaced" } else { "cluster-scoped" };
        writeln!(
            out,
            "\n\nclass {name}(_Base):\n    \"\"\"A handle of the {scope} kind `{name}`.\"\"\"\n\n    group = \"{group}\""
        )?;
    }
    Ok(out)
}
