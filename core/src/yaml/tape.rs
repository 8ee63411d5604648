//! A document as a flat list of nodes. Aliases stay references here, so that their cost is known, and
//! can be refused, before any is expanded.

use std::borrow::Cow;
use std::ops::Range;

use super::limits::Limits;
use super::scalar::Typing;
use crate::diagnostic::Code;

/// The ratio earns a document's aliases no more than this, or than its own size.
const MOST_EARNED_NODES: usize = 1_000_000;
const MOST_EARNED_BYTES: usize = 64 << 20;

pub(super) struct Node<'a> {
    pub(super) kind: Kind<'a>,
    pub(super) span: Range<usize>,
}

pub(super) enum Kind<'a> {
    Scalar(Cow<'a, str>, Typing),
    /// The nodes from the next one up to `end` are inside.
    List {
        end: usize,
    },
    Map {
        end: usize,
    },
    Alias {
        target: usize,
    },
}

/// Something wrong at a place in the text. It never quotes a value.
#[derive(Debug)]
pub(super) struct TextError {
    pub(super) code: Code,
    pub(super) message: String,
    pub(super) help: Option<&'static str>,
    pub(super) span: Range<usize>,
}

impl TextError {
    pub(super) fn new(code: Code, message: impl Into<String>, span: Range<usize>) -> Self {
        Self { code, message: message.into(), help: None, span }
    }

    pub(super) fn syntax(message: impl Into<String>, span: Range<usize>) -> Self {
        Self::new(Code::Syntax, message, span)
    }

    pub(super) fn with_help(self, help: &'static str) -> Self {
        Self { help: Some(help), ..self }
    }
}

/// The size of a node with its aliases expanded.
#[derive(Clone, Copy, Default)]
struct Cost {
    nodes: usize,
    bytes: usize,
    depth: usize,
}

impl Cost {
    fn add(&mut self, part: Self) {
        self.nodes = self.nodes.saturating_add(part.nodes);
        self.bytes = self.bytes.saturating_add(part.bytes);
        self.depth = self.depth.max(part.depth);
    }
}

pub(super) struct Tape<'a> {
    nodes: Vec<Node<'a>>,
    open: Vec<usize>,
    has_alias: bool,
    limits: Limits,
}

impl<'a> Tape<'a> {
    pub(super) fn new(limits: Limits) -> Self {
        Self { nodes: Vec::with_capacity(64), open: Vec::new(), has_alias: false, limits }
    }

    pub(super) fn nodes(&self) -> &[Node<'a>] {
        &self.nodes
    }

    pub(super) fn scalar(&mut self, text: Cow<'a, str>, typing: Typing, span: Range<usize>) {
        self.nodes.push(Node { kind: Kind::Scalar(text, typing), span });
    }

    pub(super) fn alias(&mut self, target: usize, span: Range<usize>) -> Result<(), TextError> {
        if self.open.contains(&target) {
            return Err(TextError::syntax("this alias is inside the value that it refers to", span));
        }
        self.has_alias = true;
        self.nodes.push(Node { kind: Kind::Alias { target }, span });
        Ok(())
    }

    pub(super) fn open_list(&mut self, start: usize) -> Result<(), TextError> {
        self.open(Kind::List { end: usize::MAX }, start)
    }

    pub(super) fn open_map(&mut self, start: usize) -> Result<(), TextError> {
        self.open(Kind::Map { end: usize::MAX }, start)
    }

    fn open(&mut self, kind: Kind<'a>, start: usize) -> Result<(), TextError> {
        if self.open.len() >= self.limits.depth() {
            return Err(TextError::new(Code::LimitExceeded, self.limits.too_deep(), start..start));
        }
        self.open.push(self.nodes.len());
        self.nodes.push(Node { kind, span: start..start });
        Ok(())
    }

