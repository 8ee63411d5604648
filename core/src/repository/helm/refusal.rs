//! Makes a finding of what Helm said, at the file and line that it names.

use std::path::Path;

use super::Chart;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::redact::Redactor;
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
    let public = Redactor::default().scrub(said, &secrets);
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
