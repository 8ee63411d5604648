//! A parsed template. Each `at` is an offset in its text.

use std::collections::BTreeMap;

use crate::render::go::library::Function;
use crate::render::go::value::{Text, Val};

/// The bodies of the templates, by name.
pub(super) type Templates<'t> = BTreeMap<Text, Vec<Node<'t>>>;

/// A variable's place in its template's frame. One that is assigned but never declared has none.
pub(super) type Slot = Option<usize>;

pub(super) struct Node<'t> {
    pub(super) at: usize,
    pub(super) kind: Kind<'t>,
}

pub(super) enum Kind<'t> {
    Text(&'t str),
    Action(Pipe<'t>),
    /// An `if` or a `with` and each `else if` or `else with`, then the `else`.
    Choice(Vec<Arm<'t>>, Vec<Node<'t>>),
    Range(Box<Arm<'t>>, Vec<Node<'t>>),
    Template(Text, Option<Pipe<'t>>),
    Break,
    Continue,
}

pub(super) struct Arm<'t> {
    pub(super) sets_dot: bool,
    pub(super) pipe: Pipe<'t>,
    pub(super) body: Vec<Node<'t>>,
}

pub(super) struct Pipe<'t> {
    pub(super) variables: Vec<Slot>,
    pub(super) commands: Vec<Command<'t>>,
}

pub(super) struct Command<'t> {
    pub(super) head: Operand<'t>,
    pub(super) arguments: Vec<Operand<'t>>,
}

pub(super) struct Operand<'t> {
    pub(super) at: usize,
    pub(super) term: Term<'t>,
    pub(super) fields: Vec<&'t str>,
}

pub(super) enum Term<'t> {
    Dot,
    Constant(Val),
    Variable(Slot),
    Function(&'t str, &'static Function),
    Pipe(Pipe<'t>),
}
