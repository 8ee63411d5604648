//! Takes the client's messages one by one.

use std::collections::HashMap;

use gen_lsp_types::{
    DidChangeTextDocumentParams, Position, TextDocumentContentChangeEvent as Change, TextEdit, Uri,
};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::document::Document;
use super::findings::to_protocol;
use super::handshake::Terms;
use super::projects::Projects;
use super::scope::Scope;
use super::text::Text;
use super::{Event, actions, assist, client, guarded, uris};
use crate::settings;

type Refusal = (ErrorCode, &'static str);

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

pub(super) struct Server {
    phase: Phase,
    terms: Terms,
    documents: HashMap<Uri, Document>,
    projects: Projects,
}

impl Server {
    pub(super) fn new(projects: Projects) -> Self {
        Self { phase: Phase::Starting, terms: Terms::default(), documents: HashMap::new(), projects }
    }

    pub(super) fn is_shut_down(&self) -> bool {
        self.phase == Phase::ShutDown
    }

    pub(super) fn handle(&mut self, event: Event) {
        match event {
            Event::Message(Message::Request(Request { id, method, params })) => {
                let answer = guarded(|| self.answer(&method, &params));
                client::send(
                    match answer.unwrap_or(Err((ErrorCode::InternalError, "kmanifest has an internal error")))
                    {
                        Ok(result) => Response::new_ok(id, result),
                        Err((code, message)) => Response::new_err(id, code as i32, message.to_owned()),
                    },
                );
            }
            Event::Message(Message::Notification(Notification { method, params }))
                if self.phase == Phase::Serving =>
            {
                if let Some(Err((_, why))) = guarded(|| self.take_note(&method, &params)) {
                    client::log(format!("{method} was ignored: {why}"));
                }
            }
            Event::Garbled => client::log("a message that is not JSON-RPC was ignored".to_owned()),
            Event::Surveyed(scope, result) => {
                self.projects.take(&scope, *result, self.terms.encoding);
                self.documents.values_mut().for_each(|document| document.is_due |= document.scope == scope);
            }
            Event::SurveyEnded(scope) => self.projects.end(&scope),
            Event::Message(_) | Event::End => {}
        }
    }

    /// Does one piece of the work that waits for a pause in the messages. False if there is none.
    pub(super) fn catch_up(&mut self) -> bool {
        if self.phase != Phase::Serving {
            return false;
        }
        self.projects.tend(&Vec::from_iter(self.documents.values().map(|it| (&it.scope, it.file.as_ref()))));
        let mut due = self.documents.iter_mut().filter(|(_, document)| document.is_due);
        let next =
            due.find_map(|(uri, document)| Some((uri, self.projects.survey(&document.scope)?, document)));
        let Some((uri, survey, document)) = next else { return false };
        document.is_due = false;
        let text = &document.text;
        let shown =
            guarded(|| document.findings(text, survey).iter().map(|it| to_protocol(it, text)).collect());
        client::publish(uri.clone(), Some(document.version), shown.unwrap_or_default());
        true
    }

    fn answer(&mut self, method: &str, parameters: &Value) -> Result<Value, Refusal> {
        match (self.phase, method) {
            (Phase::Starting, "initialize") => {
                (self.phase, self.terms) = (Phase::Serving, Terms::new(parameters));
                Ok(self.terms.answer())
            }
            (Phase::Starting, _) => Err((ErrorCode::ServerNotInitialized, "`initialize` must come first")),
            (Phase::ShutDown, _) => Err((ErrorCode::InvalidRequest, "the server is shut down")),
            (_, "initialize") => Err((ErrorCode::InvalidRequest, "the server is initialized already")),
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (_, "textDocument/completion" | "textDocument/hover" | "textDocument/codeAction") => {
                self.answer_on_document(method, parameters)
            }
            _ => Err((ErrorCode::MethodNotFound, "the server has no such method")),
        }
    }

    fn answer_on_document(&self, method: &str, parameters: &Value) -> Result<Value, Refusal> {
        let uri = uri(parameters)?;
        let Some(document) = self.documents.get(&uri) else { return Ok(Value::Null) };
        let survey = self.projects.survey(&document.scope);
        let schemas = || survey.map(|survey| survey.schemas.clone()).unwrap_or_default();
        let position = || read::<Position>(&parameters["position"]);
        Ok(match method {
            "textDocument/completion" => {
                let items = assist::complete(&document.text, position()?, schemas());
                json!({"isIncomplete": survey.is_none(), "items": items})
            }
            "textDocument/hover" => json!(assist::hover(&document.text, position()?, schemas())),
            _ => {
                let wanted = read(parameters)?;
                json!(survey.map(|survey| actions::offer(&wanted, &uri, document, survey)))
            }
        })
    }

    fn take_note(&mut self, method: &str, parameters: &Value) -> Result<(), Refusal> {
        match method {
            "initialized" => self.terms.watch().into_iter().for_each(client::send),
            "textDocument/didOpen" => {
                let opened = &parameters["textDocument"];
                self.open(uri(parameters)?, read(&opened["text"])?, read(&opened["version"])?);
            }
            "textDocument/didChange" => self.change(read(parameters)?),
            "textDocument/didClose" => {
                let uri = uri(parameters)?;
                if self.documents.remove(&uri).is_some() {
                    client::publish(uri, None, Vec::new());
                }
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => self.look_again(),
            "workspace/didChangeWorkspaceFolders" => {
                self.terms.change_folders(&parameters["event"]);
                self.look_again();
            }
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, uri: Uri, text: String, version: i32) {
        let file = uris::path(uri.as_ref());
        // The settings are no YAML. An editor may send them all the same, so that their saving is noticed.
        if file.as_ref().is_some_and(|file| file.ends_with(settings::FILE_NAME)) {
            return;
        }
        let scope = Scope::of(file.as_deref(), &self.terms.folders, None);
        self.projects.mark_stale(&scope);
        let text = Text::new(text, self.terms.encoding);
        self.documents.insert(uri, Document { file, scope, text, version, is_due: true });
    }

    fn change(
        &mut self,
        DidChangeTextDocumentParams { text_document, content_changes }: DidChangeTextDocumentParams,
    ) {
        let Some(document) = self.documents.get_mut(&text_document.text_document_identifier.uri) else {
            return;
        };
        for change in content_changes {
            document.text = match change {
                Change::TextDocumentContentChangePartial(part) => {
                    document.text.edited(&[TextEdit { range: part.range, new_text: part.text }])
                }
                Change::TextDocumentContentChangeWholeDocument(whole) => {
                    Text::new(whole.text, self.terms.encoding)
                }
            };
        }
        (document.version, document.is_due) = (text_document.version, true);
    }

    /// Any file may matter to any other, as a schema, a base or the settings.
    fn look_again(&mut self) {
        for document in self.documents.values_mut() {
            document.scope = Scope::of(document.file.as_deref(), &self.terms.folders, Some(&document.scope));
            self.projects.mark_stale(&document.scope);
        }
    }
}

fn uri(parameters: &Value) -> Result<Uri, Refusal> {
    read(&parameters["textDocument"]["uri"])
}

/// Serde's own error would quote the value.
fn read<T: DeserializeOwned>(value: &Value) -> Result<T, Refusal> {
    T::deserialize(value).map_err(|_| (ErrorCode::InvalidParams, "the parameters do not fit the method"))
}
