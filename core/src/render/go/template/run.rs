//! Runs the nodes of a template.

use super::tree::{Arm, Kind, Node, Pipe, Slot, Templates};
use super::{Mark, MissingKey, Output};
use crate::render::go::format;
use crate::render::go::library::Runtime;
use crate::render::go::value::{Outcome, Stop, Val, fail};

const MAX_OUTPUT: usize = 8 << 20;
/// A level stands for at most 1 KB of stack in a debug build, so a pipeline counts as several.
const MAX_LEVELS: usize = 1500;

pub(super) struct Machine<'t> {
    templates: &'t Templates<'t>,
    pub(super) runtime: Runtime,
    pub(super) missing_key: MissingKey,
    pub(super) output: Output,
    /// The offset of what is running.
    pub(super) at: usize,
    pub(super) variables: Vec<Val>,
    pub(super) levels: usize,
}

#[derive(PartialEq)]
enum Flow {
    Next,
    Break,
    Continue,
}

impl<'t> Machine<'t> {
    pub(super) fn new(templates: &'t Templates<'t>, runtime: Runtime, missing_key: MissingKey) -> Self {
        Self {
            templates,
            runtime,
            missing_key,
            output: Output::default(),
            at: 0,
            variables: Vec::new(),
            levels: 0,
        }
    }

    pub(super) fn template(&mut self, name: &[u8], dot: &Val) -> Outcome<()> {
        let Some(body) = self.templates.get(name) else { return Err(super::calls::not_defined(name)) };
        let outer = std::mem::replace(&mut self.variables, vec![dot.clone()]);
        self.descend(1)?;
        self.list(body, dot)?;
        self.levels -= 1;
        self.variables = outer;
        Ok(())
    }

    pub(super) fn include(&mut self, arguments: &[Val]) -> Outcome {
        let [Val::Str(name), dot] = arguments else { return fail("`include` takes a name and a value") };
        let outer = std::mem::take(&mut self.output);
        self.template(name, &if dot.is_nil() { Val::Missing } else { dot.clone() })?;
        Ok(Val::str(std::mem::replace(&mut self.output, outer).text))
    }

    pub(super) fn descend(&mut self, levels: usize) -> Outcome<()> {
        self.levels += levels;
        if self.levels > MAX_LEVELS {
            return Err(Stop::Limit(format!(
                "`include`, `template` and the actions in them pass the limit of {MAX_LEVELS} levels"
            )));
        }
        self.runtime.work(1)
    }

    pub(super) fn assign(&mut self, slot: Slot, value: &Val) -> Outcome<()> {
        let Some(slot) = slot else { return fail("this variable is not declared; declare it with `:=`") };
        if slot >= self.variables.len() {
            self.runtime.work((slot - self.variables.len()) / 8)?;
            self.variables.resize(slot + 1, Val::Missing);
        }
        if let Some(variable) = self.variables.get_mut(slot) {
            variable.clone_from(value);
        }
        Ok(())
    }

    fn list(&mut self, nodes: &[Node], dot: &Val) -> Outcome<Flow> {
        self.descend(1)?;
        let mut flow = Flow::Next;
        for node in nodes {
            self.at = node.at;
            flow = match &node.kind {
                Kind::Text(text) => self.write(node.at, text.as_bytes(), true),
                Kind::Action(pipe) => self.action(node.at, pipe, dot),
                Kind::Choice(arms, otherwise) => self.choice(arms, otherwise, dot),
                Kind::Range(arm, otherwise) => self.range(arm, otherwise, dot),
                Kind::Template(name, pipe) => self.invoke(name, pipe.as_ref(), dot),
                Kind::Break => Ok(Flow::Break),
                Kind::Continue => Ok(Flow::Continue),
            }?;
            if flow != Flow::Next {
                break;
            }
        }
        self.levels -= 1;
        Ok(flow)
    }

    fn invoke(&mut self, name: &[u8], pipe: Option<&Pipe>, dot: &Val) -> Outcome<Flow> {
        let dot = pipe.map_or(Ok(Val::Missing), |pipe| self.pipe(pipe, dot))?;
        self.template(name, &dot).map(|()| Flow::Next)
    }

    fn action(&mut self, at: usize, pipe: &Pipe, dot: &Val) -> Outcome<Flow> {
        let value = self.pipe(pipe, dot)?;
        if pipe.variables.is_empty() { self.print(at, &value) } else { Ok(Flow::Next) }
    }

    fn print(&mut self, at: usize, value: &Val) -> Outcome<Flow> {
        self.at = at;
        let mut text = Vec::new();
        match value {
            Val::Missing => text.extend(b"<no value>"),
            _ => format::print(&mut text, value)?,
        }
        self.write(at, &text, false)
    }

    fn write(&mut self, at: usize, text: &[u8], is_verbatim: bool) -> Outcome<Flow> {
        let written = self.output.text.len();
        if written + text.len() > MAX_OUTPUT {
            return Err(Stop::Limit(format!(
                "the output is larger than the limit of {} MiB",
                MAX_OUTPUT >> 20
            )));
        }
        self.runtime.work(1)?;
        self.runtime.allocate(text.len())?;
        self.output.marks.push(Mark { written: written as u32, at: at as u32, is_verbatim });
        self.output.text.extend_from_slice(text);
        Ok(Flow::Next)
    }

    fn choice(&mut self, arms: &[Arm], otherwise: &[Node], dot: &Val) -> Outcome<Flow> {
        for arm in arms {
            let value = self.pipe(&arm.pipe, dot)?;
            if value.is_true() {
                return self.list(&arm.body, if arm.sets_dot { &value } else { dot });
            }
        }
        self.list(otherwise, dot)
    }

    fn range(&mut self, arm: &Arm, otherwise: &[Node], dot: &Val) -> Outcome<Flow> {
        let whole = self.pipe(&arm.pipe, dot)?;
        let mut is_empty = true;
        self.descend(1)?;
        for (key, item) in self.members(&whole, arm.pipe.variables.len())? {
            is_empty = false;
            for (slot, value) in arm.pipe.variables.iter().rev().zip([&item, &key]) {
                self.assign(*slot, value)?;
            }
            if self.list(&arm.body, &item)? == Flow::Break {
                break;
            }
        }
        let flow = if is_empty { self.list(otherwise, dot)? } else { Flow::Next };
        self.levels -= 1;
        Ok(flow)
    }

    fn members<'v>(
        &mut self,
        whole: &'v Val,
        variables: usize,
    ) -> Outcome<Box<dyn Iterator<Item = (Val, Val)> + 'v>> {
        let numbered = |(at, item): (usize, Val)| (Val::int(at), item);
        Ok(match whole {
            Val::Missing => Box::new(std::iter::empty()),
            Val::List(list) => Box::new(list.items.iter().cloned().enumerate().map(numbered)),
            Val::Bytes(bytes) => Box::new(bytes.iter().map(Val::byte).enumerate().map(numbered)),
            Val::Int(count, kind) if variables < 2 => {
                Box::new((0..*count).map(|at| (Val::Nil, Val::Int(at, *kind))))
            }
            // The body may change the map.
            Val::Map(map) => {
                self.runtime.work(map.entries.borrow().len())?;
                Box::new(map.entries.borrow().clone().into_iter().map(|(key, item)| (Val::Str(key), item)))
            }
            _ => return fail(format!("`range` takes a list, a map or a count, not {}", whole.described())),
        })
    }
}
