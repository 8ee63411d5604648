//! Whether resources have the conditions that a matcher asks for.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use crate::object::{Read, group};
use crate::render::InputError;
use crate::render::builtin::budget::{Budget, Regex, STEP, beyond};
use crate::render::builtin::input::Node;
use crate::render::builtin::object::{Object, body, field};
use crate::render::protocol::FunctionRequest;

const EXTRA_RESOURCES: &str = "apiextensions.crossplane.io/extra-resources";
const COMPOSITE_KEY: &str = "function-status-transformer.reserved-keys.composite-resource";
/// A search takes memory for every group in every state.
const MOST_GROUPS: usize = 100;

/// What the groups of regular expressions have captured, by their names.
pub(super) type Groups = Map<String, Value>;

/// Resources by the keys that a matcher's names are tried on.
type Keyed<'a> = BTreeMap<String, &'a Object>;

/// The observed resources, and those that function-extra-resources has left in the context if `matcher` wants them.
pub(super) fn candidates<'a>(
    matcher: &Node,
    request: &'a FunctionRequest,
    budget: &mut Budget,
) -> Result<Keyed<'a>, InputError> {
    let mut all: Keyed = request.observed.resources.iter().map(|(key, it)| (key.clone(), body(it))).collect();
    let wish = matcher.get("includeExtraResources");
    if let Some(extra) =
        request.context.as_ref().and_then(|it| it.get(EXTRA_RESOURCES)).filter(|_| wish.is_true())
    {
        let misshapen = || {
            wish.fault(format!("expected the context's `{EXTRA_RESOURCES}` to map names to lists of objects"))
        };
        for (into, objects) in extra.as_object().ok_or_else(misshapen)? {
            for it in objects.as_array().ok_or_else(misshapen)? {
                let key =
                    ["extra-resource", into, group(it.api_version()), it.kind(), it.namespace(), it.name()];
                all.insert(key.join("."), it.as_object().ok_or_else(misshapen)?);
            }
        }
    }
    budget.spend(STEP * (all.len() + 1), matcher)?;
    Ok(all)
}

/// `None` if it does not match.
pub(super) fn run<'a>(
    matcher: &Node,
    candidates: &Keyed<'a>,
    request: &'a FunctionRequest,
    budget: &mut Budget,
) -> Result<Option<Groups>, InputError> {
    let mut resources = BTreeMap::new();
    for name in matcher.get("resources").items().map(|it| it.get("name")) {
        let regex = budget.regex(name.text(), &name)?;
        for (key, object) in candidates {
            if regex.on(key, budget, &name)?.is_match(key) {
                resources.insert(key.as_str(), *object);
            }
        }
    }
    if matcher.get("includeCompositeAsResource").is_true() {
        resources.insert(COMPOSITE_KEY, body(&request.observed.composite));
    }
    let mut wanted: Vec<_> = matcher.get("conditions").items().map(|at| Wanted { at, regex: None }).collect();
    if resources.is_empty() || wanted.is_empty() {
        return Ok(None);
    }
    let (any_resource, any_condition) = match matcher.get("type").text() {
        "AnyResourceMatchesAnyCondition" => (true, true),
        "AnyResourceMatchesAllConditions" => (true, false),
        "AllResourcesMatchAnyCondition" => (false, true),
        _ => (false, false),
    };
    let mut groups = Groups::new();
    for object in resources.values() {
        let mut count = 0;
        for condition in &mut wanted {
            let is_met = condition.is_met(object, &mut groups, budget)?;
            count += usize::from(is_met);
            // Where all resources must match any condition, every condition gets to capture.
            let is_settled = if is_met { any_resource && any_condition } else { !any_condition };
            if is_settled {
                break;
            }
        }
        let fits = if any_condition { count > 0 } else { count == wanted.len() };
        if fits == any_resource {
            return Ok(fits.then_some(groups));
        }
    }
    Ok((!any_resource).then_some(groups))
}

struct Wanted<'a> {
    at: Node<'a>,
    /// Of its message, once that has been needed.
    regex: Option<Regex>,
}

impl Wanted<'_> {
    fn is_met(
        &mut self,
        object: &Object,
        groups: &mut Groups,
        budget: &mut Budget,
    ) -> Result<bool, InputError> {
        let conditions = field(object, "status.conditions").items();
        budget.spend(STEP + conditions.len(), &self.at)?;
        let name = self.at.get("type").text();
        let found = conditions.iter().find(|it| it["type"].text() == name);
        let has = |key: &str, absent: &str| {
            self.at.value[key].as_str().is_none_or(|it| it == found.map_or(absent, |found| found[key].text()))
        };
        if !(has("status", "Unknown") && has("reason", "")) {
            return Ok(false);
        }
        let (source, message) = (self.at.get("message"), found.map_or("", |it| it["message"].text()));
        if !source.is_set() {
            return Ok(true);
        }
        let regex = match self.regex.take() {
            Some(regex) => regex,
            None => budget.regex(source.text(), &source)?.with_groups(),
        };
        let regex = self.regex.insert(regex).on(message, budget, &source)?;
        if regex.captures_len() > MOST_GROUPS + 1 {
            let message = format!("the regular expression has more than the limit of {MOST_GROUPS} groups");
            return Err(beyond(&source, message));
        }
        let Some(captures) = regex.captures(message) else { return Ok(false) };
        for (name, captured) in regex.capture_names().zip(captures.iter()).skip(1) {
            groups.insert(name.unwrap_or_default().to_owned(), captured.map_or("", |it| it.as_str()).into());
        }
        Ok(true)
    }
}
