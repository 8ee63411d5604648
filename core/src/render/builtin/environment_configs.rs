//! function-environment-configs: asks for EnvironmentConfigs, and merges their data into the environment.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use serde_json::Value;

use super::Surroundings;
use super::budget::Budget;
use super::fieldpath::FieldPath;
use super::input::Shape::{self, Any, Count, List, Text};
use super::input::{Fields, Input, Node};
use super::merge::force_merge;
use super::object::{Object, body, environment, field, set_environment, text, typed};
use crate::diagnostic::{quote, type_name};
use crate::object::Read;
use crate::render::InputError;
use crate::render::protocol::{FunctionRequest, FunctionResponse, MatchLabels, ResourceSelector};

// `ttl` says how long Crossplane may keep the response, which a render has no use for.
const INPUT: Fields = &[("spec", Shape::Fields(SPEC)), ("ttl", Text)];
const SPEC: Fields = &[
    ("defaultData", Shape::Map(&Any)),
    ("environmentConfigs", List(&Shape::Fields(SOURCE))),
    // `resolve` comes from Crossplane's own policy, and has no effect.
    ("policy", Shape::Fields(&[("resolution", Text), ("resolve", Text)])),
];
const SOURCE: Fields = &[
    ("type", Text),
    ("ref", Shape::Fields(&[("name", Text)])),
    ("selector", Shape::Fields(SELECTOR)),
    ("toFieldPath", Text),
];
const SELECTOR: Fields = &[
    ("mode", Text),
    ("minMatch", Count),
    ("maxMatch", Count),
    ("sortByFieldPath", Text),
    ("matchLabels", List(&Shape::Fields(LABEL))),
];
const LABEL: Fields = &[
    ("type", Text),
    ("key", Text),
    ("value", Text),
    ("valueFromFieldPath", Text),
    ("fromFieldPathPolicy", Text),
];

pub(super) fn run(
    request: &FunctionRequest,
    response: &mut FunctionResponse,
    _: Surroundings,
) -> Result<(), InputError> {
    let input = Input::read(request.input.as_ref(), INPUT)?;
    let spec = input.root().get("spec");
    let listed = spec.get("environmentConfigs");
    let sources = || (0..).map(|index: usize| format!("environment-config-{index}")).zip(listed.items());
    let required = |environment: &Object| {
        let mut required = BTreeMap::new();
        for (name, source) in sources() {
            let selector = selector(&source, body(&request.observed.composite), environment)?;
            required.extend(selector.map(|it| (name, it)));
        }
        Ok::<_, InputError>(required)
    };
    let mut held = environment(request);
    response.requirements.resources = required(&held)?;
    if !listed.is_set() || request.required_resources.is_empty() {
        return Ok(());
    }

    let is_optional = spec.get("policy").get("resolution").text() == "Optional";
    let (mut budget, mut loaded) = (Budget::default(), Object::new());
    for (name, source) in sources() {
        let Some(found) = request.required_resources.get(&name) else { continue };
        for config in chosen(&source, found.items.iter().map(body).collect(), is_optional)? {
            force_merge(&mut loaded, data(config, &source, &mut budget)?);
        }
    }
    force_merge(&mut held, loaded);
    let mut merged = spec.get("defaultData").value.as_object().cloned().unwrap_or_default();
    force_merge(&mut merged, held);
    // What one entry loaded may be what another selects by.
    response.requirements.resources = required(&merged)?;
    set_environment(response, typed(merged));
    Ok(())
}

fn is_reference(source: &Node) -> Result<bool, InputError> {
    source.get("type").choice("Reference", &[("Reference", true), ("Selector", false)])
}

/// `None` if no label is left to select by.
fn selector(
    source: &Node,
    composite: &Object,
    environment: &Object,
) -> Result<Option<ResourceSelector>, InputError> {
    let mut selector = ResourceSelector {
        api_version: "apiextensions.crossplane.io/v1beta1".to_owned(),
        kind: "EnvironmentConfig".to_owned(),
        ..ResourceSelector::default()
    };
    if is_reference(source)? {
        selector.match_name = Some(source.need("ref")?.get("name").text().to_owned());
        return Ok(Some(selector));
    }
    let mut labels = BTreeMap::new();
    for label in source.need("selector")?.get("matchLabels").items() {
        let value = label_value(&label, composite, environment)?;
        labels.extend(value.map(|it| (label.get("key").text().to_owned(), it)));
    }
    selector.match_labels = (!labels.is_empty()).then_some(MatchLabels { labels });
    Ok(selector.match_labels.is_some().then_some(selector))
}

