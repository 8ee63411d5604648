//! The items that are instructions to the function.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::diagnostic::quote;
use crate::object::Read;
use crate::render::go::decode_base64;
use crate::render::protocol::{
    Condition, ConditionStatus, FunctionResponse, FunctionResult, MatchLabels, Requirements,
    ResourceSelector, ResultSeverity, SecretBytes, Target,
};
use crate::render::scripts::typed;

pub(super) const API_VERSION: &str = "meta.krm.kcl.dev/v1alpha1";

type Strings = BTreeMap<String, Option<String>>;

/// Of conditions and of events, only the last item counts.
#[derive(Default)]
pub(super) struct Instructions {
    details: BTreeMap<String, SecretBytes>,
    requirements: Requirements,
    conditions: Vec<Entry>,
    events: Vec<Entry>,
    context: Map<String, Value>,
}

/// One condition or one event.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    target: Option<String>,
    force: Option<bool>,
    #[serde(rename = "condition", alias = "event")]
    said: Said,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Said {
    r#type: Option<String>,
    status: Option<String>,
    reason: Option<String>,
    message: Option<String>,
}

impl Entry {
    fn target(&self) -> Target {
        match self.target.as_deref() {
            Some("CompositeAndClaim") => Target::CompositeAndClaim,
            _ => Target::Composite,
        }
    }
}

impl Instructions {
    pub(super) fn read(&mut self, item: &Value) -> Result<(), String> {
        match item["kind"].text() {
            "CompositeConnectionDetails" => {
                // As upstream, one value that is no string leaves out all.
                let data: BTreeMap<String, String> = typed(item, &["data"]).unwrap_or_default();
                self.details
                    .extend(data.into_iter().map(|(key, text)| (key, SecretBytes(decode_base64(&text)))));
            }
            "ExtraResources" => {
                require(item, ["matchName", "matchNamespace"], &mut self.requirements.extra_resources)?
            }
            "RequiredResources" => require(item, ["name", "namespace"], &mut self.requirements.resources)?,
            "Conditions" => self.conditions = needed(item, "conditions")?,
            "Events" => self.events = needed(item, "events")?,
            "Context" => self.context.extend(needed::<Map<String, Value>>(item, "data")?),
            other => {
                return Err(format!(
                    "`{API_VERSION}` has no kind {}, only `CompositeConnectionDetails`, `Conditions`, `Context`, `Events`, `ExtraResources` and `RequiredResources`",
                    quote(other)
                ));
            }
        }
        Ok(())
    }

    pub(super) fn carry_out(self, response: &mut FunctionResponse) -> Result<(), String> {
        response.desired.composite.connection_details.extend(self.details);
        response.requirements = self.requirements;
        for entry in self.conditions {
            let (target, Said { r#type, status, reason, message }) = (Some(entry.target()), entry.said);
            let r#type = r#type.unwrap_or_default();
            if ["Ready", "Synced", "Healthy"].contains(&r#type.as_str()) {
                return Err(format!("only Crossplane may set the condition {}", quote(&r#type)));
            }
            let status = match status.as_deref() {
                Some("True") => ConditionStatus::True,
                Some("False") => ConditionStatus::False,
                _ => ConditionStatus::Unknown,
            };
            if entry.force == Some(true) || response.conditions.iter().all(|it| it.r#type != r#type) {
                let reason = reason.unwrap_or_default();
                response.conditions.push(Condition { r#type, status, reason, message, target });
            }
        }
        for entry in self.events {
            let (target, Said { r#type, reason, message, .. }) = (Some(entry.target()), entry.said);
            let severity = match r#type.as_deref() {
                None | Some("Normal") => ResultSeverity::Normal,
                Some("Warning") => ResultSeverity::Warning,
                Some(other) => {
                    return Err(format!("an event is `Normal` or `Warning`, not {}", quote(other)));
                }
            };
            let message = message.unwrap_or_default();
            response.results.push(FunctionResult {
                severity,
                message,
                reason,
                target,
                ..FunctionResult::default()
            });
        }
        for (key, value) in self.context {
            merge(response.context.get_or_insert_default().entry(key).or_insert(Value::Null), value);
        }
        Ok(())
    }
}

/// Maps are merged all the way down, and all else is replaced.
pub(super) fn merge(target: &mut Value, source: Value) {
    match (target, source) {
        (Value::Object(held), Value::Object(fields)) => {
            for (key, value) in fields {
                merge(held.entry(key).or_insert(Value::Null), value);
            }
        }
        (target, source) => *target = source,
    }
}

fn needed<T: DeserializeOwned + Default>(item: &Value, key: &str) -> Result<T, String> {
    let kind = quote(item["kind"].text());
    item.get(key).ok_or_else(|| format!("{kind} needs `{key}`"))?;
    typed(item, &[key]).map_err(|fault| format!("in {kind}, {}", fault.message))
}

/// The two kinds have their own words for a name and a namespace.
fn require(
    item: &Value,
    [name, namespace]: [&str; 2],
    all: &mut BTreeMap<String, ResourceSelector>,
) -> Result<(), String> {
    for (key, wanted) in needed::<Map<String, Value>>(item, "requirements")? {
        let faulty = |message: &str| format!("in the requirement {}, {message}", quote(&key));
        let text = |field: &str| typed::<String>(&wanted, &[field]).map_err(|fault| faulty(&fault.message));
        let labels: Strings = typed(&wanted, &["matchLabels"]).map_err(|fault| faulty(&fault.message))?;
        let labels = labels.into_iter().map(|(key, value)| (key, value.unwrap_or_default())).collect();
        let match_name = Some(text(name)?).filter(|it| !it.is_empty());
        let selector = ResourceSelector {
            api_version: text("apiVersion")?,
            kind: text("kind")?,
            match_labels: match_name.is_none().then_some(MatchLabels { labels }),
            match_name,
            namespace: Some(text(namespace)?).filter(|it| !it.is_empty()),
        };
        if all.insert(key.clone(), selector).is_some() {
            return Err(format!("the requirement {} is given twice", quote(&key)));
        }
    }
    Ok(())
}
