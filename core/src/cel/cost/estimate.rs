//! The most that an expression can cost, given the bounds in a schema.
//! As `Cost` in cel-go's checker.

use super::calls::Call;
use super::path::{Path, Root, Step};
use super::{NEW_LIST, NEW_MAP, Price, total};
use crate::cel::check::Typed;
use crate::cel::declared::Declared;
use crate::cel::functions::{Library, SIZES_OF_ENTRIES};
use crate::cel::syntax::{Access, Form, Literal, Loop};
use crate::cel::types::Type;

pub(in crate::cel) fn estimate<'s>(whole: &Typed<'_, 's>, subject: Declared<'s>, library: Library) -> u64 {
    let follows_entries = library.has(SIZES_OF_ENTRIES);
    Estimator { root: Root { subject, library }, follows_entries, locals: Vec::new() }.estimate(whole).cost
}

/// The characters of a text, or the elements of a list or map.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub(super) least: u64,
    pub(super) most: u64,
}

/// The sizes within a list or map that the expression builds.
#[derive(Clone, Copy)]
struct Entries {
    is_list: bool,
    key: Size,
    value: Size,
}

#[derive(Clone, Default)]
pub(super) struct Estimate<'e> {
    cost: u64,
    pub(super) path: Path<'e>,
    /// Once it has been worked out.
    pub(super) size: Option<Size>,
    /// For where neither the path nor the type tells.
    fallback: Option<Size>,
    entries: Option<Entries>,
    /// Older releases take this step from the range's path each time that a loop's variable is read.
    late_step: Option<Step<'e>>,
}

struct Estimator<'e, 's> {
    root: Root<'s>,
    follows_entries: bool,
    locals: Vec<(&'e str, Estimate<'e>)>,
}

impl Size {
    pub(super) const UNKNOWN: Self = Self::up_to(u64::MAX);

    pub(super) const fn exactly(size: u64) -> Self {
        Self { least: size, most: size }
    }

    pub(super) const fn up_to(most: u64) -> Self {
        Self { least: 0, most }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self { least: self.least.saturating_add(other.least), most: self.most.saturating_add(other.most) }
    }

    pub(super) fn times(self, other: Self) -> Self {
        Self { least: self.least.saturating_mul(other.least), most: self.most.saturating_mul(other.most) }
    }

    pub(super) fn or(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    fn of_any(sizes: impl Iterator<Item = Self>) -> Self {
        sizes.reduce(Self::or).unwrap_or(Self::exactly(0))
    }
}

impl Entries {
    fn of_list(value: Size) -> Self {
        Self { is_list: true, key: Size::exactly(1), value }
    }

    fn of_either(one: &Estimate, other: &Estimate) -> Option<Self> {
        let (one, other) = one.entries.zip(other.entries)?;
        Some(Self { key: one.key.or(other.key), value: one.value.or(other.value), ..one })
    }
}

impl Estimate<'_> {
    fn costing(cost: u64) -> Self {
        Self { cost, ..Self::default() }
    }

    pub(super) fn size_or_unknown(&self) -> Size {
        self.size.unwrap_or(Size::UNKNOWN)
    }
}

