//! What several test modules need.

pub(crate) mod kubectl;
pub(crate) mod random;

use kmanifest::manifest::{Input, LoadOptions, Loaded};
use kmanifest::schema::Schemas;
use kmanifest::{Code, Diagnostic};
use serde_json::Value;

pub(crate) fn load(input: impl Into<Input>) -> Loaded {
    load_with(input, |_| {})
}

pub(crate) fn load_with(input: impl Into<Input>, configure: impl FnOnce(&mut LoadOptions)) -> Loaded {
    let mut options = LoadOptions::default();
    configure(&mut options);
    kmanifest::manifest::load(input, &options, &Schemas::default())
}

/// Those of the release that the tests start, and whose answers were recorded.
pub(crate) fn server_schemas() -> Schemas {
    Schemas::for_version(kmanifest_testkit::tools::KUBERNETES).unwrap()
}

pub(crate) fn config_map(name: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\n")
}

pub(crate) fn names(loaded: &Loaded) -> Vec<String> {
    loaded.manifests().filter_map(|manifest| manifest.id().name).collect()
}

pub(crate) fn codes(loaded: &Loaded) -> Vec<Code> {
    loaded.diagnostics().map(|diagnostic| diagnostic.code).collect()
}

#[track_caller]
pub(crate) fn only_diagnostic(loaded: &Loaded) -> &Diagnostic {
    let all: Vec<_> = loaded.diagnostics().collect();
    assert_eq!(all.len(), 1, "{all:#?}");
    all[0]
}

/// Equality in which `1` and `1.0` are one number.
pub(crate) fn same_by_value(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(a), Value::Number(b)) if !a.is_i64() || !b.is_i64() => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_by_value(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| same_by_value(a, b)))
        }
        _ => left == right,
    }
}

/// Default options with some fields set, as a struct expression would give if they were not non-exhaustive.
macro_rules! options {
    ($type:ident { $($field:ident $(: $value:expr)?),* }) => {{
        let mut options = $type::default();
        $(options.$field = options!(@value $field $($value)?);)*
        options
    }};
    (@value $field:ident) => { $field };
    (@value $field:ident $value:expr) => { $value };
}
pub(crate) use options;