    /// Ends the innermost collection: after its closing bracket or, in block style, with its last node.
    pub(super) fn close(&mut self, bracket_end: Option<usize>) {
        let Some(index) = self.open.pop() else { return };
        let count = self.nodes.len();
        let last_end = || self.children(index).last().map_or(0, |last| self.nodes[last].span.end);
        let text_end = bracket_end.unwrap_or_else(last_end);
        let node = &mut self.nodes[index];
        node.span.end = text_end.max(node.span.start);
        if let Kind::List { end } | Kind::Map { end } = &mut node.kind {
            *end = count;
        }
    }

    /// The node that `index` is or, for an alias, refers to.
    pub(super) fn resolve(&self, index: usize) -> usize {
        match self.nodes[index].kind {
            Kind::Alias { target } => target,
            _ => index,
        }
    }

    /// The top node of each document.
    pub(super) fn roots(&self) -> impl Iterator<Item = usize> {
        self.siblings(0..self.nodes.len())
    }

    /// A list's items, or a map's keys and values in turn.
    pub(super) fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        self.siblings(index + 1..self.after(index))
    }

    fn siblings(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let inside = move |index: usize| (index < range.end).then_some(index);
        std::iter::successors(inside(range.start), move |index| inside(self.after(*index)))
    }

    fn after(&self, index: usize) -> usize {
        match self.nodes[index].kind {
            Kind::List { end } | Kind::Map { end } => end.min(self.nodes.len()),
            _ => index + 1,
        }
    }

    /// Refuses aliases that would expand past the limits, given the length of the document's text.
    pub(super) fn check_expansion(&self, own_bytes: usize) -> Result<(), TextError> {
        if !self.has_alias {
            return Ok(());
        }
        let limits = &self.limits;
        let earned = |own: usize, most: usize| own.saturating_mul(limits.max_alias_ratio).min(most.max(own));
        let budget = Cost {
            nodes: limits.max_alias_nodes.max(earned(self.nodes.len(), MOST_EARNED_NODES)),
            bytes: limits.max_alias_bytes.max(earned(own_bytes, MOST_EARNED_BYTES)),
            depth: limits.depth(),
        };
        let costs = vec![Cost::default(); self.nodes.len()];
        let mut expansion = Expansion { tape: self, budget, spent: Cost::default(), costs };
        self.roots().try_for_each(|root| expansion.measure(root, 0).map(drop))
    }
}

struct Expansion<'t, 'a> {
    tape: &'t Tape<'a>,
    budget: Cost,
    spent: Cost,
    costs: Vec<Cost>,
}

impl Expansion<'_, '_> {
    fn measure(&mut self, index: usize, level: usize) -> Result<Cost, TextError> {
        let node = &self.tape.nodes[index];
        let mut cost = Cost { nodes: 1, ..Cost::default() };
        match &node.kind {
            Kind::Scalar(text, _) => cost.bytes = text.len(),
            Kind::Alias { target } => {
                cost = self.costs[*target];
                self.spent.add(Cost { depth: level + cost.depth, ..cost });
                if let Some(message) = self.overdraft() {
                    return Err(TextError::new(Code::LimitExceeded, message, node.span.clone()));
                }
            }
            Kind::List { .. } | Kind::Map { .. } => {
                for child in self.tape.children(index) {
                    cost.add(self.measure(child, level + 1)?);
                }
                cost.depth += 1;
            }
        }
        self.costs[index] = cost;
        Ok(cost)
    }

    fn overdraft(&self) -> Option<String> {
        let (unit, most) = if self.spent.nodes > self.budget.nodes {
            ("nodes", self.budget.nodes)
        } else if self.spent.bytes > self.budget.bytes {
            ("bytes", self.budget.bytes)
        } else {
            return (self.spent.depth > self.budget.depth).then(|| self.tape.limits.too_deep());
        };
        Some(format!(
            "aliases expand past the limit of {most} {unit} (`max_alias_{unit}`, `max_alias_ratio`)"
        ))
    }
}
