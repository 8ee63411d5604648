//! The functions that the server offers to rules.
//!
//! Each library gives `Failure::Mismatch` for a call that is not its own. The receiver of a method comes first.

mod convert;
mod format;
mod lists;
mod network;
mod quantity;
mod semver;
mod strings;
mod time;

use super::budget::Budget;
use super::value::{Failure, Outcome, Val};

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

const NAMES: &str = "add asApproximateFloat asInteger bool bytes charAt cidr compareTo contains containsCIDR \
    containsIP distinct double duration dyn endsWith family find findAll first flatten format \
    format.byte format.date format.datetime format.dns1035Label format.dns1035LabelPrefix format.dns1123Label \
    format.dns1123LabelPrefix format.dns1123Subdomain format.dns1123SubdomainPrefix format.labelValue \
    format.named format.qualifiedName format.uri format.uuid getDate getDayOfMonth getDayOfWeek getDayOfYear \
    getEscapedPath getFullYear getHost getHostname getHours getMilliseconds getMinutes getMonth getPort \
    getQuery getScheme getSeconds hasValue indexOf int ip ip.isCanonical isCIDR isGlobalUnicast isGreaterThan \
    isIP isInteger isLessThan isLinkLocalMulticast isLinkLocalUnicast isLoopback isQuantity isSemver isSorted \
    isURL isUnspecified join last lastIndexOf lists.range lowerAscii major masked matches max min minor \
    optional.none optional.of optional.ofNonZeroValue optional.unwrap or orValue patch prefixLength quantity \
    replace reverse semver sets.contains sets.equivalent sets.intersects sign size slice sort split startsWith \
    string strings.quote sub substring sum timestamp trim type uint unwrapOpt upperAscii url validate value";

pub(super) fn has(name: &str) -> bool {
    NAMES.split(' ').any(|known| known == name)
}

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
