//! Parses the actions that give a template its structure.

use std::collections::BTreeMap;

use super::scan::{Parsed, Scanner};
use super::tree::{Arm, Kind, Node, Slot, Templates};
use super::{Failure, MAIN};
use crate::render::go::library::{self, Function};
use crate::render::go::value::{Stop, Text, Val};

const MAX_NESTING: usize = 100;

pub(super) struct Parser<'t> {
    pub(super) scanner: Scanner<'t>,
    pub(super) functions: BTreeMap<&'static str, &'static Function>,
    pub(super) scope: Scope<'t>,
    templates: Templates<'t>,
    depth: usize,
}

/// What is in reach at a place in one template.
#[derive(Default)]
pub(super) struct Scope<'t> {
    names: Vec<&'t str>,
    slots: BTreeMap<&'t str, Vec<Slot>>,
    in_range: bool,
}

impl<'t> Scope<'t> {
    /// Slot 0 is that of `$`.
    pub(super) fn find(&self, name: &str) -> Option<Slot> {
        self.slots.get(name).and_then(|slots| slots.last().copied()).or(name.is_empty().then_some(Some(0)))
    }

    pub(super) fn add(&mut self, name: &'t str, is_declared: bool) -> Slot {
        self.names.push(name);
        let slot = is_declared.then_some(self.names.len());
        self.slots.entry(name).or_default().push(slot);
        slot
    }

    fn keep(&mut self, count: usize) {
        for name in self.names.drain(count.min(self.names.len())..) {
            self.slots.entry(name).or_default().pop();
        }
    }
}

/// What ends a list of nodes. The action of an `else` is left open.
#[derive(PartialEq)]
enum Ending {
    Text,
    End,
    Else,
}

pub(super) fn parse(scanner: Scanner<'_>) -> Parsed<Templates<'_>> {
    let (scope, templates) = Default::default();
    let mut parser = Parser { scanner, functions: library::functions(), scope, templates, depth: 0 };
    match parser.list()? {
        (body, Ending::Text, _) => parser.define(0, MAIN.into(), body).map(|()| parser.templates),
        (_, _, at) => Err(Failure::new(at, Stop::Error("this `end` or `else` has nothing to close".into()))),
    }
}

impl<'t> Parser<'t> {
    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_NESTING {
            let message = format!("actions and parentheses pass the limit of {MAX_NESTING} levels");
            return Err(Failure::new(self.scanner.at, Stop::Limit(message)));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn list(&mut self) -> Parsed<(Vec<Node<'t>>, Ending, usize)> {
        let mut nodes = Vec::new();
        loop {
            let at = self.scanner.at;
            let (text, has_action) = self.scanner.plain_text();
            nodes.extend((!text.is_empty()).then_some(Node { at, kind: Kind::Text(text) }));
            if !has_action {
                return Ok((nodes, Ending::Text, at));
            }
            if self.scanner.comment()? {
                continue;
            }
            self.scanner.spaces();
            let at = self.scanner.at;
            match self.scanner.word() {
                "end" => return self.scanner.close().map(|()| (nodes, Ending::End, at)),
                "else" => return Ok((nodes, Ending::Else, at)),
                word => {
                    nodes.extend(self.nested(|this| this.action(word, at))?.map(|kind| Node { at, kind }))
                }
            }
        }
    }

    fn action(&mut self, word: &str, at: usize) -> Parsed<Option<Kind<'t>>> {
        let kind = match word {
            "if" | "with" | "range" => return self.control(word, at).map(Some),
            "define" | "block" | "template" => return self.named(word, at),
            "break" | "continue" if !self.scope.in_range => {
                return self.scanner.refuse(format!("`{word}` belongs inside a `range`"));
            }
            "break" => Kind::Break,
            "continue" => Kind::Continue,
            _ => {
                self.scanner.at = at;
                Kind::Action(self.pipe(1)?)
            }
        };
        self.scanner.close().map(|()| Some(kind))
    }

    fn control(&mut self, word: &str, at: usize) -> Parsed<Kind<'t>> {
        let (outer, was_in_range, is_range) = (self.scope.names.len(), self.scope.in_range, word == "range");
        let mut arms = Vec::new();
        let otherwise = loop {
            let pipe = self.pipe(if is_range { 2 } else { 1 })?;
            self.scanner.close()?;
            let inner = self.scope.names.len();
            self.scope.in_range |= is_range;
            let (body, ending, _) = self.list()?;
            self.scope.in_range = was_in_range;
            self.scope.keep(inner);
            arms.push(Arm { sets_dot: word != "if", pipe, body });
            match ending {
                Ending::Text => return unended(word, at),
                Ending::End => break Vec::new(),
                Ending::Else => self.scanner.spaces(),
            };
            if is_range || !self.scanner.take(word) {
                self.scanner.close()?;
                break self.until_end(word, at)?;
            }
        };
        self.scope.keep(outer);
        Ok(match arms.pop_if(|_| is_range) {
            Some(arm) => Kind::Range(Box::new(arm), otherwise),
            None => Kind::Choice(arms, otherwise),
        })
    }

    fn until_end(&mut self, word: &str, at: usize) -> Parsed<Vec<Node<'t>>> {
        match self.list()? {
            (body, Ending::End, _) => Ok(body),
            (_, Ending::Else, _) => self.scanner.refuse("expected `end`, not `else`"),
            _ => unended(word, at),
        }
    }

    fn named(&mut self, word: &str, at: usize) -> Parsed<Option<Kind<'t>>> {
        self.scanner.spaces();
        let Some(Val::Str(name)) = self.scanner.constant()? else {
            return self.scanner.refuse(format!("expected a name in quotes after `{word}`"));
        };
        self.scanner.spaces();
        let has_pipe = word == "block" || (word == "template" && !self.scanner.is_at_close());
        let pipe = if has_pipe { Some(self.pipe(1)?) } else { None };
        self.scanner.close()?;
        if word == "define" && self.depth > 1 {
            return Err(Failure::new(at, Stop::Error("`define` belongs outside all other actions".into())));
        }
        if word != "template" {
            let outer = std::mem::take(&mut self.scope);
            let body = self.until_end(word, at)?;
            self.scope = outer;
            self.define(at, name.clone(), body)?;
        }
        Ok((word != "define").then_some(Kind::Template(name, pipe)))
    }

    /// A blank body gives way to another.
    fn define(&mut self, at: usize, name: Text, body: Vec<Node<'t>>) -> Parsed<()> {
        let is_blank = |body: &[Node]| {
            body.iter().all(|node| matches!(node.kind, Kind::Text(text) if text.trim().is_empty()))
        };
        if self.templates.get(&name).is_none_or(|earlier| is_blank(earlier)) {
            self.templates.insert(name, body);
        } else if !is_blank(&body) {
            let message = format!("the template `{}` is defined twice", String::from_utf8_lossy(&name));
            return Err(Failure::new(at, Stop::Error(message)));
        }
        Ok(())
    }
}

fn unended<T>(word: &str, at: usize) -> Parsed<T> {
    Err(Failure::new(at, Stop::Error(format!("this `{word}` has no `end`"))))
}
