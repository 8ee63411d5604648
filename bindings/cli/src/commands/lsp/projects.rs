//! Keeps the latest survey of each scope, and has at most one under way for it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use kmanifest::{Diagnostic, Error};

use super::findings::to_protocol;
use super::scope::Scope;
use super::survey::{Order, Survey};
use super::text::{Encoding, Text};
use super::{Arguments, Event, client, guarded, spawn, uris};
use crate::settings::read_file;

pub(super) struct Projects {
    arguments: Arguments,
    events: Sender<Event>,
    all: HashMap<Scope, Project>,
}

#[derive(Default)]
struct Project {
    /// It stays if a later one fails, so that a slip in the settings does not bring back every waived finding.
    survey: Option<Survey>,
    is_running: bool,
    is_stale: bool,
    /// What the user was told last, and need not hear again.
    told: HashSet<String>,
    has_faulty_settings: bool,
}

impl Projects {
    pub(super) fn new(arguments: Arguments, events: Sender<Event>) -> Self {
        Self { arguments, events, all: HashMap::new() }
    }

    pub(super) fn survey(&self, scope: &Scope) -> Option<&Survey> {
        self.all.get(scope)?.survey.as_ref()
    }

    pub(super) fn mark_stale(&mut self, scope: &Scope) {
        self.all.entry(scope.clone()).or_default().is_stale = true;
    }

    /// Starts the surveys that are due, and forgets the scopes that have no open file.
    pub(super) fn tend(&mut self, open: &[(&Scope, Option<&PathBuf>)]) {
        self.all.retain(|scope, project| {
            let is_needed = project.is_running || open.iter().any(|(own, _)| *own == scope);
            if !is_needed {
                project.show_fault(scope, None, Encoding::default());
            }
            is_needed
        });
        for (scope, project) in self.all.iter_mut().filter(|(_, it)| it.is_stale && !it.is_running) {
            let order = Order {
                scope: scope.clone(),
                open: open
                    .iter()
                    .filter(|(own, _)| *own == scope)
                    .filter_map(|(_, file)| file.cloned())
                    .collect(),
                schemas: self.arguments.schemas.clone(),
                builds: !self.arguments.no_build,
                is_trusted: scope.is_within(&self.arguments.trust),
                is_first: project.survey.is_none(),
            };
            let events = self.events.clone();
            let started = spawn(move || {
                let tell = |event| drop(events.send(event));
                guarded(|| order.carry_out(|it| tell(Event::Surveyed(order.scope.clone(), Box::new(it)))));
                tell(Event::SurveyEnded(order.scope));
            });
            (project.is_stale, project.is_running) = (started.is_err(), started.is_ok());
        }
    }

    pub(super) fn take(&mut self, scope: &Scope, result: Result<Survey, Error>, encoding: Encoding) {
        let Some(project) = self.all.get_mut(scope) else { return };
        let fault = result.as_ref().err().map(Error::diagnostic);
        project.show_fault(scope, fault, encoding);
        let troubles = result.iter().flat_map(|survey| &survey.troubles);
        let describe = |trouble: &Diagnostic| match &trouble.help {
            Some(help) => format!("kmanifest: {trouble}; {help}"),
            None => format!("kmanifest: {trouble}"),
        };
        let messages: HashSet<_> = troubles.chain(fault).map(describe).collect();
        messages.difference(&project.told).cloned().for_each(client::warn);
        project.told = messages;
        project.survey = result.ok().or(project.survey.take());
    }

    pub(super) fn end(&mut self, scope: &Scope) {
        if let Some(project) = self.all.get_mut(scope) {
            project.is_running = false;
        }
    }
}

impl Project {
    /// A fault in the settings is also marked in their file.
    fn show_fault(&mut self, scope: &Scope, fault: Option<&Diagnostic>, encoding: Encoding) {
        let Some(file) = &scope.settings else { return };
        let fault = fault.filter(|fault| fault.file.as_deref().map(Path::new) == Some(file));
        if std::mem::replace(&mut self.has_faulty_settings, fault.is_some()) || fault.is_some() {
            let text = String::from_utf8_lossy(&read_file(file, "it").unwrap_or_default()).into_owned();
            let shown = fault.map(|fault| to_protocol(fault, &Text::new(text, encoding)));
            client::publish(uris::of(file), None, Vec::from_iter(shown));
        }
    }
}
