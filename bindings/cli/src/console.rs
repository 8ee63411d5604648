//! The two output streams and the exit status. Results go to standard output, all else to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, Stderr, Stdout, Write};

use anstream::{AutoStream, ColorChoice};
use kmanifest::manifest::{Loaded, ObjectId};
use kmanifest::redact::{Redactor, Snippets};
use kmanifest::{Code, Diagnostic, Error};
use kmanifest_host::Stream;
use serde::Serialize;

use crate::{activity, finding};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Success = 0,
    /// The input is invalid, or differs.
    Rejected = 1,
    /// The job could not be done.
    Failed = 2,
}

pub(crate) struct Console {
    out: BufWriter<Stdout>,
    out_has_colour: bool,
    err: AutoStream<Stderr>,
    write_error: Option<io::Error>,
    status: Status,
    /// Decides what snippets hide.
    pub(crate) redactor: Redactor,
}

impl Console {
    pub(crate) fn new(colour: clap::ColorChoice) -> Self {
        let choice = match colour {
            clap::ColorChoice::Auto => ColorChoice::Auto,
            clap::ColorChoice::Always => ColorChoice::Always,
            clap::ColorChoice::Never => ColorChoice::Never,
        };
        Self {
            out: BufWriter::new(io::stdout()),
            out_has_colour: AutoStream::new(io::stdout(), choice).current_choice() != ColorChoice::Never,
            err: AutoStream::new(io::stderr(), choice),
            write_error: None,
            status: Status::Success,
            redactor: Redactor::default(),
        }
    }

    /// Prints data exactly as it is.
    pub(crate) fn print(&mut self, text: impl Display) {
        self.write(|out| write!(out, "{text}"));
    }

    pub(crate) fn print_bytes(&mut self, bytes: &[u8]) {
        self.write(|out| out.write_all(bytes));
    }

    pub(crate) fn print_json(&mut self, value: &impl Serialize) {
        self.write(|out| {
            serde_json::to_writer_pretty(&mut *out, value)
                .map_err(io::Error::from)
                .and_then(|()| writeln!(out))
        });
    }

    /// Prints a line for people, in colour where that is wanted.
    pub(crate) fn say(&mut self, line: impl Display) {
        let line = format!("{line}\n");
        if self.out_has_colour { self.print(line) } else { self.print(anstream::adapter::strip_str(&line)) }
    }

    pub(crate) fn flush(&mut self) {
        self.write(Write::flush);
    }

    /// Prints a remark that is no part of the result.
    pub(crate) fn remark(&mut self, line: impl Display) {
        activity::clear();
        let _ = writeln!(self.err, "{line}");
    }

    /// From now on, no source line shows a secret of this input.
    pub(crate) fn learn(&mut self, loaded: &Loaded) {
        self.redactor.learn_all(loaded.manifests());
    }

    /// Shows what loading a stream has found. Its secrets are learnt first, for the sake of the source lines.
    pub(crate) fn report_loading(&mut self, stream: &Stream) -> Result<(), Error> {
        let findings = stream.take_findings();
        if !findings.is_empty() {
            self.flush();
            stream.teach(&mut self.redactor)?;
            self.report(findings.iter().chain(&stream.take_findings()));
        }
        Ok(())
    }

    /// Shows findings that are no part of the result. An error among them sets the exit status.
    pub(crate) fn report<'a>(&mut self, findings: impl IntoIterator<Item = &'a Diagnostic>) {
        self.report_on(None, findings);
    }

    /// The same for findings on one object.
    pub(crate) fn report_on<'a>(
        &mut self,
        id: Option<&ObjectId>,
        findings: impl IntoIterator<Item = &'a Diagnostic>,
    ) {
        let redactor = self.redactor.clone();
        let mut snippets = Snippets::new(&redactor);
        for found in findings {
            self.remark(finding::render(found, id, &mut snippets));
            self.account_for(found);
        }
    }

    /// Shows the findings, except that the last error is returned, to end the command.
    pub(crate) fn report_or_fail(&mut self, mut findings: Vec<Diagnostic>) -> Result<(), Error> {
        let last_error = findings.iter().rposition(Diagnostic::is_error).map(|index| findings.remove(index));
        self.report(&findings);
        last_error.map_or(Ok(()), |error| Err(error.into()))
    }

    /// Raises the exit status if the finding is an error.
    pub(crate) fn account_for(&mut self, found: &Diagnostic) {
        if found.is_error() {
            self.raise(if found.code == Code::Unreadable { Status::Failed } else { Status::Rejected });
        }
    }

    pub(crate) fn fail(&mut self, error: &Error) {
        self.report([error.diagnostic()]);
        self.raise(Status::Failed);
    }

    /// Whether nothing has gone wrong so far.
    pub(crate) fn is_clean(&self) -> bool {
        self.status == Status::Success
    }

    pub(crate) fn raise(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    /// A reader that leaves early, such as `head`, is no failure; a full disk is.
    pub(crate) fn finish(mut self) -> Status {
        self.flush();
        if let Some(error) = self.write_error.take().filter(|error| error.kind() != io::ErrorKind::BrokenPipe)
        {
            self.fail(&Error::new(Code::Unwritable, format!("the output cannot be written: {error}")));
        }
        self.status
    }

    fn write(&mut self, write: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>) {
        activity::clear();
        if self.write_error.is_none() {
            self.write_error = write(&mut self.out).err();
        }
    }
}

/// A comment on a pull request is read by more people than a terminal, and is kept.
pub(crate) fn refuse_secrets_in_markdown(is_markdown: bool, show_secrets: bool) -> Result<(), Error> {
    if is_markdown && show_secrets {
        let message = "`--show-secrets` cannot be used with `-o markdown`, because that output is meant to be published";
        return Err(Error::new(Code::InvalidArgument, message));
    }
    Ok(())
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Keeps a name from the input from steering the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{FFFD}")
}
