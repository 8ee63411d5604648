//! `kmanifest render`

mod failure;
mod files;
mod flags;
mod functions;
mod inputs;
mod output;
mod words;

use std::io::{self, Write};

use kmanifest::cluster::{Client, ClientOptions};
use kmanifest::render::{RenderInputs, Rendered, Renderer, RunningStep};
use kmanifest::{Code, Error};
use kmanifest_host::{ConnectOptions, HttpsTransport};

use crate::Extensions;
use crate::console::{Console, printable};
use files::Files;
pub(crate) use flags::Arguments;
use functions::Functions;

/// As much as a main thread has, for Python code that recurses.
const STACK_BYTES: usize = 8 << 20;

pub(super) fn run(arguments: &Arguments, extensions: Extensions, console: &mut Console) -> Result<(), Error> {
    arguments.masking.apply_to(console);
    for flag in arguments.ignored.given() {
        console.remark(format_args!(
            "note: `{flag}` is ignored, since no container is run and no project is read"
        ));
    }
    let functions = Functions::new(&arguments.running, &extensions)?;
    let mut files = Files { reading: &arguments.reading, console };
    let inputs = inputs::load(arguments, &mut files)?;
    let expected = arguments.output.expect.as_deref().map(|path| files.data(path)).transpose()?;
    if !console.is_clean() {
        return Ok(());
    }
    let schemas = arguments.schemas.load(&arguments.reading)?;
    let (catalogs, read) = (arguments.schemas.catalogs()?, arguments.reading.side_read_options());
    let renderer =
        functions.renderer.clone().with_schemas(schemas).finding_schemas_with(move |objects, schemas| {
            catalogs.add_schemas(objects.iter().copied(), schemas, &read)
        });
    let renderer = renderer.observed_by(|step| {
        let _ = writeln!(io::stderr(), "{step}");
    });
    let outcome = match functions.may_wait || arguments.cluster.is_wanted() {
        true => render_waiting(renderer, &inputs, arguments),
        false => renderer.render_now(&inputs, &arguments.options()),
    };
    match outcome.map_err(|error| failure::explained(error, arguments, &inputs, &extensions)) {
        Err(error) if failure::is_obstacle(&error) => return Err(error),
        Err(error) => console.report([error.diagnostic()]),
        Ok(rendered) => {
            for name in functions.never_called() {
                console.remark(format_args!("warning: no step called `{}` of `--function`", printable(name)));
            }
            output::print(&rendered, expected.as_deref(), console);
        }
    }
    Ok(())
}

/// A render changes nothing, so Ctrl-C may simply end the process.
fn render_waiting(
    renderer: Renderer,
    inputs: &RenderInputs,
    arguments: &Arguments,
) -> Result<Rendered, Error> {
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().thread_stack_size(STACK_BYTES).build();
    let runtime =
        runtime.map_err(|error| Error::new(Code::Internal, format!("no runtime can be started: {error}")))?;
    let step = RunningStep::default();
    let mut renderer = renderer.noting_step_in(&step);
    let work = async {
        if arguments.cluster.is_wanted() {
            renderer = renderer.with_cluster(connect(arguments).await?);
        }
        renderer.render(inputs, &arguments.options()).await
    };
    let outcome = runtime.block_on(async { tokio::time::timeout(arguments.timeout, work).await });
    // A function or a name look-up may still be running.
    runtime.shutdown_background();
    outcome.unwrap_or_else(|_| {
        let limit = humantime::format_duration(arguments.timeout);
        Err(step.timeout_error(&limit.to_string()).with_help("`--timeout` sets the limit"))
    })
}

async fn connect(arguments: &Arguments) -> Result<Client, Error> {
    let mut how = ConnectOptions::default();
    how.kubeconfig.clone_from(&arguments.cluster.kubeconfig);
    how.context.clone_from(&arguments.cluster.kube_context);
    let transport = HttpsTransport::connect(&how).await?;
    let mut options = ClientOptions::default();
    options.namespace = transport.namespace().map(str::to_owned);
    options.sensitive.clone_from(&arguments.masking.sensitive);
    options.visible.clone_from(&arguments.masking.visible);
    options.show_secrets = arguments.masking.show_secrets;
    Ok(Client::new(transport, options))
}
