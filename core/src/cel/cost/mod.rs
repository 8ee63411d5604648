//! What an expression costs by the server's reckoning: at worst, when it is compiled, and in fact, when it runs.

mod actual;
mod calls;
mod estimate;
mod path;

pub(super) use actual::{of_call, of_operator, of_result, of_sorting};
pub(super) use estimate::estimate;

/// Of making a list or a map.
pub(super) const NEW_LIST: u64 = 10;
pub(super) const NEW_MAP: u64 = 30;

/// For each character of a text that is read, and of a pattern.
const PER_CHARACTER: f64 = 0.1;
const PER_PATTERN_CHARACTER: f64 = 0.25;

/// The formula by which a function is priced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Price {
    Unit,
    Equality,
    Order,
    Addition,
    Choice,
    Membership,
    Index,
    Dyn,
    ToBytes,
    ToText,
    Contains,
    Affix,
    Matches,
    Find,
    /// Goes through a list or a text once.
    Scan,
    /// Makes something of the size of a text.
    Rewrite,
    Replace,
    Split,
    Join,
    Format,
    Quote,
    /// Reads a text so many times.
    Parse(u8),
    /// Compares all pairs of two lists so many times.
    Sets(u8),
    Slice,
    Flatten,
    Sort,
    Range,
    Reverse,
    Distinct,
    ContainsIp,
    ContainsCidr,
    Validate,
}

/// Rounded up. The server works in floating point here, and so rounds some exact results up too.
fn scaled(size: u64, factor: f64) -> u64 {
    (size as f64 * factor).ceil() as u64
}

fn reading(characters: u64) -> u64 {
    scaled(characters, PER_CHARACTER)
}

fn searching(characters: u64, pattern: u64) -> u64 {
    reading(characters.saturating_add(1)).saturating_mul(scaled(pattern, PER_PATTERN_CHARACTER))
}

fn total(costs: impl IntoIterator<Item = u64>) -> u64 {
    costs.into_iter().fold(0, u64::saturating_add)
}
