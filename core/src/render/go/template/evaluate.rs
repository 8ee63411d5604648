//! Evaluates pipelines.

use super::MissingKey;
use super::run::Machine;
use super::tree::{Operand, Pipe, Slot, Term};
use crate::render::go::library::{self, Function};
use crate::render::go::value::{Outcome, Val, fail};

const PIPE_LEVELS: usize = 4;

/// What a function or a method is given.
#[derive(Clone, Copy)]
struct Given<'a> {
    dot: &'a Val,
    written: &'a [Operand<'a>],
    piped: Option<&'a Val>,
}

impl<'a> Given<'a> {
    fn nothing(dot: &'a Val) -> Self {
        Self { dot, written: &[], piped: None }
    }

    fn count(&self) -> usize {
        self.written.len() + usize::from(self.piped.is_some())
    }
}

impl Machine<'_> {
    pub(super) fn pipe(&mut self, pipe: &Pipe, dot: &Val) -> Outcome {
        self.descend(PIPE_LEVELS)?;
        let mut piped = None;
        for command in &pipe.commands {
            if matches!(command.head.term, Term::Constant(Val::Nil)) {
                return fail("`nil` can only be an argument");
            }
            let given = Given { dot, written: &command.arguments, piped: piped.as_ref() };
            // A null that leaves a command becomes a missing value.
            piped = Some(match self.operand(&command.head, &given)? {
                Val::Nil => Val::Missing,
                value => value,
            });
        }
        let value = piped.unwrap_or(Val::Missing);
        self.levels -= PIPE_LEVELS;
        pipe.variables.iter().try_for_each(|slot| self.assign(*slot, &value)).map(|()| value)
    }

    fn operand(&mut self, operand: &Operand, given: &Given) -> Outcome {
        self.at = operand.at;
        self.runtime.work(1 + operand.fields.len())?;
        let nothing = Given::nothing(given.dot);
        let mut value = match &operand.term {
            Term::Function(name, function) => {
                self.call(name, function, None, if operand.fields.is_empty() { given } else { &nothing })
            }
            _ if operand.fields.is_empty() && given.count() > 0 => fail("only a function takes arguments"),
            Term::Dot => Ok(given.dot.clone()),
            Term::Constant(constant) => Ok(constant.clone()),
            Term::Variable(slot) => self.variable(*slot),
            Term::Pipe(pipe) => self.pipe(pipe, given.dot),
        }?;
        for (at, name) in operand.fields.iter().enumerate() {
            self.at = operand.at;
            let given = if at + 1 == operand.fields.len() { given } else { &nothing };
            value = match library::method(&value, name) {
                Some(method) => self.call(name, method, Some(&value), given),
                None => self.field(&value, name, given.count() > 0),
            }?;
        }
        Ok(value)
    }

    fn variable(&self, slot: Slot) -> Outcome {
        let value = slot.and_then(|slot| self.variables.get(slot).cloned());
        value.map_or_else(|| fail("this variable is not declared; declare it with `:=`"), Ok)
    }

    fn field(&self, owner: &Val, name: &str, has_arguments: bool) -> Outcome {
        let found = match owner {
            Val::Missing => None,
            _ if has_arguments => return fail(format!("the field `{name}` takes no arguments")),
            Val::Map(_) => owner.get(name),
            Val::Struct(_) if name.starts_with(char::is_uppercase) && owner.field(name).is_some() => {
                owner.field(name)
            }
            _ => return fail(format!("cannot read the field `{name}` of {}", owner.described())),
        };
        match (found, self.missing_key, owner) {
            (Some(value), ..) => Ok(value),
            (_, MissingKey::Error, _) => {
                fail(format!("the key `{name}` is missing, and `missingkey=error` is set"))
            }
            (_, MissingKey::Zero, Val::Map(map)) => Ok(map.zero()),
            _ => Ok(Val::Missing),
        }
    }

    fn call(&mut self, name: &str, function: &Function, receiver: Option<&Val>, given: &Given) -> Outcome {
        let (at, mut arguments) = (self.at, Vec::from_iter(receiver.cloned()));
        function.check_count(name, arguments.len() + given.count())?;
        // `and` and `or` stop at the first operand that decides.
        let deciding = matches!(name, "and" | "or").then_some(name == "or");
        for operand in given.written {
            let value = self.operand(operand, &Given::nothing(given.dot))?;
            if deciding.is_some_and(|truth| truth == value.is_true()) {
                return Ok(value);
            }
            self.at = operand.at;
            function.accept(name, &mut arguments, value, matches!(operand.term, Term::Constant(_)))?;
        }
        self.at = at;
        given.piped.map_or(Ok(()), |value| function.accept(name, &mut arguments, value.clone(), false))?;
        if name == "include" {
            self.include(&arguments)
        } else {
            function.call(name, &arguments, &mut self.runtime)
        }
    }
}
