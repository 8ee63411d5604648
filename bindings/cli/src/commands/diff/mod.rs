//! `kmanifest diff`

mod since;

use std::ffi::OsString;

use anstyle::Style;
use clap::ValueEnum;
use kmanifest::drift::{DiffOptions, DiffReport, DiffStatus, Others, diff_against};
use kmanifest::path::PathRule;
use kmanifest::schema::Schemas;
use kmanifest::{Code, Diagnostic, Error, Severity};
use kmanifest_host::{Building, Keeping, Source, watch_memory};

use super::apply::Applying;
use crate::arguments::{
    Masking, PATHS_HELP, Reading, SchemaArguments, counterparts, manifests, refuse_second_stdin, sources,
};
use crate::changes::{DETAIL, NEW, OLD, Sides, print_changes, style_of_line};
use crate::cluster::ClusterArguments;
use crate::console::{Console, Status, counted, printable, refuse_secrets_in_markdown};
use crate::settings::SettingsArguments;
use crate::targets;

const EXAMPLES: &str = "\
Examples:
  kmanifest diff deploy/ --context production --prune --set shop
  kubectl get -f deploy/ -o yaml --show-managed-fields | kmanifest diff deploy/ --live -
  kmanifest diff deploy/ --live dump.yaml --ignore Deployment:spec.replicas
  kmanifest diff deploy/ --old release-1/ -o unified
  kmanifest diff . --since origin/main -o markdown";

const CLUSTER_FLAGS: [&str; 16] = [
    "kubeconfig",
    "context",
    "in_memory",
    "request_timeout",
    "retries",
    "field_validation",
    "warnings_as_errors",
    "max_reply_bytes",
    "set",
    "client_side",
    "force_conflicts",
    "recreate",
    "cascade",
    "apply_only",
    "no_validate",
    "concurrency",
];

const HEADING: Style = Style::new().bold();

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[arg(value_name = "PATH", help = PATHS_HELP, required_unless_present = "since")]
    paths: Vec<OsString>,
    /// Compare with these live objects, as `kubectl get -o yaml` prints them, and not with a cluster
    #[arg(long, value_name = "PATH", conflicts_with_all = CLUSTER_FLAGS)]
    live: Vec<OsString>,
    /// Compare with older manifests instead, and report removed fields and objects too
    #[arg(long, value_name = "PATH", conflicts_with = "live", conflicts_with_all = CLUSTER_FLAGS)]
    old: Vec<OsString>,
    /// Compare with the manifests in this git revision; PATH defaults to the paths in kmanifest.toml
    #[arg(long, value_name = "REV", conflicts_with_all = ["live", "old"], conflicts_with_all = CLUSTER_FLAGS)]
    since: Option<String>,
    /// A field that is not compared, such as Deployment:spec.replicas
    #[arg(long, value_name = "FIELD")]
    ignore: Vec<PathRule>,
    /// Also report what other field managers added
    #[arg(long, conflicts_with_all = ["old", "since"])]
    additions: bool,
    /// The manager that applies these manifests [default: kmanifest; with --live, the one that owns most of their fields]
    #[arg(long, value_name = "NAME")]
    field_manager: Option<String>,
    /// The output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    #[command(flatten)]
    applying: Applying,
    #[command(flatten)]
    cluster: ClusterArguments,
    #[command(flatten)]
    settings: SettingsArguments,
    #[command(flatten)]
    schemas: SchemaArguments,
    #[command(flatten)]
    masking: Masking,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Unified,
    Json,
    /// A comment for a pull request
    Markdown,
}

pub(super) fn run(mut arguments: Arguments, console: &mut Console) -> Result<(), Error> {
    refuse_second_stdin(&[&arguments.paths, &arguments.live, &arguments.old, &arguments.schemas.sources])?;
    refuse_secrets_in_markdown(arguments.output == Format::Markdown, arguments.masking.show_secrets)?;
    arguments.masking.apply_to(console);
    let is_between_manifests = !arguments.old.is_empty() || arguments.since.is_some();
    let settings = arguments.settings.load(&arguments.paths)?;
    arguments.paths = settings.paths_or(&arguments.paths)?;
    settings.add_schemas(&mut arguments.schemas);
    // A preview reads what the apply reads. That must neither deploy a value that was meant for checks, nor prune
    // what is only left out of them.
    if is_between_manifests {
        settings.add_reading(&arguments.paths, &mut arguments.reading)?;
    }
    let schemas = arguments.schemas.load(&arguments.reading)?;
    let output = arguments.output;
    let sides = if is_between_manifests { Sides::OldAndNew } else { Sides::LiveAndDesired };
    let (mut report, gaps) = match is_between_manifests || !arguments.live.is_empty() {
        true => with_files(arguments, &schemas, console)?,
        false => (with_cluster(arguments, &schemas, console)?, Vec::new()),
    };
    // So far, only a document that did not load can have gone wrong.
    let is_incomplete = !console.is_clean();
    report.resources.iter().for_each(|row| console.report_on(Some(&row.id), &row.diagnostics));
    console.report(&report.notes);
    if is_incomplete || report.has_errors() {
        console.raise(Status::Failed);
    } else if !report.is_unchanged() {
        console.raise(Status::Rejected);
    }
    match output {
        Format::Text => print_text(&report, sides, console),
        Format::Unified => print_unified(&report.unified(), console),
        Format::Json => console.print_json(&report),
        Format::Markdown => {
            // Its readers do not see standard error, and would take an object that did not load for removed.
            report.notes.splice(..0, gaps);
            console.print(report.markdown());
        }
    }
    Ok(())
}

