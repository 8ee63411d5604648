//! What a render gives, and its documents as `crossplane render` prints them.

use std::fmt;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::composite::Composite;
use super::composition::machinery;
use super::conditions::{self, Conditions};
use super::objects::{overlay, place, set_metadata};
use super::pipeline::Outcome;
use super::protocol::{FunctionResult, ResultSeverity, Target};
use super::secrets::Secrets;
use super::{Profile, RenderOptions, StepTrace};
use crate::diagnostic::Diagnostic;
use crate::manifest::ObjectId;
use crate::object::Read;
use crate::{validate, yaml};

pub(super) const API_VERSION: &str = "render.crossplane.io/v1beta1";

/// What a render gives. Its objects are whole, secrets included.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub struct Rendered {
    /// What `crossplane render` prints: the XR, the composed resources, and whatever the options include.
    pub documents: Vec<Value>,
    /// The XR, which is the first document.
    pub composite: Value,
    /// Whether it is ready.
    pub ready: bool,
    /// The composed resources by their keys, then those of nested XRs.
    pub resources: Vec<Composed>,
    /// The context after the last step.
    pub context: Map<String, Value>,
    /// Those of functions, and of Crossplane.
    pub warnings: Vec<Diagnostic>,
    /// If it was asked for: each step, in the order in which they ran.
    pub trace: Vec<StepTrace>,
    /// If it was asked for: a row for the XR, then one for each of `resources`.
    pub validation: Option<validate::Report>,
    pub(super) secrets: Secrets,
    pub(super) ignored: Vec<crate::path::PathRule>,
}

impl Rendered {
    /// The documents as YAML, each after a `---` line.
    pub fn to_yaml(&self) -> String {
        self.documents.iter().map(|document| format!("---\n{}", yaml::write(document))).collect()
    }
}

/// Shows only identities, since the objects may hold secrets.
impl fmt::Debug for Rendered {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Rendered({}, {:?})", ObjectId::of(&self.composite), self.resources)
    }
}

/// One composed resource.
#[derive(Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema), schemars(rename = "ComposedResource"))]
#[non_exhaustive]
pub struct Composed {
    /// Its name in the Composition.
    pub key: String,
    /// The object.
    #[cfg_attr(feature = "describe", schemars(with = "crate::object::Object"))]
    pub object: Value,
    /// Whether the functions have found it ready.
    pub ready: bool,
    /// Whether it was among the observed resources.
    pub observed: bool,
    /// If a nested XR composes it, the position of that XR among the resources.
    pub parent: Option<usize>,
}

impl fmt::Debug for Composed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Composed({}: {})", self.key, ObjectId::of(&self.object))
    }
}

/// The work of one XR's Composition.
pub(super) struct Composing {
    pub(super) xr: Composite,
    pub(super) composition_name: String,
    /// `None` if no step has run.
    pub(super) outcome: Option<Outcome>,
    pub(super) resources: Vec<Composed>,
    /// What Crossplane says of each resource whose namespace it has replaced.
    pub(super) overrides: Vec<String>,
}

impl Composing {
    pub(super) fn composite(&self, options: &RenderOptions) -> Value {
        let given = &self.xr.given;
        let desired = self.outcome.as_ref().and_then(|it| it.desired.composite.resource.clone());
        let desired = Value::from(desired.unwrap_or_default());
        let mut xr = if options.profile == Profile::Current {
            self.reconciled(&desired)
        } else {
            self.classic(desired)
        };
        (xr["apiVersion"], xr["kind"]) = (given["apiVersion"].clone(), given["kind"].clone());
        set_metadata(&mut xr, "name", given.name());
        set_metadata(&mut xr, "namespace", given.namespace());
        if options.include_full_xr && options.profile == Profile::Current {
            let rendered = std::mem::replace(&mut xr, given.clone());
            overlay(&mut xr, rendered);
        } else if options.include_full_xr {
            ["spec", "metadata"]
                .into_iter()
                .filter_map(|it| Some((it, given.get(it)?)))
                .for_each(|(it, value)| xr[it] = value.clone());
        }
        xr
    }

    fn classic(&self, mut desired: Value) -> Value {
        let mut all = Conditions::of(&desired);
        all.set_all(self.readiness().into_iter().chain(self.stated_conditions()));
        *place(&mut desired, &["status", "conditions"]) = all.into();
        desired
    }

