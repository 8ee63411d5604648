//! The types of the jobs, which the package exports only by name, and the ready-made kinds.

use std::collections::BTreeSet;
use std::fmt::Write;

use anyhow::Result;

use super::{HEADER, Side, comment, declarations, field_names, groups, request, type_of};
use crate::generate::model::{Kind, Model};

/// The records and enums that a build without jobs has a use for.
pub(super) fn common_names(model: &Model) -> BTreeSet<&str> {
    model.types_used_by(&["Code", "SchemasRequest", "Failure"], model.operations.iter())
}

pub(super) fn types(model: &Model) -> Result<String> {
    let (common, mut out) = (common_names(model), String::new());
    declarations(&mut out, model, |name| !common.contains(name))?;
    writeln!(out, "\n/** @internal */\nexport interface Jobs {{")?;
    for job in &model.jobs {
        let answer = type_of(&job.answer, Side::Answer);
        out.push_str(&comment("  ", &job.doc));
        writeln!(out, "  {}: {{ request: {}; answer: {answer} }};", job.name, job.request)?;
    }
    writeln!(out, "}}")?;
    groups(&mut out, "JOB_GROUPS", model, &model.jobs)?;
    for (constant, record) in [
        ("CREDENTIAL_FIELDS", "Credentials"),
        ("SETTING_FIELDS", "ClientOptions"),
        ("SELECTION_FIELDS", "Selection"),
    ] {
        let fields: Vec<_> = field_names(request(model, record)?).collect();
        writeln!(out, "\n/** @internal */\nexport const {constant} = {fields:?};")?;
    }
    let code = out.lines().filter(|line| !line.trim_start().starts_with("/**"));
    let words: BTreeSet<_> = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric())).collect();
    let imported = common.intersection(&words).copied().collect::<Vec<_>>().join(", ");
    Ok(format!(
        "{HEADER}import type {{ {imported} }} from \"../generated.js\";\n\
         import type {{ Json, JsonObject }} from \"../json.js\";\n{out}"
    ))
}

pub(super) fn kinds(model: &Model) -> Result<String> {
    let mut out = format!("{HEADER}import {{ Resource }} from \"./cluster/resource.js\";\n");
    for Kind { name, group, is_namespaced } in &model.kinds {
        let scope = if *is_namespaced { "namespaced" } else { "cluster-wide" };
        writeln!(
            out,
            "\n/** A handle of the {scope} kind `{name}`. */\nexport class {name} extends Resource {{\n  \
             static override group = {group:?};\n  static override kind = {name:?};\n}}"
        )?;
    }
    Ok(out)
}
