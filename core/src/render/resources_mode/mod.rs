//! A Composition of the mode `Resources`, as the pipeline that Crossplane converts it to.

mod defaults;
mod fields;

use serde_json::{Map, Value, json};

use super::composition::misfit;
use crate::diagnostic::{Diagnostic, Error};
use crate::manifest::Manifest;
use crate::object::Read;
use crate::path::{Path, Segment};

pub(super) struct Converted<'a> {
    /// It has no positions. [`Converted::as_written`] places the findings about it.
    pub(super) pipeline: Manifest,
    written: &'a Manifest,
    /// For each step: the path of its settings in `pipeline`, and their path as written.
    moves: Vec<(Path, Path)>,
}

impl<'a> Converted<'a> {
    /// `None` for a Composition of another mode.
    pub(super) fn of(written: &'a Manifest, warnings: &mut Vec<Diagnostic>) -> Result<Option<Self>, Error> {
        let spec = &written.object()["spec"];
        if !spec["mode"].as_str().map_or(!spec["resources"].is_null(), |mode| mode == "Resources") {
            return Ok(None);
        }
        if spec["resources"].items().is_empty() {
            let at = Path::of_keys(&["spec", if spec["resources"].is_null() { "mode" } else { "resources" }]);
            let fault =
                misfit(written, at, "the mode `Resources` needs a list of at least one of `resources`");
            return Err(match spec["pipeline"].is_null() {
                true => fault,
                false => fault.with_help("for `pipeline` to run, set the mode to `Pipeline`"),
            });
        }
        let mut input = Value::from(picked(spec, &["environment", "patchSets", "resources"]));
        let mut doubts = Vec::new();
        fields::convert(&mut input, &mut doubts);
        for doubt in doubts.into_iter().map(|doubt| written.place(doubt)) {
            // A Composition is converted for each XR that has it.
            if !warnings.contains(&doubt) {
                warnings.push(doubt);
            }
        }

        let (mut steps, mut moves) = (Vec::new(), Vec::new());
        let mut add = |name: &str, input: Value, within: &[&str], origin: &[&str]| {
            let step = Path::of_keys(&["spec", "pipeline"]).index(steps.len());
            moves.push((step.join(&Path::of_keys(within)), Path::of_keys(origin)));
            steps.push(
                json!({"step": name, "functionRef": {"name": format!("function-{name}")}, "input": input}),
            );
        };
        let sources = picked(&input["environment"], &["defaultData", "environmentConfigs", "policy"]);
        if !sources.is_empty() {
            let api_version = "environmentconfigs.fn.crossplane.io/v1beta1";
            let input = json!({"apiVersion": api_version, "kind": "Input", "spec": sources});
            add("environment-configs", input, &["input", "spec"], &["spec", "environment"]);
        }
        if let Some(environment) = input.get_mut("environment").and_then(Value::as_object_mut) {
            environment.retain(|field, _| field == "patches");
        }
        (input["apiVersion"], input["kind"]) = ("pt.fn.crossplane.io/v1beta1".into(), "Resources".into());
        add("patch-and-transform", input, &["input"], &["spec"]);

        let mut pipeline = Value::from(picked(written.object(), &["apiVersion", "kind", "metadata"]));
        pipeline["spec"] = picked(spec, &["compositeTypeRef", "writeConnectionSecretsToNamespace"]).into();
        pipeline["spec"]["pipeline"] = steps.into();
        Ok(Some(Self { pipeline: pipeline.into(), written, moves }))
    }

    /// Puts a finding about the pipeline at its place in the Composition.
    pub(super) fn as_written(&self, finding: Diagnostic) -> Diagnostic {
        let Some(path) = &finding.path else { return finding };
        let moved = self.moves.iter().find_map(|(settings, origin)| {
            let rest = path.segments().strip_prefix(settings.segments())?;
            Some(origin.join(&rest.iter().cloned().collect()))
        });
        let path = moved.unwrap_or_else(|| match path.segments().get(2) {
            Some(Segment::Index(0)) if self.moves.len() > 1 => Path::of_keys(&["spec", "environment"]),
            _ => Path::of_keys(&["spec", "resources"]),
        });
        self.written.place(finding.with_path(path))
    }
}

fn picked(object: &Value, fields: &[&str]) -> Map<String, Value> {
    let set = fields.iter().filter(|field| !object[field].is_null());
    set.map(|field| ((*field).to_owned(), object[field].clone())).collect()
}
