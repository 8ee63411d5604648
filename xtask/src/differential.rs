//! `cargo xtask differential`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use kmanifest::schema::Schemas;
use kmanifest_differential::{Area, Comparison, compare_admission, compare_expressions};
use kmanifest_testkit::api::Api;
use kmanifest_testkit::control_plane::{ControlPlane, Options};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The name of a pair of files in tests/validation; all by default
    #[arg(long = "area", value_name = "NAME")]
    areas: Vec<String>,
    /// Start from the objects in these files and folders instead. Their CRDs are installed
    #[arg(long = "input", value_name = "PATH", conflicts_with_all = ["areas", "record"])]
    inputs: Vec<PathBuf>,
    /// Compare Pod Security, policies and the other plugins instead; see tests/admission
    #[arg(long, conflicts_with_all = ["areas", "record", "kubeconfig"])]
    admission: bool,
    /// Compare the types, costs and results of random CEL expressions instead; --creates says how many
    #[arg(long, conflicts_with_all = ["areas", "inputs", "record", "admission"])]
    expressions: bool,
    /// For --admission: other policies, Namespaces and LimitRanges to install
    #[arg(long, value_name = "PATH", requires = "admission")]
    existing: Vec<PathBuf>,
    /// How many changed objects to create in each area
    #[arg(long, default_value_t = 2000)]
    creates: usize,
    /// How many changed objects to apply over their originals in each area
    #[arg(long, default_value_t = 500)]
    updates: usize,
    /// The seed of the random changes
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Write our findings for the server's release into each case on whose verdict the server agrees
    #[arg(long)]
    record: bool,
    /// Also list the refusals for which we name another field than the server
    #[arg(long)]
    fields: bool,
    /// Another Kubernetes release than that of the tests, such as 1.30.3. Several take turns
    #[arg(long = "release", value_name = "RELEASE")]
    releases: Vec<String>,
    /// Switch these on in the server, as in `EnvFiles=true,ImageVolume=true`
    #[arg(long, value_name = "GATES", conflicts_with_all = ["kubeconfig", "record"])]
    feature_gates: Option<String>,
    /// Answer for this bundled version instead of the server's, to try a later one's gated rules
    #[arg(long = "as", value_name = "VERSION", conflicts_with = "record")]
    version: Option<String>,
    /// Use the server of a running `cargo xtask cluster`
    #[arg(long, value_name = "FILE", conflicts_with = "releases")]
    kubeconfig: Option<PathBuf>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let flags: Vec<_> =
        arguments.feature_gates.iter().map(|gates| format!("--feature-gates={gates}")).collect();
    let start =
        |release| ControlPlane::start_with(&Options { release, flags: flags.clone(), ..Options::default() });
    let mut agrees = match &arguments.kubeconfig {
        Some(kubeconfig) => compare(&Api::connect(kubeconfig)?, arguments)?,
        None => compare(&*start(arguments.releases.first().cloned())?, arguments)?,
    };
    for release in arguments.releases.iter().skip(1) {
        agrees &= compare(&*start(Some(release.clone()))?, arguments)?;
    }
    ensure!(agrees, "the server disagrees");
    Ok(())
}

/// Gives whether the server agrees.
fn compare(api: &Api, arguments: &Arguments) -> Result<bool> {
    if arguments.expressions {
        let tally = compare_expressions(api, arguments.seed, arguments.creates)?;
        print!("{tally}");
        return Ok(tally.agrees());
    }
    if arguments.admission {
        let tally = compare_admission(
            api,
            [&arguments.existing, &arguments.inputs],
            arguments.seed,
            arguments.creates,
        )?;
        print!("{tally}");
        return Ok(tally.disagreements.is_empty());
    }
    let areas = match (arguments.areas.as_slice(), arguments.inputs.as_slice()) {
        ([], []) => Area::all()?,
        (names, []) => names.iter().map(|name| Area::named(name)).collect::<Result<_>>()?,
        (_, inputs) => vec![Area::of_inputs(inputs)?],
    };
    let mut agrees = true;
    for mut area in areas {
        let mut comparison = match &arguments.version {
            Some(version) => Comparison::against(api, &area, Schemas::for_version(version)?)?,
            None => Comparison::new(api, &area)?,
        };
        let (release, confirmed) = (comparison.release(), comparison.cases()?);
        comparison.random(arguments.seed, arguments.creates, arguments.updates)?;
        let tally = comparison.finish();
        print!("{}", tally.describe(&format!("{release} {}", area.name), arguments.fields));
        agrees &= tally.agrees();
        if arguments.record {
            area.record(release, &confirmed)?;
        }
    }
    Ok(agrees)
}