fn with_cluster(arguments: Arguments, schemas: &Schemas, console: &mut Console) -> Result<DiffReport, Error> {
    let loaded = targets::load(&arguments.paths, &arguments.reading, schemas)?;
    console.learn(&loaded);
    let mut options = arguments.applying.options(arguments.ignore, &arguments.reading);
    options.additions = arguments.additions;
    let mut settings = arguments.cluster.options(Some(&arguments.masking));
    settings.field_manager = arguments.field_manager.unwrap_or(settings.field_manager);
    arguments.cluster.run(settings, console, async |client| client.diff(&loaded, &options).await)
}

/// Also gives the findings on what could not be loaded or built, which have been shown.
fn with_files(
    arguments: Arguments,
    schemas: &Schemas,
    console: &mut Console,
) -> Result<(DiffReport, Vec<Diagnostic>), Error> {
    let (reading, mut loading) = (&arguments.reading, arguments.reading.load_options());
    loading.namespace = arguments.cluster.namespace;
    let is_live = !arguments.live.is_empty();
    let mut read = reading.building(if is_live { Building::Named } else { Building::EverythingOrFail });
    let mut read_live = reading.side_read_options();
    (read.keeping, read_live.keeping) = (Keeping::Packed, Keeping::PackedWithoutPositions);
    let load = |sources: &[Source], read| kmanifest_host::load(sources, read, &loading, schemas);
    let since::Sides { new, old, is_all_gone } = match &arguments.since {
        Some(revision) => since::load(revision, &arguments.paths, |sources| load(sources, &read))?,
        None => {
            let new = load(&sources(&arguments.paths), &read)?;
            let old = match is_live {
                true => kmanifest_host::load(&sources(&arguments.live), &read_live, &loading, schemas)?,
                false => load(&sources(&arguments.old), &read)?,
            };
            since::Sides { new, old, is_all_gone: false }
        }
    };
    let is_gap = |found: &&Diagnostic| found.severity != Severity::Note || found.code == Code::NotChecked;
    let gaps = new.diagnostics().chain(old.diagnostics()).filter(is_gap).cloned().collect();
    let desired = manifests(new, console);
    let mut options = DiffOptions::default();
    options.ignore = arguments.ignore;
    options.additions = arguments.additions;
    options.field_manager = arguments.field_manager;
    options.sensitive = arguments.masking.sensitive;
    options.visible = arguments.masking.visible;
    options.show_secrets = arguments.masking.show_secrets;
    // An input whose documents are all broken has its errors already.
    options.allow_empty = reading.allow_empty || is_all_gone || !console.is_clean();
    let (old, mut schemas) = (counterparts(old, console)?, schemas.clone());
    arguments.schemas.add_from_catalogs(&desired, &mut schemas, reading, console)?;
    let others = if is_live { Others::Live(&old) } else { Others::Old(&old) };
    let mut report = diff_against(&desired, others, &schemas, &options, &mut watch_memory())?;
    if arguments.since.is_some() {
        since::name_from_root(&mut report);
    }
    Ok((report, gaps))
}

fn print_text(report: &DiffReport, sides: Sides, console: &mut Console) {
    for row in &report.resources {
        let verdict = match row.status {
            DiffStatus::Unchanged => continue,
            DiffStatus::Missing => "is new",
            DiffStatus::Removed if row.id.file.is_none() => "would be pruned",
            DiffStatus::Removed => "was removed",
            DiffStatus::Failed => "would fail",
            DiffStatus::Kept => "is kept",
            _ => "differs",
        };
        let file = printable(row.id.file.as_deref().unwrap_or_default());
        let place = row.id.line.map(|line| format!("  {DETAIL}{file}:{line}{DETAIL:#}"));
        let build =
            row.id.build.as_ref().map(|build| format!(" in {}", printable(build))).unwrap_or_default();
        console.say(format_args!(
            "{HEADING}{}{build} {verdict}{HEADING:#}{}",
            row.id,
            place.unwrap_or_default()
        ));
        print_changes(&row.changes, row.id.file.as_deref(), sides, console);
        console.say("");
    }
    let summary = &report.summary;
    let removed = if matches!(sides, Sides::OldAndNew) { "removed" } else { "to prune" };
    let rare = [(summary.removed, removed), (summary.kept, "to keep"), (summary.failed, "would fail")];
    let rare: String = rare
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, word)| format!(", {count} {word}"))
        .collect();
    let tally = format!(
        "{} unchanged, {} changed, {} new{rare}",
        summary.unchanged, summary.changed, summary.missing
    );
    let style = if report.is_unchanged() { NEW } else { OLD }.bold();
    console.say(format_args!("{style}{}: {tally}{style:#}", counted(report.resources.len(), "object")));
}

pub(super) fn print_unified(text: &str, console: &mut Console) {
    for line in text.lines() {
        let style =
            if line.starts_with("---") || line.starts_with("+++") { HEADING } else { style_of_line(line) };
        console.say(format_args!("{style}{line}{style:#}"));
    }
}