fn label_value(label: &Node, composite: &Object, environment: &Object) -> Result<Option<String>, InputError> {
    const FROM_COMPOSITE: &str = "FromCompositeFieldPath";
    let origins = [
        (FROM_COMPOSITE, Some((composite, "the XR"))),
        ("FromEnvironmentFieldPath", Some((environment, "the environment"))),
        ("Value", None),
    ];
    let Some((origin, origin_name)) = label.get("type").choice(FROM_COMPOSITE, &origins)? else {
        return Ok(Some(label.need("value")?.text().to_owned()));
    };
    let from = label.need("valueFromFieldPath")?;
    match FieldPath::at(&from).and_then(|path| path.get(origin)) {
        Ok(Some(Value::String(value))) => Ok(Some(value.clone())),
        _ if label.get("fromFieldPathPolicy").text() == "Optional" => Ok(None),
        found => {
            let found = found?.map_or("nothing", type_name);
            let at = quote(from.text());
            Err(from.fault(format!("expected a string at {at} of {origin_name}, found {found}")))
        }
    }
}

fn chosen<'a>(
    source: &Node,
    found: Vec<&'a Object>,
    is_optional: bool,
) -> Result<Vec<&'a Object>, InputError> {
    let (selector, count) = (source.get("selector"), found.len());
    if is_reference(source)? {
        let name = source.get("ref").get("name");
        let problem = match count {
            0 if !is_optional => "is not found",
            0 | 1 => return Ok(found),
            _ => "is there more than once",
        };
        return Err(name.fault(format!("the EnvironmentConfig {} {problem}", quote(name.text()))));
    }
    if selector.get("mode").choice("Single", &[("Single", true), ("Multiple", false)])? {
        let fault =
            || selector.fault(format!("expected exactly one EnvironmentConfig to match, found {count}"));
        return if count == 1 { Ok(found) } else { Err(fault()) };
    }
    let least = selector.get("minMatch");
    if least.value.as_u64().is_some_and(|least| least > count as u64) {
        let message = format!("expected at least {} EnvironmentConfigs to match, found {count}", least.value);
        return Err(least.fault(message));
    }
    let mut sorted = sorted(found, &selector.get("sortByFieldPath"))?;
    let most = selector.get("maxMatch").value.as_u64().and_then(|most| most.try_into().ok());
    sorted.truncate(most.unwrap_or(count));
    Ok(sorted)
}

fn sorted<'a>(configs: Vec<&'a Object>, by: &Node) -> Result<Vec<&'a Object>, InputError> {
    let path = FieldPath::parse(by.text_or("metadata.name"), by)?;
    let keyed = configs.into_iter().map(|config| Ok((path.get(config)?.unwrap_or(&Value::Null), config)));
    let mut keyed = keyed.collect::<Result<Vec<_>, InputError>>()?;
    let all = |is: fn(&Value) -> bool| keyed.iter().all(|(key, _)| key.is_null() || is(key));
    if keyed.len() > 1 && !all(Value::is_string) && !all(Value::is_number) {
        return Err(by.fault("expected the values to sort by to be all strings or all numbers"));
    }
    let rank = |key: &'a Value| (key.text(), key.as_f64().unwrap_or_default());
    keyed.sort_by(|left, right| rank(left.0).partial_cmp(&rank(right.0)).unwrap_or(Ordering::Equal));
    Ok(keyed.into_iter().map(|(_, config)| config).collect())
}

fn data(config: &Object, source: &Node, budget: &mut Budget) -> Result<Object, InputError> {
    let (data, to) = (field(config, "data"), source.get("toFieldPath"));
    let path = FieldPath::at(&to)?;
    budget.spend_on(data, path.depth(), source)?;
    let mut nested = Object::new();
    match data {
        _ if path.depth() > 0 => *path.make(&mut nested, budget)? = data.clone(),
        Value::Object(data) => nested = data.clone(),
        Value::Null if config.contains_key("data") => {}
        _ => {
            let name = quote(text(config, "metadata.name"));
            return Err(
                source.fault(format!("expected the EnvironmentConfig {name} to have a map as `data`"))
            );
        }
    }
    Ok(nested)
}
