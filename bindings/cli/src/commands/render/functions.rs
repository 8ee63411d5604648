//! The functions that the flags add to the built-in ones.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use kmanifest::cluster::BoxFuture;
use kmanifest::render::protocol::{FunctionRequest, FunctionResponse};
use kmanifest::render::{Function, Interpreter, Renderer, ScriptOptions};
use kmanifest::{Code, Error};
use kmanifest_host::GrpcFunction;
use tokio::runtime::Handle;

use super::flags::FunctionFlags;
use super::words::pairs;
use crate::extensions::{Perform, PythonicFactory};
use crate::{Extensions, PythonicOptions};

pub(super) const PYTHONIC: &str = "function-pythonic";

type Call<'a> = BoxFuture<'a, Result<FunctionResponse, Error>>;

pub(super) struct Functions {
    pub(super) renderer: Renderer,
    /// Whether any of them has to be waited for.
    pub(super) may_wait: bool,
    called: Vec<(String, Arc<AtomicBool>)>,
}

impl Functions {
    pub(super) fn new(flags: &FunctionFlags, extensions: &Extensions) -> Result<Self, Error> {
        let (mut renderer, mut called) = (Renderer::default(), Vec::new());
        let pythonic = extensions.pythonic.clone().filter(|_| flags.allow_python);
        let scripts = script_options(flags)?;
        let interpreter = extensions.interpreter.clone().filter(|_| scripts != ScriptOptions::default());
        let may_wait = pythonic.is_some()
            || interpreter.is_some()
            || flags.allow_development
            || !flags.addresses.is_empty();
        if let Some(perform) = interpreter {
            renderer = renderer.with_scripts(scripts, Blocking(perform));
        }
        if let Some(factory) = pythonic {
            let options = PythonicOptions {
                python_path: flags.python_path.clone(),
                render_unknowns: flags.render_unknowns,
                crossplane_v1: flags.crossplane_v1,
            };
            let pythonic = Pythonic { factory, options, made: OnceLock::new() };
            renderer = renderer.with_function(PYTHONIC, OnThread(Arc::new(pythonic)));
        }
        for (name, address) in pairs("--function", &flags.addresses)? {
            let remote = Remote { function: GrpcFunction::new(&address)?, called: Arc::default() };
            called.push((name.clone(), Arc::clone(&remote.called)));
            renderer = renderer.with_function(&name, remote);
        }
        if flags.allow_development {
            renderer = renderer.with_development(|address| Ok(Arc::new(GrpcFunction::new(address)?)));
        }
        Ok(Self { renderer, may_wait, called })
    }

    /// A misspelt name would otherwise leave the step to a built-in function, unnoticed.
    pub(super) fn never_called(&self) -> impl Iterator<Item = &str> {
        self.called
            .iter()
            .filter(|(_, called)| !called.load(Ordering::Relaxed))
            .map(|(name, _)| name.as_str())
    }
}

fn script_options(flags: &FunctionFlags) -> Result<ScriptOptions, Error> {
    let mut options = ScriptOptions::default();
    (options.allow_kcl, options.allow_python) = (flags.allow_kcl, flags.allow_python);
    options.allow_kcl_fetch = flags.allow_kcl_fetch;
    for entry in &flags.kcl_source {
        // A source may have a `=` of its own, as in `?tag=1.0`.
        let malformed = || Error::new(Code::InvalidArgument, "`--kcl-source` takes `SOURCE=PATH`");
        let (source, path) = entry.rsplit_once('=').ok_or_else(malformed)?;
        options.kcl_sources.insert(source.to_owned(), path.to_owned());
    }
    for entry in &flags.function_folder {
        let by_own_name = || Some((Path::new(entry).file_name()?.to_str()?, entry.as_str()));
        let nameless =
            || Error::new(Code::InvalidArgument, "this `--function-folder` needs a name: `NAME=DIR`");
        let (name, folder) = entry.split_once('=').or_else(by_own_name).ok_or_else(nameless)?;
        options.function_folders.insert(name.to_owned(), folder.to_owned());
    }
    Ok(options)
}

/// Scripts block, and the time limit has to hold all the same.
struct Blocking(Arc<Perform>);

impl Interpreter for Blocking {
    fn perform(&self, task: String) -> BoxFuture<'_, Result<String, Error>> {
        let perform = Arc::clone(&self.0);
        Box::pin(async move {
            let outcome = tokio::task::spawn_blocking(move || perform(&task)).await;
            outcome.map_err(|_| Error::new(Code::Internal, "the script ended unexpectedly"))?
        })
    }
}

struct Remote {
    function: GrpcFunction,
    called: Arc<AtomicBool>,
}

impl Function for Remote {
    fn run<'a>(&'a self, request: &'a FunctionRequest) -> Call<'a> {
        self.called.store(true, Ordering::Relaxed);
        self.function.run(request)
    }
}

struct Pythonic {
    factory: Arc<PythonicFactory>,
    options: PythonicOptions,
    made: OnceLock<Result<Arc<dyn Function>, Error>>,
}

/// Python code blocks, and the time limit has to hold all the same.
struct OnThread(Arc<Pythonic>);

impl Function for OnThread {
    fn run<'a>(&'a self, request: &'a FunctionRequest) -> Call<'a> {
        let (pythonic, request) = (Arc::clone(&self.0), request.clone());
        let call = move || {
            let function = pythonic.made.get_or_init(|| (pythonic.factory)(&pythonic.options)).clone()?;
            Handle::current().block_on(function.run(&request))
        };
        Box::pin(async move {
            let outcome = tokio::task::spawn_blocking(call).await;
            outcome
                .map_err(|_| Error::new(Code::Internal, "the call of function-pythonic ended unexpectedly"))?
        })
    }
}
