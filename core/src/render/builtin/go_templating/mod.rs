//! function-go-templating: runs a Go template on the request, and reads what it writes as manifests.

mod documents;
mod input;
mod meta;
mod source;

use serde_json::{Map, Value};

use super::Surroundings;
use crate::diagnostic::Code;
use crate::gostd::duration;
use crate::path::Path;
use crate::render::InputError;
use crate::render::go::template::{self, Settings};
use crate::render::protocol::{FunctionRequest, FunctionResponse};
use input::Input;
use source::Source;

const TTL: &str = "gotemplating.fn.crossplane.io/ttl";
const EXTRA_RESOURCES: &str = "apiextensions.crossplane.io/extra-resources";

pub(super) fn run(
    request: &FunctionRequest,
    response: &mut FunctionResponse,
    around: Surroundings,
) -> Result<(), InputError> {
    let input = Input::read(request.input.as_ref())?;
    set_ttl(request, &input, response)?;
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

fn set_ttl(
    request: &FunctionRequest,
    input: &Input,
    response: &mut FunctionResponse,
) -> Result<(), InputError> {
    let composite = request.observed.composite.resource.as_ref();
    let annotated = composite.and_then(|xr| xr.get("metadata")?.get("annotations")?.get(TTL)?.as_str());
    let invalid = || InputError::new(Path::of_keys(&["ttl"]), "expected a duration such as `5m`");
    let own = input.text(&["ttl"]).map(|text| duration::parse(text).ok_or_else(invalid)).transpose()?;
    if let Some(nanos) = annotated.and_then(duration::parse).or(own) {
        response.meta.ttl = Some(format!("{}s", nanos as f64 / 1e9));
    }
    Ok(())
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
