//! Renames a misspelt key.

use super::{UnknownField, has_form_of, read_again, replacing, stands_alone};
use crate::diagnostic::suggest::{distance, nearest};
use crate::diagnostic::{Code, Diagnostic, Fix, Location, quote};
use crate::path::Segment;

/// In a name this long, two typos still leave no doubt.
const LONG_NAME: usize = 8;

pub(super) fn fix(field: &UnknownField, location: &Location) -> Option<Fix> {
    let names = || field.node.fields().map(|(name, _)| name);
    let meant = nearest(field.key, names()).filter(|name| !field.siblings.contains_key(*name))?;
    let typos = distance(field.key, meant)?;
    let is_near = |written: &str, name: &str| distance(written, name).is_some_and(|its| its <= typos + 1);
    // A field that is there already is hardly meant a second time.
    let is_rival = |name: &str| match field.siblings.contains_key(name) {
        true => distance(field.key, name).is_some_and(|its| its <= typos),
        false => name != meant && is_near(field.key, name),
    };
    let unknown_siblings = || field.siblings.keys().filter(|key| field.node.field(key).is_none());
    let safe = typos <= if meant.len() < LONG_NAME { 1 } else { 2 }
        && !names().any(is_rival)
        && unknown_siblings().filter(|key| is_near(key, meant)).count() == 1
        && has_form_of(field.siblings.get(field.key)?, field.node.field(meant)?)
        && stands_alone(location);
    Some(Fix { title: title(meant), safe, edits: replacing(location, field.key, meant)? })
}

/// Whether the key may be a badly misspelt field.
pub(super) fn resembles_absent_field(field: &UnknownField) -> bool {
    let mut absent = field.node.fields().filter(|(name, _)| !field.siblings.contains_key(*name));
    absent.any(|(name, _)| distance(field.key, name).is_some_and(|typos| typos <= 2))
}

/// For a document that did not load, since its `kind` or `apiVersion` is misspelt.
pub(in crate::validate) fn of_missing_type(finding: &Diagnostic) -> Option<Fix> {
    let (Code::MissingType, [Segment::Key(meant)]) = (finding.code, finding.path.as_ref()?.segments()) else {
        return None;
    };
    let location = finding.location.as_ref()?;
    let written = read_again(location)?;
    let keys = written.keys_of_map_at(location.span.start);
    let near: Vec<_> =
        keys.into_iter().filter(|(key, _)| distance(key, meant).is_some_and(|typos| typos <= 1)).collect();
    let [(key, span)] = near.as_slice() else { return None };
    let location = Location::new(&location.source, span.clone());
    let edits = replacing(&location, key, meant).filter(|_| key != meant)?;
    Some(Fix { title: title(meant), safe: stands_alone(&location), edits })
}

fn title(meant: &str) -> String {
    format!("Rename to {}", quote(meant))
}
