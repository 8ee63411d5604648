//! function-auto-ready: marks a desired resource as ready when the observed one is.

mod health_checks;
mod kinds;

use super::Surroundings;
use super::input::{Fields, Input, Shape};
use super::object::{body, condition, set_ttl};
use crate::render::InputError;
use crate::render::protocol::{FunctionRequest, FunctionResponse, Ready};

/// The release that first knows Kubernetes' own kinds. Earlier ones do not read their input.
const KNOWS_KINDS: (u32, u32) = (0, 6);

const INPUT: Fields = &[
    ("ttl", Shape::Text),
    (health_checks::INLINE, Shape::Map(&Shape::Text)),
    (health_checks::FROM_CONTEXT, Shape::Text),
];

pub(super) fn run(
    request: &FunctionRequest,
    response: &mut FunctionResponse,
    around: Surroundings,
) -> Result<(), InputError> {
    let knows_kinds = around.version.is_none_or(|version| version >= KNOWS_KINDS);
    if knows_kinds {
        let input = Input::read(request.input.as_ref(), INPUT)?;
        set_ttl(response, &input.root().get("ttl"))?;
        health_checks::apply(&input.root(), request, response)?;
    }
    for (name, desired) in &mut response.desired.resources {
        let Some(observed) = request.observed.resources.get(name).map(body) else { continue };
        let is_ready = (knows_kinds && kinds::is_healthy(observed)) || condition(observed, "Ready") == "True";
        if desired.ready == Ready::Unspecified && is_ready {
            desired.ready = Ready::True;
        }
    }
    Ok(())
}
