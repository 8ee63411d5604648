//! Notices a template that reads an observed resource under a name that nothing composes. It would wait for ever.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::diagnostic::{Code, Diagnostic, quote, suggest};
use crate::manifest::Manifest;
use crate::object::Read;
use crate::path::Path;
use crate::render::InputError;
use crate::render::location::in_step;

const NAME: &str = "([A-Za-z0-9_.:/-]+)";

/// The one group of an alternative is the name.
static READS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let forms = [
        format!(r#"getComposed(?:Resource|ConnectionDetails) +[^ ]+ +"{NAME}""#),
        format!(
            r#"(?:index|get|hasKey) +(?:[^ ]*\.observed\.resources|\([^ ]*\.observed\.resources[^()]*\)) +"{NAME}""#
        ),
        format!(r#"dig +"{NAME}"[^}}(]*[ (]\$?\.observed\.resources\b"#),
        // A comment has no group, and hides what is in it.
        r"(?s:/\*.*?\*/)".to_owned(),
        format!(r#"dig +(?:"observed" +)?"resources" +"{NAME}"[^}}]*observed"#),
        r"\.observed\.resources\.([A-Za-z0-9_]+)".to_owned(),
    ];
    Regex::new(&forms.join("|")).ok()
});

/// The second group shows that the name goes on with a value, as in a loop.
static DEFINITIONS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(&format!(
        r#"(?:setResourceNameAnnotation +\(? *(?:printf? +)?"|composition-resource-name["']?: *["']?){NAME}(%|\{{|" +\$)?"#
    ))
    .ok()
});

/// `known` are the keys of the resources that are composed or observed for this XR.
pub(super) fn check<'a>(composition: &'a Manifest, known: impl Iterator<Item = &'a str>) -> Vec<Diagnostic> {
    let (Some(reads), Some(definitions)) = (&*READS, &*DEFINITIONS) else { return Vec::new() };
    let steps = composition.object().at("spec.pipeline").items();
    let (mut names, mut other_inputs) = (BTreeSet::from_iter(known), String::new());
    let mut prefixes = BTreeSet::new();
    // For another XR, a branch that is off here may compose it.
    for step in steps {
        let own = templates(step);
        let defined = own.iter().flat_map(|(_, text)| definitions.captures_iter(text));
        for (name, goes_on) in defined.filter_map(|it| Some((it.get(1)?.as_str(), it.get(2).is_some()))) {
            if goes_on { &mut prefixes } else { &mut names }.insert(name);
        }
        if own.is_empty() {
            other_inputs += &step.key("input").to_string();
        }
    }
    let is_word_of_other_step = |name| other_inputs.split(['"', '\\', '\'', ' ']).any(|word| word == name);
    let (mut warnings, mut reported) = (Vec::new(), BTreeSet::new());
    for (position, step) in steps.iter().enumerate() {
        for (path, text) in templates(step) {
            for read in reads.captures_iter(text).filter_map(|found| found.iter().skip(1).flatten().next()) {
                let name = read.as_str();
                let is_defined = names.contains(name) || prefixes.iter().any(|start| name.starts_with(start));
                if is_defined || !reported.insert(name) || is_word_of_other_step(name) {
                    continue;
                }
                let message =
                    format!("this reads the observed resource {}, which nothing composes", quote(name));
                let mut warning = Diagnostic::warning(Code::UnresolvedName, message);
                warning.help = suggest::nearest(name, names.iter().copied()).map(suggest::did_you_mean);
                let line = Some(1 + text[..read.start()].matches('\n').count());
                let place = InputError { line, ..InputError::new(path.clone(), "") };
                let step = Path::of_keys(&["spec", "pipeline"]).index(position);
                warnings.push(in_step(composition, &step, Some(&place), warning));
            }
        }
    }
    warnings
}

/// The inline templates of a step, each with its path in the input.
fn templates(step: &Value) -> Vec<(Path, &str)> {
    let inline = step.at("input.inline");
    let one = inline.key("template").as_str().map(|text| (Path::of_keys(&["inline", "template"]), text));
    let listed = (0..).zip(inline.key("templates").items());
    let listed =
        listed.map(|(index, text)| (Path::of_keys(&["inline", "templates"]).index(index), text.text()));
    one.into_iter().chain(listed).collect()
}
