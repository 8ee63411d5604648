//! The `condition` of a rule: CEL over the messages of the request.

use serde_json::{Map, Value, json};

use crate::cel::condition::ConditionEvaluator;
use crate::diagnostic::Code;
use crate::render::InputError;
use crate::render::builtin::input::Node;
use crate::render::builtin::object::{body, with_doubles};
use crate::render::protocol::{FunctionRequest, Ready, Resource, State};

pub(super) struct Conditions<'a> {
    request: &'a FunctionRequest,
    /// Made for the first condition.
    evaluator: Option<ConditionEvaluator>,
}

impl<'a> Conditions<'a> {
    pub(super) fn new(request: &'a FunctionRequest) -> Self {
        Self { request, evaluator: None }
    }

    pub(super) fn holds(&mut self, condition: &Node) -> Result<bool, InputError> {
        if condition.text().is_empty() {
            return Ok(true);
        }
        let evaluator = self.evaluator.get_or_insert_with(|| {
            ConditionEvaluator::new(vec![
                ("observed", state(&self.request.observed)),
                ("desired", state(&self.request.desired)),
                ("context", with_doubles(self.request.context.clone().unwrap_or_default().into())),
            ])
        });
        evaluator.evaluate(condition.text()).map_err(|why| {
            let fault = condition.fault(format!("the condition cannot be evaluated: {why}"));
            if evaluator.has_met_limit() { InputError { code: Code::LimitExceeded, ..fault } } else { fault }
        })
    }
}

fn state(state: &State) -> Value {
    let resources: Map<_, _> =
        state.resources.iter().map(|(name, it)| (name.clone(), resource(it))).collect();
    json!({"composite": resource(&state.composite), "resources": resources})
}

/// CEL has the names that the protocol's definition gives to fields, and the numbers of its enums.
fn resource(resource: &Resource) -> Value {
    let details = resource.connection_details.iter();
    let details: Map<_, _> =
        details.map(|(key, it)| (key.clone(), String::from_utf8_lossy(&it.0).into())).collect();
    let ready = match resource.ready {
        Ready::Unspecified => 0,
        Ready::True => 1,
        Ready::False => 2,
    };
    json!({"resource": with_doubles(body(resource).clone().into()), "connection_details": details, "ready": ready})
}
