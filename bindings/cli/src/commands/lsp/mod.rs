//! `kmanifest lsp`
//!
//! One thread answers the editor, and checks each open text alone as it changes. Others survey the files on the disk as
//! `validate` does, which tells the first what kinds there are and what the builds find.

mod actions;
mod assist;
mod client;
mod document;
mod findings;
mod handshake;
mod projects;
mod scope;
mod server;
mod survey;
mod text;
mod uris;

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::mpsc;
use std::{io, thread};

use kmanifest::{Code, Error};
use lsp_server::Message;

use crate::arguments::SchemaArguments;
use crate::console::{Console, Status};
use projects::Projects;
use scope::Scope;
use server::Server;
use survey::Survey;

/// What a main thread has, since every walk over a value recurses.
const STACK_BYTES: usize = 8 << 20;

#[derive(clap::Args)]
#[command(after_help = "An editor starts this command; see docs/guides/set-up-an-editor.md.")]
pub(crate) struct Arguments {
    /// Trust the projects in this folder: run kustomize and Helm on them, and use the URLs and outside paths that they name
    #[arg(long, value_name = "DIR")]
    trust: Vec<PathBuf>,
    /// Do not run kustomize or Helm, even in a trusted project
    #[arg(long)]
    no_build: bool,
    // VS Code's client adds it.
    #[arg(long = "stdio", hide = true)]
    _stdio: bool,
    #[command(flatten)]
    schemas: SchemaArguments,
}

enum Event {
    Message(Message),
    Garbled,
    Surveyed(Scope, Box<Result<Survey, Error>>),
    SurveyEnded(Scope),
    /// The client has said `exit`, or is gone.
    End,
}

pub(super) fn run(arguments: Arguments, console: &mut Console) -> Result<(), Error> {
    if arguments.schemas.sources.iter().any(|source| source == "-") {
        return Err(Error::new(
            Code::InvalidArgument,
            "`--schema` cannot read standard input, which the editor uses",
        ));
    }
    // The message of a panic may quote the text, and editors keep standard error in a log.
    panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(|place| format!(" at {place}")).unwrap_or_default();
        eprintln!("kmanifest has an internal error{place}; please report it");
    }));
    let (sender, events) = mpsc::channel();
    let mut server = Server::new(Projects::new(arguments, sender.clone()));
    spawn(move || client::listen(&sender))
        .map_err(|error| Error::new(Code::Internal, format!("no thread can be started: {error}")))?;
    loop {
        // Messages go first, so that a burst of keystrokes is checked once.
        let event = match events.try_recv() {
            Ok(event) => event,
            Err(_) if server.catch_up() => continue,
            Err(_) => events.recv().unwrap_or(Event::End),
        };
        if matches!(event, Event::End) {
            break;
        }
        server.handle(event);
    }
    if !server.is_shut_down() {
        console.raise(Status::Rejected);
    }
    Ok(())
}

fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().stack_size(STACK_BYTES).spawn(work).map(drop)
}

/// A panic costs one answer, and not the editor's server.
fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).ok()
}
