//! Parses a document again, for masking its source lines and for placing waivers.

use std::ops::Range;

use serde_json::Value;

use super::chunk::record;
use super::limits::{Limits, MOST_SHARES};
use super::spans::Spans;
use super::tape::Kind;
use super::{build, joined};
use crate::diagnostic::Source;

/// What masking needs to know of a text.
pub(crate) enum Outline {
    Parsed(Vec<(Value, Spans)>),
    /// The keys of the top two levels that came before the fault.
    Broken {
        keys: Vec<Range<usize>>,
    },
}

/// The value of an ordinary document, if the build has the fast reader.
pub(crate) fn quick_value(_text: &str) -> Option<Value> {
    #[cfg(feature = "fast-yaml")]
    return super::fast::read(_text, &Limits::default()).map(|(packed, _)| packed.unpack());
    #[cfg(not(feature = "fast-yaml"))]
    None
}

/// The number of nodes in the same sort of document.
#[cfg(feature = "validate")]
pub(crate) fn quick_count(_text: &str) -> Option<usize> {
    #[cfg(feature = "fast-yaml")]
    return super::fast::read(_text, &Limits::default()).map(|(packed, _)| packed.nodes());
    #[cfg(not(feature = "fast-yaml"))]
    None
}

pub(crate) fn outline(source: &Source) -> Outline {
    let (text, is_item) = (source.text.as_str(), source.item_kind.is_some());
    // A bomb that was refused must not go off here. A text that needs more is masked as a broken one is.
    let (tape, outcome) = record(text, &Limits::default().with_share_of_aliases(MOST_SHARES));
    let document = |root| Ok((build::document(&tape, root)?.0, Spans::of(&tape, root, None)));
    // Where objects run together, a Secret's values would pass for those of the other kind.
    if let Ok(documents) = outcome.and_then(|()| tape.roots().map(document).collect())
        && tape.roots().all(|root| joined::find(&tape, root, is_item).is_empty())
    {
        return Outline::Parsed(documents);
    }
    let is_map = |index: &usize| matches!(tape.nodes()[*index].kind, Kind::Map { .. });
    let inner_maps = tape.roots().flat_map(|root| tape.children(root)).filter(is_map);
    let keys = tape.roots().filter(is_map).chain(inner_maps).flat_map(|map| tape.children(map).step_by(2));
    let keys = keys.map(|key| &tape.nodes()[key]).filter(|key| matches!(key.kind, Kind::Scalar(..)));
    let is_followed_by_colon = |span: &Range<usize>| text.as_bytes().get(span.end) == Some(&b':');
    Outline::Broken { keys: keys.map(|key| key.span.clone()).filter(is_followed_by_colon).collect() }
}