impl<'e, 's> Estimator<'e, 's> {
    fn estimate(&mut self, typed: &Typed<'e, 's>) -> Estimate<'e> {
        match (&typed.expr.form, typed.parts.as_slice()) {
            (Form::Literal(literal), _) => {
                let size = match literal {
                    Literal::Text(text) => text.chars().count(),
                    Literal::Bytes(bytes) => bytes.len(),
                    _ => 1,
                };
                Estimate { size: Some(Size::exactly(size as u64)), ..Estimate::default() }
            }
            (Form::Name(name), _) => self.variable(name),
            (Form::Select(member, access), [of]) => {
                let inner = self.estimate(of);
                match access {
                    Access::Test => Estimate::costing(inner.cost),
                    Access::Optional => Estimate::costing(inner.cost.saturating_add(1)),
                    Access::Plain => {
                        let step = u64::from(matches!(of.result, Type::Map(_) | Type::Struct(_)));
                        let path = inner.path.then(Step::Field(&member.written));
                        Estimate { path, ..Estimate::costing(inner.cost.saturating_add(step)) }
                    }
                }
            }
            (Form::IfPresent, [optional]) => self.estimate(optional),
            (Form::List | Form::Map, _) => self.literal(typed),
            (Form::Loop(kind, names), [range, inner @ ..]) => match kind {
                Loop::OptMap | Loop::OptFlatMap => self.optional_map(*kind, names, range, inner),
                Loop::Bind => self.bind(names, range, inner),
                Loop::SortBy => self.sort_by(typed, names, range, inner),
                _ => {
                    let of_range = self.estimate(range);
                    self.repeated(*kind, names, (of_range, &range.result), inner)
                }
            },
            _ if typed.call.is_some() => self.call(typed),
            (_, terms) => Estimate::costing(total(terms.iter().map(|term| self.sized(term).cost))),
        }
    }

    fn variable(&self, name: &'e str) -> Estimate<'e> {
        match self.locals.iter().rfind(|(known, _)| *known == name) {
            Some((_, Estimate { path, late_step: Some(step), .. })) => {
                Estimate { path: path.then(*step), ..Estimate::costing(1) }
            }
            Some((_, local)) => Estimate { cost: 1, ..local.clone() },
            None => Estimate { path: Path::default().then(Step::Field(name)), ..Estimate::costing(1) },
        }
    }

    fn size(&self, estimate: &Estimate, result: &Type) -> Option<Size> {
        let declared = || estimate.path.most_elements(self.root, None).map(Size::up_to);
        estimate
            .size
            .or_else(declared)
            .or(self.is_scalar(result).then_some(Size::exactly(1)))
            .or(estimate.fallback)
    }

    fn sized(&mut self, typed: &Typed<'e, 's>) -> Estimate<'e> {
        let estimate = self.estimate(typed);
        Estimate { size: self.size(&estimate, &typed.result), ..estimate }
    }

    fn literal(&mut self, typed: &Typed<'e, 's>) -> Estimate<'e> {
        let parts: Vec<_> = typed.parts.iter().map(|part| self.sized(part)).collect();
        let sizes = || parts.iter().map(Estimate::size_or_unknown);
        let (base, count, entries) = match typed.expr.form {
            Form::List => (NEW_LIST, parts.len(), Entries::of_list(Size::of_any(sizes()))),
            _ => {
                let (key, value) =
                    (Size::of_any(sizes().step_by(2)), Size::of_any(sizes().skip(1).step_by(2)));
                (NEW_MAP, parts.len() / 2, Entries { is_list: false, key, value })
            }
        };
        Estimate {
            size: Some(Size::exactly(count as u64)),
            entries: self.follows_entries.then_some(entries),
            ..Estimate::costing(total(parts.iter().map(|part| part.cost).chain([base])))
        }
    }

    fn call(&mut self, typed: &Typed<'e, 's>) -> Estimate<'e> {
        // The order matters to paths: the receiver comes last.
        let (receiver, arguments) =
            typed.parts.split_at(usize::from(typed.expr.is_method).min(typed.parts.len()));
        let in_order = || arguments.iter().chain(receiver);
        let mut parts: Vec<_> = in_order()
            .map(|part| if self.follows_entries { self.sized(part) } else { self.estimate(part) })
            .collect();
        for (estimate, part) in parts.iter_mut().zip(in_order()).filter(|_| !self.follows_entries) {
            estimate.size = self.size(estimate, &part.result);
        }
        parts.rotate_right(receiver.len());
        let mut whole = self.priced(typed, &parts);
        match (typed.call.as_ref().map(|(price, _)| price), parts.as_slice()) {
            (Some(Price::Dyn), [only]) if self.follows_entries => {
                (whole.size, whole.entries) = (only.size, only.entries)
            }
            (Some(Price::Addition), [left, right]) => whole.entries = Entries::of_either(left, right),
            (Some(Price::Choice), [condition, then, otherwise]) => {
                whole.cost = condition.cost.saturating_add(then.cost.max(otherwise.cost));
                whole.size = Some(then.size_or_unknown().or(otherwise.size_or_unknown()));
                whole.entries = Entries::of_either(then, otherwise);
            }
            (Some(Price::Index), [of, _]) if !matches!(typed.parts[0].result, Type::Optional(_)) => {
                (whole.path, whole.size) = (of.path.then(Step::Elements), of.entries.map(|it| it.value));
                whole.size = self.size(&whole, &typed.result).filter(|_| self.follows_entries);
            }
            _ => {}
        }
        whole
    }

    /// By the dearest overload.
    fn priced(&self, typed: &Typed<'e, 's>, parts: &[Estimate<'e>]) -> Estimate<'e> {
        let (mut own, mut size) = (0, None::<Size>);
        for (price, overload) in typed.call.iter().flat_map(|(price, all)| all.iter().map(|it| (*price, *it)))
        {
            let (cost, result) = Call { typed, overload, parts, root: self.root }.estimate(price);
            own = own.max(cost);
            size = size.into_iter().chain(result).reduce(Size::or);
            size = size.or(self.is_scalar(&typed.result).then_some(Size::exactly(1)));
        }
        Estimate { size, ..Estimate::costing(total(parts.iter().map(|part| part.cost).chain([own]))) }
    }

    /// The server expands a macro into a fold, whose steps are in the figures here.
    fn repeated(
        &mut self,
        kind: Loop,
        names: &'e [String],
        (range, range_type): (Estimate<'e>, &Type),
        inner: &[Typed<'e, 's>],
    ) -> Estimate<'e> {
        let outer = self.locals.len();
        let is_list = range.entries.map_or(matches!(range_type, Type::List(_)), |it| it.is_list);
        for (position, name) in names.iter().enumerate() {
            let is_value = position == 1 || (is_list && names.len() == 1);
            let step = if is_value {
                Step::Elements
            } else if is_list {
                Step::Indexes
            } else {
                Step::Keys
            };
            let fallback = range.entries.map(|it| if is_value { it.value } else { it.key });
            let local = match range_type {
                _ if self.follows_entries => {
                    Estimate { path: range.path.then(step), fallback, ..Estimate::default() }
                }
                Type::Dyn => Estimate::default(),
                _ => Estimate { path: range.path.clone(), late_step: Some(step), ..Estimate::default() },
            };
            self.locals.push((name, local));
        }
        let parts: Vec<_> = inner.iter().map(|part| self.sized(part)).collect();
        let item = match (kind, names.first()) {
            (Loop::Filter, Some(kept)) => {
                self.size(&self.variable(kept), range_type.parameters().first().unwrap_or(&Type::Dyn))
            }
            _ => parts.last().and_then(|body| body.size),
        };
        self.locals.truncate(outer);

        let rounds = self.size(&range, range_type).unwrap_or(Size::UNKNOWN);
        let items = Some(Entries::of_list(Size::up_to(item.unwrap_or(Size::UNKNOWN).most)));
        let (once, each, size, entries) = match kind {
            Loop::All => (1, 3, Size::exactly(1), None),
            Loop::Exists => (1, 4, Size::exactly(1), None),
            Loop::ExistsOne { .. } => (2, 2, Size::exactly(1), None),
            Loop::Filter => (NEW_LIST + 1, NEW_LIST + 3, rounds, items),
            Loop::ToMap => (NEW_MAP + 1, 3, rounds, None),
            Loop::ToEntries => (NEW_MAP + 1, 2, rounds, None),
            _ => (NEW_LIST + 1, NEW_LIST + 2, rounds, items),
        };
        let round = total(parts.iter().map(|part| part.cost).chain([each]));
        let cost = total([range.cost, once, round.saturating_mul(rounds.most)]);
        let (size, entries) = if self.follows_entries { (size, entries) } else { (rounds, None) };
        Estimate { size: Some(size), entries, ..Estimate::costing(cost) }
    }

    fn bind(&mut self, names: &'e [String], value: &Typed<'e, 's>, inner: &[Typed<'e, 's>]) -> Estimate<'e> {
        let (value, outer) = (self.sized(value), self.locals.len());
        let local = Estimate { size: None, fallback: value.size, ..value.clone() };
        self.locals.extend(names.iter().map(|name| (name.as_str(), local.clone())));
        let body = inner.first().map(|body| self.sized(body)).unwrap_or_default();
        self.locals.truncate(outer);
        Estimate {
            size: body.size,
            entries: body.entries,
            ..Estimate::costing(total([NEW_LIST, value.cost, body.cost]))
        }
    }

    fn sort_by(
        &mut self,
        typed: &Typed<'e, 's>,
        names: &'e [String],
        range: &Typed<'e, 's>,
        inner: &[Typed<'e, 's>],
    ) -> Estimate<'e> {
        let list = self.sized(range);
        let keys =
            self.repeated(Loop::Map, names, (Estimate { cost: 1, ..list.clone() }, &range.result), inner);
        self.priced(typed, &[Estimate::costing(total([list.cost, NEW_LIST, 1])), keys])
    }

    /// The server works out the receiver twice.
    fn optional_map(
        &mut self,
        kind: Loop,
        names: &'e [String],
        receiver: &Typed<'e, 's>,
        inner: &[Typed<'e, 's>],
    ) -> Estimate<'e> {
        let (receiver, outer) = (self.sized(receiver).cost, self.locals.len());
        // Older releases take its variable for `self`.
        let bound = names.iter().filter(|_| self.follows_entries);
        self.locals.extend(bound.map(|name| (name.as_str(), Estimate::default())));
        let body = total(inner.iter().map(|part| self.sized(part).cost));
        self.locals.truncate(outer);
        Estimate::costing(total([receiver, receiver, body, NEW_LIST + 2, u64::from(kind == Loop::OptMap)]))
    }

    fn is_scalar(&self, given: &Type) -> bool {
        match given {
            Type::Optional(value) => self.follows_entries && self.is_scalar(value),
            _ => {
                matches!(
                    given,
                    Type::Bool | Type::Int | Type::Uint | Type::Double | Type::Duration | Type::Time
                )
            }
        }
    }
}
