//! function-go-templating: runs a Go template on the request, and reads what it writes as manifests.

mod documents;
mod input;
mod meta;
mod source;

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::Surroundings;
use super::input::without_unknown_fields;
use crate::diagnostic::Code;
use crate::gostd::duration;
use crate::path::Path;
use crate::render::InputError;
use crate::render::go::template::{self, Settings};
use crate::render::protocol::{FunctionRequest, FunctionResponse};
use input::Input;
use source::Source;

const FIRST_STRICT_RELEASE: (u32, u32) = (0, 5);
const TTL: &str = "gotemplating.fn.crossplane.io/ttl";
const EXTRA_RESOURCES: &str = "apiextensions.crossplane.io/extra-resources";

pub(super) fn run(
    request: &FunctionRequest,
    response: &mut FunctionResponse,
    around: Surroundings,
) -> Result<(), InputError> {
    let is_lenient = around.version.is_some_and(|version| version < FIRST_STRICT_RELEASE);
    let known = is_lenient
        .then(|| without_unknown_fields(request.input.as_ref(), input::FIELDS, &mut response.remarks));
    let input = Input::read(known.as_ref().or(request.input.as_ref()))?;
    set_ttl(request, &input, response);
    let source = Source::of(&input, request, around.files)?;
    let settings = Settings {
        delimiters: input.delimiters(),
        missing_key: input.missing_key()?,
        now: around.now,
        seed: around.seed,
    };
    let data = data(request);
    let output = template::execute(&source.text, &data, &settings).map_err(|failure| InputError {
        code: if failure.is_limit { Code::LimitExceeded } else { Code::FatalResult },
        help: failure.help,
        ..source.fault(failure.at, failure.message)
    })?;
    // A fault leaves the response as it was.
    let mut changed = response.clone();
    documents::apply(&output, &source, request, &mut changed)?;
    changed.desired.composite.resource.get_or_insert_default();
    store_received(&data, &mut changed);
    *response = changed;
    Ok(())
}

/// The calls of undefined templates in an inline source, which fail only once a render reaches them.
pub(in crate::render) fn latent_template_faults(given: &Value) -> Vec<InputError> {
    let known = without_unknown_fields(given.as_object(), input::FIELDS, &mut Vec::new());
    let Ok(input) = Input::read(Some(&known)) else { return Vec::new() };
    let Ok(source) = Source::of(&input, &FunctionRequest::default(), &BTreeMap::new()) else {
        return Vec::new();
    };
    let calls = template::undefined_calls(&source.text, input.delimiters());
    calls.into_iter().map(|call| source.fault(call.at, call.message)).collect()
}

/// The request as templates see it.
fn data(request: &FunctionRequest) -> Value {
    let mut data = serde_json::to_value(request).unwrap_or_default();
    // Crossplane sends a desired state to the first step too, so `index .desired` works there.
    if let Some(fields) = data.as_object_mut() {
        fields.entry("desired").or_insert_with(|| Map::new().into());
    }
    if let (Some(required), Some(fields)) = (data.get("requiredResources").cloned(), data.as_object_mut()) {
        fields.entry("extraResources").or_insert(required);
    }
    data
}

fn set_ttl(request: &FunctionRequest, input: &Input, response: &mut FunctionResponse) {
    let composite = request.observed.composite.resource.as_ref();
    let annotated = composite.and_then(|xr| xr.get("metadata")?.get("annotations")?.get(TTL)?.as_str());
    let own = input.text(&["ttl"]).map(duration::parse);
    if own == Some(None) {
        let remark =
            InputError::new(Path::of_keys(&["ttl"]), "this is not a duration such as `5m`, so it is ignored");
        response.remarks.push(InputError { code: Code::InvalidValue, ..remark });
    }
    // Upstream takes an annotation that it cannot read for zero.
    if let Some(nanos) = annotated.map(|it| duration::parse(it).unwrap_or_default()).or(own.flatten()) {
        response.meta.ttl = Some(format!("{}s", nanos as f64 / 1e9));
    }
}

/// Passes the resources that the step asked for on to later steps.
fn store_received(data: &Value, response: &mut FunctionResponse) {
    for received in
        ["extraResources", "requiredResources"].iter().filter_map(|field| data.get(field)?.as_object())
    {
        let stored = response.context.get_or_insert_default().entry(EXTRA_RESOURCES).or_insert(Value::Null);
        match stored {
            Value::Object(stored) => stored.extend(received.clone()),
            _ => *stored = received.clone().into(),
        }
    }
}
