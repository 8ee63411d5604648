//! Makes a finding of what Helm said, at the file and line that it names.

use std::path::Path;

use serde_json::Value;

use super::Chart;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::object::Read;
use crate::redact::{MASK, Redactor};
use crate::repository::CHART_FILE;
use crate::repository::files::{Content, Files};
use crate::repository::outcome::shortened;

/// With these, a chart asks for values or for another Kubernetes, which is no fault of its files.
const DEMANDS: [&str; 3] = ["execution error at", "requires kubeVersion", "missing in charts/ directory"];

pub(super) fn finding(said: &str, chart: &Chart, values: Option<&Path>, files: &Files) -> Diagnostic {
    let own_values = chart.folder.join("values.yaml");
    let all_values: Vec<_> =
        values.into_iter().chain([&*own_values]).map(|it| files.documents(it, Content::Data)).collect();
    // Ours has the line and the column.
    if let Some(fault) = all_values.iter().flat_map(|it| &it.faults).find(|it| it.code != Code::Unreadable) {
        return fault.clone();
    }
    let said = said.split_once("Error: ").map_or(said, |(_, cause)| cause);
    let said = said.split("Use --debug flag").next().unwrap_or(said);
    let secrets: Vec<_> = all_values.iter().flat_map(|it| &it.parsed).map(|it| it.object()).collect();
    let public = without_values(&Redactor::default().scrub(said, &secrets), &secrets);
    // Go prints a value that it cannot convert.
    let message = format!("helm: {}", shortened(public.split("map[").next().unwrap_or_default()));
    let is_demand = DEMANDS.iter().any(|demand| said.contains(demand))
        || said.contains("missing propert")
        || said.contains(" is required");
    let finding = match () {
        () if said.contains("unknown flag") => {
            Diagnostic::note(Code::NotBuilt, message).with_help("install Helm 3.16 or later")
        }
        () if is_demand => Diagnostic::warning(Code::BuildFailed, message).with_help(
            "to have it checked, put the values that it needs into a file such as `ci/test-values.yaml`",
        ),
        () => Diagnostic::error(Code::BuildFailed, message),
    };
    // Of the templates that include each other, the innermost comes last.
    let named = said.split([' ', '(', ')', '"', '\n']).rev().filter_map(|word| {
        let mut parts = word.split(':');
        let file = chart.file_of(files, parts.next().filter(|it| it.contains("/templates/"))?)?;
        Some((file, parts.next().and_then(|line| line.parse::<usize>().ok())))
    });
    let named: Vec<_> = named.collect();
    let fallback = match values {
        _ if !said.contains("schema") => chart.folder.join(CHART_FILE),
        Some(values) => values.to_owned(),
        None => own_values.clone(),
    };
    let (file, line) =
        named.iter().find(|(_, line)| line.is_some()).or(named.first()).cloned().unwrap_or((fallback, None));
    let source = files.text(&file);
    let place = line.and_then(|line| super::trace::lines(&source.text).nth(line.checked_sub(1)?));
    finding.in_file(files.name(&file)).at(place.map(|line| Location::new(&source, line.span())))
}

/// Any value may be a secret, and Helm quotes those that it stumbles over, whole or in part.
fn without_values(said: &str, values: &[&Value]) -> String {
    let mut texts = Vec::new();
    values.iter().for_each(|value| collect_texts(value, &mut texts));
    // What stands before this names only the template and its expression.
    let (place, cause) = said.split_at(said.rfind(">:").or(said.find(": ")).unwrap_or(0));
    let mut cause = cause.to_owned();
    for mark in ['\'', '"'] {
        let is_value = |at: usize, part: &str| {
            at % 2 == 1 && !part.is_empty() && texts.iter().any(|it| it.contains(part))
        };
        let parts =
            cause.split(mark).enumerate().map(|(at, part)| if is_value(at, part) { MASK } else { part });
        cause = parts.collect::<Vec<_>>().join(&mark.to_string());
    }
    // A short word is more likely to be Helm's own.
    let is_telling = |text: &&str| {
        text.len() > 11 || (text.len() > 3 && !text.bytes().all(|byte| byte.is_ascii_lowercase()))
    };
    place.to_owned()
        + &texts.into_iter().filter(is_telling).fold(cause, |cause, text| cause.replace(text, MASK))
}

fn collect_texts<'a>(value: &'a Value, texts: &mut Vec<&'a str>) {
    texts.extend(value.as_str());
    value
        .items()
        .iter()
        .chain(value.entries().map(|(_, field)| field))
        .for_each(|inner| collect_texts(inner, texts));
}
