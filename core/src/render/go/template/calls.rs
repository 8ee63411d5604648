//! Finds the calls of templates that are not defined, without running anything.

use super::Failure;
use super::tree::{Kind, Node, Operand, Pipe, Templates, Term};
use crate::diagnostic::quote;
use crate::render::go::value::{Stop, Val};

/// A name that is computed cannot be known, and is passed over.
pub(super) fn undefined(templates: &Templates) -> Vec<Failure> {
    let mut calls = Calls::default();
    templates.values().for_each(|body| calls.add_nodes(body));
    calls.0.retain(|(_, name)| !templates.contains_key(*name));
    calls.0.sort_unstable();
    calls.0.into_iter().map(|(at, name)| Failure::new(at, not_defined(name))).collect()
}

pub(super) fn not_defined(name: &[u8]) -> Stop {
    Stop::Error(format!("no template is named {}", quote(&String::from_utf8_lossy(name))))
}

/// The offset of each call, and the name that it calls. The parser's limit on nesting bounds the recursion.
#[derive(Default)]
struct Calls<'a>(Vec<(usize, &'a [u8])>);

impl<'a> Calls<'a> {
    fn add_nodes(&mut self, nodes: &'a [Node]) {
        for node in nodes {
            let (arms, otherwise) = match &node.kind {
                Kind::Choice(arms, otherwise) => (&arms[..], otherwise),
                Kind::Range(arm, otherwise) => (std::slice::from_ref(&**arm), otherwise),
                Kind::Template(name, pipe) => {
                    self.0.push((node.at, &name[..]));
                    pipe.iter().for_each(|pipe| self.add_pipe(pipe));
                    continue;
                }
                Kind::Action(pipe) => {
                    self.add_pipe(pipe);
                    continue;
                }
                Kind::Text(_) | Kind::Break | Kind::Continue => continue,
            };
            for arm in arms {
                self.add_pipe(&arm.pipe);
                self.add_nodes(&arm.body);
            }
            self.add_nodes(otherwise);
        }
    }

    fn add_pipe(&mut self, pipe: &'a Pipe) {
        for command in &pipe.commands {
            if let Term::Function("include", _) = command.head.term
                && let Some(Operand { term: Term::Constant(Val::Str(name)), .. }) = command.arguments.first()
            {
                self.0.push((command.head.at, &name[..]));
            }
            for operand in [&command.head].into_iter().chain(&command.arguments) {
                if let Term::Pipe(inner) = &operand.term {
                    self.add_pipe(inner);
                }
            }
        }
    }
}
