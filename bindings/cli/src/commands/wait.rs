//! `kmanifest wait`

use std::ffi::OsString;
use std::time::Duration;

use clap::{ArgGroup, Args};
use kmanifest::cluster::{Condition, FieldValue, Phase, Query, Until, WaitOptions};
use kmanifest::schema::Schemas;
use kmanifest::{Code, Error};

use crate::arguments::{Masking, Reading};
use crate::cluster::ClusterArguments;
use crate::console::Console;
use crate::outcome::RowFormat;
use crate::targets;

const EXAMPLES: &str = "\
Examples:
  kmanifest wait deploy/ --timeout 2m
  kmanifest wait job/migrate --for condition=Complete --stop-at Failed
  kmanifest wait pod/web --for jsonpath=.status.podIP
  kmanifest wait pods -l app=web --at-least 3";

const STATES: &str = "ready, exists, delete, phase=PHASE, condition=TYPE[=STATUS] or jsonpath=PATH[=VALUE]";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// What to wait for: manifests (files, folders, URLs or -), KIND/NAME, or a KIND with a selector or --all
    #[arg(value_name = "TARGET", required = true)]
    targets: Vec<OsString>,
    #[arg(long = "for", value_name = "STATE", default_value = "ready", value_parser = state, help = STATES)]
    until: Until,
    /// The reason that the condition must have
    #[arg(long)]
    reason: Option<String>,
    /// Text that the condition's message must contain
    #[arg(long, value_name = "TEXT")]
    message: Option<String>,
    /// Fail when the object reaches this phase, or has this condition (TYPE[=STATUS]) [default for a phase: Failed]
    #[arg(long, value_name = "STATE")]
    stop_at: Option<String>,
    /// How long to wait [default: 4m; 5m for a condition; 10m for a rollout]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    timeout: Option<Duration>,
    #[command(flatten)]
    selection: Selection,
    /// The output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: RowFormat,
    #[command(flatten)]
    cluster: ClusterArguments,
    #[command(flatten)]
    masking: Masking,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Args)]
#[command(group = ArgGroup::new("selects").multiple(true))]
struct Selection {
    /// Wait for the objects that match this label selector, such as app=shop
    #[arg(short = 'l', long, value_name = "LABELS", group = "selects")]
    selector: Option<String>,
    /// Wait for the objects that match this field selector, such as spec.nodeName=a
    #[arg(long, value_name = "FIELDS", group = "selects")]
    field_selector: Option<String>,
    /// Wait for all objects of a kind
    #[arg(long, group = "selects")]
    all: bool,
    /// Select objects in all namespaces
    #[arg(short = 'A', long, requires = "selects")]
    all_namespaces: bool,
    /// Wait until at least this many objects match
    #[arg(long, value_name = "COUNT", default_value_t = 1, requires = "selects")]
    at_least: usize,
}

fn state(text: &str) -> Result<Until, String> {
    Ok(match text.split_once('=').unwrap_or((text, "")) {
        ("ready", "") => Until::Ready,
        ("exists" | "create", "") => Until::Exists,
        ("delete" | "deleted", "") => Until::Deleted,
        ("phase", phase) if !phase.is_empty() => Until::Phase(Phase::new(phase)),
        ("condition", wanted) if !wanted.is_empty() => Until::Condition(condition(wanted)),
        ("jsonpath", wanted) if !wanted.is_empty() => {
            Until::Value(wanted.parse::<FieldValue>().map_err(|error| error.to_string())?)
        }
        _ => return Err(format!("expected {STATES}")),
    })
}

fn condition(text: &str) -> Condition {
    let (name, status) = text.split_once('=').unwrap_or((text, "True"));
    let mut condition = Condition::new(name);
    status.clone_into(&mut condition.status);
    condition
}

impl Arguments {
    fn options(&self) -> Result<WaitOptions, Error> {
        let mut options = WaitOptions::from(self.until.clone());
        options.timeout = self.timeout;
        let describes_condition = self.reason.is_some() || self.message.is_some();
        match (&mut options.until, &self.stop_at) {
            (Until::Condition(wanted), stop) => {
                wanted.reason.clone_from(&self.reason);
                wanted.message.clone_from(&self.message);
                wanted.stop = stop.as_deref().map(|stop| Box::new(condition(stop)));
            }
            (Until::Phase(wanted), Some(stop)) if !describes_condition => wanted.stop = Some(stop.clone()),
            (_, None) if !describes_condition => {}
            _ => {
                let message = "`--reason` and `--message` need `--for condition=...`, and `--stop-at` needs a condition or a phase";
                return Err(Error::new(Code::InvalidArgument, message));
            }
        }
        Ok(options)
    }
}

pub(super) fn run(arguments: Arguments, console: &mut Console) -> Result<(), Error> {
    arguments.masking.apply_to(console);
    let options = arguments.options()?;
    let Selection { selector, field_selector, all, .. } = &arguments.selection;
    if *all || selector.is_some() || field_selector.is_some() {
        return run_on_selection(&arguments, &options, console);
    }
    let (paths, names): (Vec<_>, Vec<_>) =
        arguments.targets.into_iter().partition(|word| targets::is_source(word));
    let names: Vec<_> = names.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let mut loaded = targets::load(&paths, &arguments.reading, &Schemas::default())?;
    let (settings, mut progress) =
        (arguments.cluster.options(Some(&arguments.masking)), arguments.output.progress());
    let result = arguments.cluster.run_with(settings, &mut progress, console, async |client| {
        targets::add_named(client, &names, &mut loaded).await?;
        Ok(targets::require_objects(client.wait_all(&loaded, &options).await?, &arguments.reading))
    });
    arguments.output.print(result, progress, "", console)
}

fn run_on_selection(
    arguments: &Arguments,
    options: &WaitOptions,
    console: &mut Console,
) -> Result<(), Error> {
    let words: Vec<_> = arguments.targets.iter().map(|word| word.to_string_lossy()).collect();
    let kind = match &words[..] {
        [kind] if !kind.contains('/') => kind,
        _ => {
            let message = "a selector or `--all` needs exactly one kind, and no names or manifests";
            return Err(Error::new(Code::InvalidArgument, message));
        }
    };
    let (selection, settings) = (&arguments.selection, arguments.cluster.options(Some(&arguments.masking)));
    let mut progress = arguments.output.progress();
    let result = arguments.cluster.run_with(settings, &mut progress, console, async |client| {
        let resource = client.resource_named(kind).await?;
        let mut query = Query::new(&resource.api_version, &resource.kind);
        query.all_namespaces = selection.all_namespaces;
        query.label_selector.clone_from(&selection.selector);
        query.field_selector.clone_from(&selection.field_selector);
        client.report_matching(&query, selection.at_least, options).await
    });
    arguments.output.print(result, progress, "", console)
}
