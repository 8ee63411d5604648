//! The most that one call can cost, and how large its result can be.
//! As `EstimateCallCost`, and `functionCost` in cel-go.

use super::estimate::{Estimate, Size};
use super::path::{Root, Step};
use super::{NEW_LIST, PER_CHARACTER, Price, reading, scaled, searching, total};
use crate::cel::check::Typed;
use crate::cel::functions::{CHEAP_LIBRARY_EQUALITY, Overload};
use crate::cel::syntax::{Form, Literal};
use crate::cel::types::Type;

pub(super) struct Call<'c, 'e, 's> {
    pub(super) typed: &'c Typed<'e, 's>,
    pub(super) overload: &'c Overload,
    /// The receiver is the first.
    pub(super) parts: &'c [Estimate<'e>],
    pub(super) root: Root<'s>,
}

type Priced = (u64, Option<Size>);

impl Call<'_, '_, '_> {
    pub(super) fn estimate(&self, price: Price) -> Priced {
        let (first, second) = (self.size(0), self.size(1));
        let takes = |position: usize| self.overload.parameters.get(position).unwrap_or(&Type::Dyn);
        let reading_text =
            |position| if *takes(position) == Type::Text { reading(self.size(position).most) } else { 0 };
        let pairs = first.times(first);
        let cost = match price {
            Price::Equality => self.library_equality().unwrap_or(reading(first.most.min(second.most))),
            Price::Order if takes(0).is_sequence_of_bytes() => reading(first.most.min(second.most)),
            Price::Membership if matches!(takes(1), Type::List(_)) => second.most,
            Price::Contains => reading(first.most).saturating_mul(reading(second.most)),
            Price::Affix => reading(second.most),
            Price::Matches if self.overload.is_method => searching(first.most, second.most),
            Price::Scan => self.scan(),
            Price::Format => reading(first.most),
            Price::Parse(times) if !self.overload.is_method => {
                scaled(first.most, f64::from(times) * PER_CHARACTER)
            }
            Price::Sets(times) => scaled(first.times(second).most, times.into()).saturating_add(1),
            Price::ContainsIp => total([4, reading_text(1)]),
            Price::ContainsCidr => total([7, reading_text(1)]),
            Price::Validate => scaled(reading(second.most), 32.0),

            Price::Addition if matches!(takes(0), Type::List(_)) => return (1, Some(first.plus(second))),
            Price::Addition if takes(0).is_sequence_of_bytes() => return read_and_made(first.plus(second)),
            Price::ToBytes if *takes(0) == Type::Text => {
                return (reading(first.most), Some(Size { most: first.most.wrapping_mul(4), ..first }));
            }
            Price::ToText if *takes(0) == Type::Bytes => {
                return (reading(first.most), Some(Size { least: first.least / 4, ..first }));
            }
            // The server's sums wrap around here.
            Price::Quote => {
                let most = first.most.wrapping_mul(2).wrapping_add(2);
                return (reading(first.most), Some(Size { least: first.least.wrapping_add(2), most }));
            }
            Price::Find => return (searching(first.most, second.most), Some(Size::up_to(first.most))),
            Price::Rewrite => return read_and_made(first),
            Price::Replace => return (scaled(first.most, 2.0 * PER_CHARACTER), Some(self.replaced())),
            Price::Split => {
                let most = self.integer(2).map_or(first.most, i64::cast_unsigned);
                return (scaled(first.most, 2.0 * PER_CHARACTER), Some(Size::up_to(most)));
            }
            Price::Join => return read_and_made(self.joined()),
            Price::Slice => {
                let length = self.count(2).unwrap_or(first.most).wrapping_sub(self.count(1).unwrap_or(0));
                return new_list(Size::exactly(length), 1.0);
            }
            Price::Range => return new_list(Size::exactly(self.count(0).unwrap_or(u64::MAX)), 1.0),
            Price::Reverse => return new_list(first, 1.0),
            Price::Flatten if self.parts.len() == 1 => return new_list(first, 1.0),
            Price::Flatten => return new_list(first, self.count(1).unwrap_or(u64::MAX) as f64),
            Price::Distinct => return new_list(pairs, 2.0),
            Price::Sort => {
                let keys = self.parts.len().saturating_sub(1);
                let is_text = takes(keys).parameters().iter().any(Type::is_sequence_of_bytes);
                return new_list(
                    self.size(keys).times(self.size(keys)),
                    if is_text { 2.0 + PER_CHARACTER } else { 2.0 },
                );
            }
            _ => 1,
        };
        (cost, None)
    }

    fn size(&self, position: usize) -> Size {
        self.parts.get(position).map_or(Size::UNKNOWN, Estimate::size_or_unknown)
    }

    fn integer(&self, position: usize) -> Option<i64> {
        if let Form::Literal(Literal::Int(number)) = self.typed.parts.get(position)?.expr.form {
            Some(number)
        } else {
            None
        }
    }

    fn count(&self, position: usize) -> Option<u64> {
        self.integer(position).map(|number| u64::try_from(number).unwrap_or(0))
    }

    /// The type of the receiver's items, and their size. Only the schema counts for that.
    fn items(&self) -> Option<(&Type<'_>, Size)> {
        let most = self.parts.first()?.path.most_elements(self.root, Some(Step::Elements));
        Some((
            self.typed.parts.first()?.result.parameters().first()?,
            most.map_or(Size::UNKNOWN, Size::up_to),
        ))
    }

    fn library_equality(&self) -> Option<u64> {
        let (Form::Binary("=="), [left, right]) = (&self.typed.expr.form, self.typed.parts.as_slice()) else {
            return None;
        };
        match left.result {
            _ if left.result != right.result || !self.root.library.has(CHEAP_LIBRARY_EQUALITY) => None,
            Type::Opaque("Format") => Some(7),
            Type::Opaque("URL") => Some(reading(self.parts.get(1)?.size.map_or(1, |size| size.most))),
            Type::Opaque(_) => Some(1),
            _ => None,
        }
    }

    fn scan(&self) -> u64 {
        let count = self.size(0).most;
        match self.items() {
            Some((item, size)) if item.is_sequence_of_bytes() => count.saturating_mul(reading(size.most) + 1),
            None if self.typed.expr.form.function() != Some("includes") => reading(count),
            _ => count,
        }
    }

    fn replaced(&self) -> Size {
        let (text, old, new) = (self.size(0), self.size(1), self.size(2));
        // An empty text is found between any two characters.
        let bound = |text: u64, old: u64, new: u64, keeps_size: bool| match old {
            0 => text.saturating_add(1).saturating_mul(new).saturating_add(text),
            _ if keeps_size => text,
            _ => ((text as f64 / old as f64).ceil() as u64).saturating_mul(new),
        };
        Size {
            least: bound(text.least, old.most, new.least, old.most <= new.least),
            most: bound(text.most, old.least, new.most, new.most <= old.least),
        }
    }

    fn joined(&self) -> Size {
        let (count, nothing) = (self.size(0), Size::exactly(0));
        let gaps = Size { least: count.least.saturating_sub(1), most: count.most.saturating_sub(1) };
        let between = if self.parts.len() > 1 { self.size(1).times(gaps) } else { nothing };
        self.items().map_or(nothing, |(_, size)| count.times(size)).plus(between)
    }
}

fn read_and_made(text: Size) -> Priced {
    (reading(text.most), Some(text))
}

fn new_list(size: Size, per_item: f64) -> Priced {
    (total([scaled(size.most, per_item), 1, NEW_LIST]), Some(size))
}
