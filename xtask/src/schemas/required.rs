//! Lists the required fields of the bundled structs. `core/src/schema/required.rs` describes the format.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::Value;

use super::bundle::{Bundle, version_list};
use super::discovery::items;
use super::openapi;
use super::sources::Sources;

pub(super) fn table(sources: &Sources, bundle: &Bundle) -> Result<String> {
    let structs: BTreeSet<&str> =
        bundle.0.values().flat_map(|part| part.0.keys()).map(|(name, _)| name.as_str()).collect();
    let mut lines = BTreeMap::<_, Vec<_>>::new();
    for version in bundle.versions() {
        for (full_name, schema) in sources.definitions(version)?.as_object().into_iter().flatten() {
            let name = openapi::short_name(full_name);
            let mut fields: Vec<_> = items(&schema["required"]).filter_map(Value::as_str).collect();
            fields.sort_unstable();
            if !fields.is_empty() && structs.contains(name.as_str()) {
                lines.entry(format!("{name}\t{}", fields.join(","))).or_default().push(version);
            }
        }
    }
    let all = bundle.versions();
    let lines = lines.iter().map(|(start, versions)| format!("{start}\t{}\n", version_list(versions, &all)));
    Ok(bundle.header() + &lines.collect::<String>())
}
