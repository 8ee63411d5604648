//! Which function a step calls.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use super::builtin::{BUILTINS, Builtin};
use super::composition::{misfit, tolerated};
use super::scripts::LANGUAGES;
use super::store::Store;
use super::{Function, Renderer, Runner};
use crate::diagnostic::{Code, Diagnostic, Error, quote};
use crate::manifest::{Manifest, ObjectId};
use crate::object::{Read, group};
use crate::path::Path;

pub(super) const PYTHONIC: &str = "function-pythonic";
const RUNTIME: &str = "render.crossplane.io/runtime";

pub(super) struct Resolved {
    /// The last part of its package's name, as far as that is known.
    pub(super) identity: String,
    pub(super) callee: Callee,
}

pub(super) enum Callee {
    /// With the major and minor version of its package.
    Builtin(&'static Builtin, Option<(u32, u32)>),
    Supplied(Arc<dyn Function>),
    Development(Arc<dyn Function>),
}

impl Callee {
    pub(super) fn runner(&self) -> Runner {
        match self {
            Self::Builtin(..) => Runner::BuiltIn,
            Self::Supplied(_) => Runner::Supplied,
            Self::Development(_) => Runner::Development,
        }
    }
}

/// Gives a warning for each other object among the Functions, unless all are.
pub(super) fn check_functions(given: &[Manifest]) -> Result<Vec<Diagnostic>, Error> {
    let (functions, strays): (Vec<_>, Vec<_>) = given.iter().partition(|it| is_function(it.object()));
    let stray = |other: &Manifest| {
        let message =
            format!("expected a Function of `pkg.crossplane.io`, found {}", ObjectId::of(other.object()));
        misfit(other, Path::of_keys(&["kind"]), message)
    };
    let has_runtime = |it: &&Manifest| {
        ["", "Docker", "Development"].contains(&it.object()["metadata"]["annotations"][RUNTIME].text())
    };
    if let Some(faulty) = functions.iter().copied().find(|it| !has_runtime(it)) {
        let path = Path::of_keys(&["metadata", "annotations", RUNTIME]);
        return Err(misfit(faulty, path, "expected `Docker` or `Development`"));
    }
    match strays.first() {
        Some(first) if functions.is_empty() => Err(stray(first)),
        _ => Ok(strays.into_iter().map(|it| tolerated(stray(it))).collect()),
    }
}

fn is_function(object: &Value) -> bool {
    object["kind"] == "Function" && group(object.api_version()) == "pkg.crossplane.io"
}

impl Renderer {
    pub(super) async fn resolve(
        &self,
        step: &Value,
        store: &Store<'_>,
        now: Duration,
    ) -> Result<Resolved, Error> {
        let wanted = step["functionRef"]["name"].text();
        let given = store
            .inputs
            .functions
            .iter()
            .map(Manifest::object)
            .find(|it| is_function(it) && it.name() == wanted);
        // The cluster only tells which package it is, so a user who may not read Functions loses little.
        let live = match given {
            None => store.fetch("pkg.crossplane.io/v1", "Function", "", wanted).await.unwrap_or_default(),
            Some(_) => None,
        };
        let (identity, version) = given.or(live.as_ref()).map_or_else(|| (guess(step), None), package);
        let supplied = [wanted, &identity].into_iter().find_map(|name| self.functions.get(name));
        let annotations = given.map_or(&Value::Null, |function| &function["metadata"]["annotations"]);
        let is_development = annotations[RUNTIME] == "Development";
        let is_listed =
            given.or(live.as_ref()).is_some() || store.inputs.functions.is_empty() || store.has_implied_steps;

        let is_known = known().any(|(name, _)| name == identity);
        // A project's own functions are not among the Functions.
        let scripts = self.scripts.as_ref().filter(|_| is_listed || !is_known);
        let script = scripts.and_then(|scripts| scripts.function(wanted, &identity, is_known, now));

        let callee =
            match (supplied, &self.dial, script, BUILTINS.iter().find(|known| known.name == identity)) {
                (Some(function), ..) => Callee::Supplied(Arc::clone(function)),
                (_, Some(dial), ..) if is_development => {
                    let target = annotations["render.crossplane.io/runtime-development-target"].as_str();
                    Callee::Development(dial(target.unwrap_or("localhost:9443"))?)
                }
                (_, _, Some(script), _) => Callee::Supplied(script),
                _ if !is_listed => {
                    let message = format!("there is no {} among the Functions", quote(wanted));
                    return Err(Error::new(Code::UnknownFunction, message)
                        .with_help("add it, or leave the Functions out"));
                }
                (.., Some(builtin)) => Callee::Builtin(builtin, version),
                _ => return Err(lacking(&identity, is_development)),
            };
        Ok(Resolved { identity, callee })
    }
}

/// The name and the version in `[REGISTRY/]PATH[:TAG][@DIGEST]`.
fn package(function: &Value) -> (String, Option<(u32, u32)>) {
    let image = function["metadata"]["annotations"]["render.crossplane.io/runtime-docker-image"].as_str();
    let reference = image.unwrap_or(function["spec"]["package"].text()).split('@').next().unwrap_or_default();
    let last = reference.rsplit('/').next().unwrap_or_default();
    let (stem, tag) = last.split_once(':').unwrap_or((last, ""));
    let mut numbers = tag.trim_start_matches('v').split('.').map(|number| number.parse().ok());
    let stem = if stem.is_empty() { function.name() } else { stem };
    (by_ending(stem).unwrap_or(stem).to_owned(), numbers.next().flatten().zip(numbers.next().flatten()))
}

fn guess(step: &Value) -> String {
    let (wanted, of_input) = (step["functionRef"]["name"].text(), group(step["input"].api_version()));
    let by_input = known().find(|(_, group)| *group == of_input).map(|(name, _)| name);
    by_input.or(by_ending(wanted)).unwrap_or(wanted).to_owned()
}

fn by_ending(name: &str) -> Option<&'static str> {
    known()
        .map(|(known, _)| known)
        .find(|known| name.ends_with(known) || known.strip_prefix("function-") == Some(name))
}

/// Each name, with the API group of its input.
fn known() -> impl Iterator<Item = (&'static str, &'static str)> {
    BUILTINS
        .iter()
        .map(|it| (it.name, it.group))
        .chain(LANGUAGES.iter().map(|it| (it.function, it.group)))
        .chain([(PYTHONIC, "pythonic.fn.crossplane.io")])
}

fn lacking(identity: &str, is_development: bool) -> Error {
    let help = match (identity, LANGUAGES.iter().find(|it| it.function == identity)) {
        (_, Some(language)) => format!("{}; or give its gRPC address", language.how_to_allow()),
        (PYTHONIC, _) => "it runs the Composition's Python code: allow that in the Python package, or give its gRPC address".to_owned(),
        _ if is_development => "allow the `Development` annotation, or give its gRPC address".to_owned(),
        _ => {
            let names: Vec<_> = BUILTINS.iter().map(|it| it.name).collect();
            format!("run it and give its gRPC address, or supply it as code; built in are {}", names.join(", "))
        }
    };
    Error::new(Code::UnknownFunction, format!("the function {} is not built in", quote(identity)))
        .with_help(help)
}