    fn reconciled(&self, desired: &Value) -> Value {
        let mut own = vec![conditions::responsive()];
        own.extend(self.stated_conditions());
        own.extend(match self.readiness() {
            Some(ready) => vec![conditions::synced(), ready],
            None if self.xr.is_paused() => vec![conditions::paused()],
            None => vec![conditions::deleting(), conditions::synced()],
        });
        if let Some(generation) = self.xr.given["metadata"]["generation"].as_i64().filter(|it| *it != 0) {
            own.iter_mut().for_each(|condition| condition["observedGeneration"] = generation.into());
        }
        let mut all = Conditions::of(desired);
        all.set_all(Conditions::of(&self.xr.given).into_list().into_iter().chain(own));

        let mut xr = json!({"status": desired["status"]});
        *place(&mut xr, &["status", "conditions"]) = all.with_fixed_times().into();
        let mut for_claims = Conditions::default();
        let stated = self.outcome.iter().flat_map(|it| &it.conditions).filter(|_| self.xr.is_legacy);
        for_claims.set_all(
            stated
                .filter(|it| it.target == Some(Target::CompositeAndClaim))
                .filter_map(conditions::of_function),
        );
        let types: Vec<_> = for_claims.into_list().iter().map(|it| it["type"].clone()).collect();
        if !types.is_empty() {
            xr["status"]["claimConditionTypes"] = types.into();
        }
        *self.xr.machinery_in(&mut xr, "resourceRefs") =
            self.xr.references(self.resources.iter().map(|it| &it.object)).into();
        xr
    }

    fn stated_conditions(&self) -> impl Iterator<Item = Value> {
        self.outcome.iter().flat_map(|it| &it.conditions).filter_map(conditions::of_function)
    }

    fn readiness(&self) -> Option<Value> {
        Some(conditions::ready(
            self.outcome.as_ref()?.desired.composite.ready,
            &self.unready().collect::<Vec<_>>(),
        ))
    }

    pub(super) fn is_ready(&self) -> bool {
        self.readiness().is_some_and(|condition| condition["status"] == "True")
    }

    fn unready(&self) -> impl Iterator<Item = &str> {
        self.resources.iter().filter(|it| !it.ready).map(|it| it.key.as_str())
    }

    pub(super) fn connection(&self) -> Value {
        let details = self.outcome.iter().flat_map(|it| &it.desired.composite.connection_details);
        let values: Value =
            details.map(|(key, value)| (key.clone(), String::from_utf8_lossy(&value.0))).collect();
        json!({"apiVersion": API_VERSION, "kind": "Connection", "values": values})
    }

    pub(super) fn context(&self) -> Option<Value> {
        let fields = self.outcome.as_ref()?.context.as_ref()?;
        Some(json!({"apiVersion": API_VERSION, "kind": "Context", "fields": fields}))
    }

    /// In the current profile these are the controller's events, in its words.
    pub(super) fn results(&self, profile: Profile) -> Vec<Value> {
        let Some(outcome) = &self.outcome else { return Vec::new() };
        if profile == Profile::Classic {
            let document = |(step, result): &(String, FunctionResult)| json!({"apiVersion": API_VERSION, "kind": "Result", "step": step, "severity": result.severity, "message": result.message});
            return outcome.results.iter().map(document).collect();
        }
        let mut events = Vec::new();
        if machinery(&self.xr.given, "compositionRef")["name"] != self.composition_name {
            events.push((
                "Normal",
                "SelectComposition",
                format!("Successfully selected composition: {}", self.composition_name),
            ));
        }
        for (step, result) in &outcome.results {
            let severity = if result.severity == ResultSeverity::Normal { "Normal" } else { "Warning" };
            let reason = result.reason.as_deref().filter(|it| !it.is_empty()).unwrap_or("ComposeResources");
            events.push((
                severity,
                reason,
                format!("Pipeline step {}: {}", Value::from(step.as_str()), result.message),
            ));
        }
        events
            .extend(self.overrides.iter().map(|message| ("Warning", "NamespaceOverridden", message.clone())));
        let not_ready = |key| format!("Composed resource {} is not yet ready", Value::from(key));
        events.extend(self.unready().map(|key| ("Normal", "ComposeResources", not_ready(key))));
        let document = |(severity, reason, message)| json!({"apiVersion": API_VERSION, "kind": "Result", "severity": severity, "reason": reason, "message": message});
        events.into_iter().map(document).collect()
    }
}
