//! What the functions of `functions.rs` do.
//!
//! Each library gives `Failure::Mismatch` for a call that is not its own. The receiver of a method comes first.

mod convert;
mod format;
mod interpolate;
mod lists;
mod network;
mod quantity;
mod semver;
mod strings;
mod time;

use super::budget::Budget;
use super::value::{Failure, Outcome, Val};

pub(super) use interpolate::{Piece, pieces};
pub(super) use lists::sorted;
pub(super) use quantity::Amount;
pub(super) use semver::Version;
pub(super) use strings::search;

type Library = for<'a> fn(&str, &[Val<'a>], &mut Budget) -> Outcome<'a>;

const LIBRARIES: [Library; 8] = [
    strings::call,
    convert::call,
    lists::call,
    time::call,
    network::call,
    quantity::call,
    semver::call,
    format::call,
];

pub(super) fn call<'a>(name: &str, arguments: &[Val<'a>], budget: &mut Budget) -> Outcome<'a> {
    if let ("size", [sized]) = (name, arguments) {
        return match sized {
            Val::Text(text) => budget.spend_bytes(text.len() / 10).map(|()| Val::count(text.chars().count())),
            _ => sized.len().map(Val::count).ok_or(Failure::Mismatch),
        };
    }
    arguments.iter().try_for_each(|argument| budget.spend_on(argument))?;
    let mut outcomes = LIBRARIES.iter().map(|library| library(name, arguments, budget));
    let result =
        outcomes.find(|outcome| !matches!(outcome, Err(Failure::Mismatch))).ok_or(Failure::Mismatch)??;
    budget.spend_on(&result).map(|()| result)
}
