//! The way to the editor and back.

use std::io::{self, ErrorKind};
use std::sync::mpsc::Sender;

use gen_lsp_types::{Diagnostic, MessageType, PublishDiagnosticsParams, ShowMessageParams, Uri};
use lsp_server::{Message, Notification};
use serde::Serialize;

use super::Event;

/// `Connection::stdio` would stop at a malformed message, with an error that quotes it, secrets and all.
pub(super) fn listen(events: &Sender<Event>) {
    let mut input = io::stdin().lock();
    loop {
        let event = match Message::read(&mut input) {
            Ok(Some(Message::Notification(it))) if it.method == "exit" => break,
            Ok(Some(message)) => Event::Message(message),
            Err(error) if error.kind() == ErrorKind::InvalidData => Event::Garbled,
            Ok(None) | Err(_) => break,
        };
        if events.send(event).is_err() {
            break;
        }
    }
    let _ = events.send(Event::End);
}

/// With the pipe closed there is nobody to tell, and the input ends too.
pub(super) fn send(message: impl Into<Message>) {
    let _ = message.into().write(&mut io::stdout().lock());
}

pub(super) fn publish(uri: Uri, version: Option<i32>, diagnostics: Vec<Diagnostic>) {
    notify("textDocument/publishDiagnostics", PublishDiagnosticsParams { uri, version, diagnostics });
}

pub(super) fn warn(message: String) {
    notify("window/showMessage", ShowMessageParams { kind: MessageType::Warning, message });
}

pub(super) fn log(message: String) {
    notify("window/logMessage", ShowMessageParams { kind: MessageType::Warning, message });
}

fn notify(method: &str, parameters: impl Serialize) {
    send(Notification::new(method.to_owned(), parameters));
}
