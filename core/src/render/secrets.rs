//! What a render has seen of secrets, so that its traces and errors show none.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::RenderOptions;
use super::protocol::{FunctionRequest, Resource, State};
use crate::redact::{Redactor, scrubber};

/// A shorter part of a credentials file, such as `true`, says nothing of it.
const SHORTEST_PART: usize = 6;

#[derive(Clone)]
pub(super) struct Secrets {
    /// `None` if nothing is to be hidden.
    redactor: Option<Redactor>,
    values: BTreeSet<Vec<u8>>,
    /// Whether a function has been handed one. It may have put it anywhere, in any form.
    handed_out: bool,
}

impl PartialEq for Secrets {
    fn eq(&self, other: &Self) -> bool {
        self.values == other.values
    }
}

impl Secrets {
    pub(super) fn new(options: &RenderOptions) -> Self {
        let redactor =
            (!options.show_secrets).then(|| Redactor::new(&options.sensitive).showing(&options.visible));
        Self { redactor, values: BTreeSet::new(), handed_out: false }
    }

    pub(super) fn learn_request(&mut self, request: &FunctionRequest) {
        let answers = request.required_resources.values().chain(request.extra_resources.values());
        let objects = resources(&request.observed).chain(answers.flat_map(|found| &found.items));
        let credentials =
            request.credentials.values().flat_map(|it| &it.credential_data).flat_map(|it| it.data.values());
        let values: Vec<_> =
            objects.flat_map(|it| self.values_of(it)).chain(credentials.map(|it| it.0.clone())).collect();
        self.handed_out |= self.learn(values);
    }

    pub(super) fn learn_desired(&mut self, desired: &State) {
        let values: Vec<_> = resources(desired).flat_map(|it| self.values_of(it)).collect();
        self.learn(values);
    }

    pub(super) fn scrub(&self, text: &str) -> String {
        scrubber(self.values.iter().cloned())(text)
    }

    /// `None` if no value of it can be shown with a clear conscience.
    pub(super) fn masked(&self, object: &Value) -> Option<Value> {
        (!self.handed_out)
            .then(|| self.redactor.as_ref().map_or_else(|| object.clone(), |it| masked(it, object)))
    }

    pub(super) fn is_handed_out(&self) -> bool {
        self.handed_out
    }

    /// `None` if nothing is to be hidden.
    pub(super) fn known(&self) -> Option<(&Redactor, impl Iterator<Item = Vec<u8>>)> {
        Some((self.redactor.as_ref()?, self.values.iter().cloned()))
    }

    fn values_of(&self, resource: &Resource) -> Vec<Vec<u8>> {
        let mut values: Vec<_> = resource.connection_details.values().map(|it| it.0.clone()).collect();
        if let Some((redactor, object)) = self.redactor.as_ref().zip(resource.resource.clone()) {
            values.extend(secrets(redactor, object.into()));
        }
        values
    }

    /// Gives whether there is any to hide.
    fn learn(&mut self, values: Vec<Vec<u8>>) -> bool {
        let is_hiding = self.redactor.is_some() && !values.is_empty();
        for value in values.into_iter().filter(|_| is_hiding) {
            if !self.values.contains(&value) {
                self.values.extend(parts(&value));
                self.values.insert(value);
            }
        }
        is_hiding
    }
}

fn resources(state: &State) -> impl Iterator<Item = &Resource> {
    state.resources.values().chain([&state.composite])
}

/// The caller's paths count in wrapped objects too.
pub(super) fn masked(redactor: &Redactor, object: &Value) -> Value {
    // The context and a desired XR have no kind, and are no Secret for having `data`.
    let has_kind = object["kind"].is_string();
    let mut shown = if has_kind {
        object.clone()
    } else {
        redactor.redact(&json!({"kind": "Part", "of": object}))["of"].take()
    };
    each_object(&mut shown, &mut |inner| *inner = redactor.redact(inner));
    shown
}

pub(super) fn secrets(redactor: &Redactor, mut object: Value) -> Vec<Vec<u8>> {
    let mut values = Vec::new();
    each_object(&mut object, &mut |inner| values.extend(redactor.secrets(inner)));
    values
}

/// Also those that are wrapped in another, as provider-kubernetes has them.
fn each_object(value: &mut Value, visit: &mut impl FnMut(&mut Value)) {
    if value["kind"].is_string() {
        visit(value);
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| each_object(item, visit)),
        Value::Object(map) => map.values_mut().for_each(|member| each_object(member, visit)),
        _ => {}
    }
}

/// The values in a file of JSON, YAML or `key = value` lines, which a function may take apart.
fn parts(file: &[u8]) -> Vec<Vec<u8>> {
    let text = str::from_utf8(file).unwrap_or_default();
    let values = text.split(['\n', ',']).filter_map(|entry| Some(entry.split_once([':', '='])?.1));
    let values = values.map(|value| value.trim_matches([' ', '\t', '\r', '"', '\'', '{', '}', '[', ']']));
    values.filter(|value| value.len() >= SHORTEST_PART).map(Vec::from).collect()
}
