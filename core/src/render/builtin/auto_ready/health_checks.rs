//! Readiness by CEL expressions, as with the function's feature gate `CELHealthcheckCustomizations`.

use crate::cel::condition::ConditionEvaluator;
use crate::diagnostic::{Code, quote};
use crate::render::InputError;
use crate::render::builtin::fieldpath::FieldPath;
use crate::render::builtin::input::Node;
use crate::render::builtin::object::{Object, body, text, with_doubles};
use crate::render::builtin::report;
use crate::render::protocol::{FunctionRequest, FunctionResponse, Ready, ResultSeverity};

pub(super) const INLINE: &str = "celHealthCheckCustomization";
pub(super) const FROM_CONTEXT: &str = "celHealthCheckCustomizationFrom";

/// An expression that fails gives a warning, and leaves its resource to the usual checks.
pub(super) fn apply(
    input: &Node,
    request: &FunctionRequest,
    response: &mut FunctionResponse,
) -> Result<(), InputError> {
    let reference = input.get(FROM_CONTEXT);
    let of_context = request.context.as_ref().filter(|_| reference.is_set());
    let of_context = of_context.and_then(|context| FieldPath::at(&reference).ok()?.get(context).ok()?);
    let mut evaluator = ConditionEvaluator::new(Vec::new());
    let mut warnings = Vec::new();
    for (name, desired) in &mut response.desired.resources {
        let Some(observed) = request.observed.resources.get(name).map(body) else { continue };
        let key = key_of(observed);
        let inline = input.get(INLINE).get(&key);
        let (expression, place) = match inline.value.as_str() {
            Some(expression) => (Some(expression), &inline),
            None => (of_context.and_then(|checks| checks[&key].as_str()), &reference),
        };
        let Some(expression) = expression.filter(|_| desired.ready == Ready::Unspecified) else { continue };
        evaluator.set_variables(vec![("object", with_doubles(observed.clone().into()))]);
        match evaluator.evaluate(expression) {
            Ok(is_ready) => desired.ready = if is_ready { Ready::True } else { Ready::False },
            Err(why) => {
                let fault =
                    place.fault(format!("the health check of {} cannot be evaluated: {why}", quote(name)));
                if evaluator.has_met_limit() {
                    return Err(InputError { code: Code::LimitExceeded, ..fault });
                }
                warnings.push(fault);
            }
        }
    }
    warnings.into_iter().for_each(|fault| report(response, ResultSeverity::Warning, fault));
    Ok(())
}

/// `GROUP_VERSION_KIND`, where the core group is empty.
fn key_of(object: &Object) -> String {
    let api_version = text(object, "apiVersion");
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    format!("{group}_{version}_{}", text(object, "kind"))
}
