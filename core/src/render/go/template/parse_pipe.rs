//! Parses pipelines.

use super::Failure;
use super::parse::Parser;
use super::scan::Parsed;
use super::tree::{Command, Operand, Pipe, Term};
use crate::diagnostic::suggest::nearest;
use crate::render::go::value::{Stop, Val};

impl<'t> Parser<'t> {
    pub(super) fn pipe(&mut self, most_variables: usize) -> Parsed<Pipe<'t>> {
        let (names, declares) = self.targets(most_variables);
        let mut commands = vec![self.command()?];
        while self.scanner.take("|") {
            self.scanner.spaces();
            if self.is_at_end_of_pipe() {
                break;
            }
            let command = self.command()?;
            if matches!(command.head.term, Term::Constant(_) | Term::Dot) && command.head.fields.is_empty() {
                return self.scanner.refuse("expected a function after `|`");
            }
            commands.push(command);
        }
        let slot = |name| {
            self.scope.find(name).filter(|_| !declares).unwrap_or_else(|| self.scope.add(name, declares))
        };
        Ok(Pipe { variables: names.into_iter().map(slot).collect(), commands })
    }

    /// The variables before `:=` or `=`, and whether it is the former.
    fn targets(&mut self, most: usize) -> (Vec<&'t str>, bool) {
        let (start, mut names) = (self.scanner.at, Vec::new());
        self.scanner.spaces();
        while names.len() < most && self.scanner.take("$") {
            names.push(self.scanner.word());
            self.scanner.spaces();
            let declares = self.scanner.take(":=");
            if declares || (!self.scanner.is_at_close() && self.scanner.take("=")) {
                return (names, declares);
            }
            if !self.scanner.take(",") {
                break;
            }
            self.scanner.spaces();
        }
        self.scanner.at = start;
        (Vec::new(), false)
    }

    fn is_at_end_of_pipe(&self) -> bool {
        self.scanner.is_at_close() || self.scanner.rest().starts_with(')') || self.scanner.rest().is_empty()
    }

    fn command(&mut self) -> Parsed<Command<'t>> {
        self.scanner.spaces();
        let mut command = Command { head: self.operand()?, arguments: Vec::new() };
        loop {
            let is_apart = self.scanner.spaces();
            if self.is_at_end_of_pipe() || self.scanner.rest().starts_with('|') {
                return Ok(command);
            }
            if !is_apart {
                return self.scanner.refuse(match self.scanner.rest().starts_with('-') {
                    true => "a name cannot hold `-`; read such a key with `index`".to_owned(),
                    false => format!("expected a space, `|` or `{}` after a value", self.scanner.right),
                });
            }
            command.arguments.push(self.operand()?);
        }
    }

    fn operand(&mut self) -> Parsed<Operand<'t>> {
        let at = self.scanner.at;
        let term = match self.scanner.constant()? {
            Some(constant) => Term::Constant(constant),
            None => self.term()?,
        };
        let fields = if matches!(term, Term::Constant(_)) { Vec::new() } else { self.scanner.fields() };
        if matches!(term, Term::Dot) && fields.is_empty() {
            self.scanner.take(".");
        }
        Ok(Operand { at, term, fields })
    }

    fn term(&mut self) -> Parsed<Term<'t>> {
        if self.scanner.rest().starts_with('.') {
            return Ok(Term::Dot);
        }
        if self.scanner.take("(") {
            let pipe = self.nested(|this| this.pipe(1))?;
            return if self.scanner.take(")") {
                Ok(Term::Pipe(pipe))
            } else {
                self.scanner.refuse("expected `)`")
            };
        }
        let is_variable = self.scanner.take("$");
        match self.scanner.word() {
            name if is_variable => match self.scope.find(name) {
                Some(slot) => Ok(Term::Variable(slot)),
                None => self.scanner.refuse(format!("the variable `${name}` is not declared here")),
            },
            "" => self.scanner.refuse("expected a value or a function"),
            "nil" => Ok(Term::Constant(Val::Nil)),
            word @ ("true" | "false") => Ok(Term::Constant(Val::Bool(word == "true"))),
            name => self.function(name),
        }
    }

    fn function(&self, name: &'t str) -> Parsed<Term<'t>> {
        if let Some(function) = self.functions.get(name) {
            return Ok(Term::Function(name, function));
        }
        let mut failure = Failure::new(self.scanner.at, Stop::Error(format!("unknown function `{name}`")));
        failure.help = match name {
            "required" | "tpl" | "lookup" => {
                Some("only Helm has it; use `fail`, `include` or `ExtraResources`".into())
            }
            _ => nearest(name, self.functions.keys().copied()).map(|near| format!("did you mean `{near}`?")),
        };
        Err(failure)
    }
}
