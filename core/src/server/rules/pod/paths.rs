//! The forms of file paths.
//! As `validatePathNoBacksteps`, `validateLocalDescendingPath` and `ValidateLocalNonReservedPath`.

use crate::format::Format;

pub(in crate::server::rules) const NO_BACKSTEP: Format =
    Format { name: "a path with no `..` in it", rule: "", accepts: has_no_backstep };

pub(super) const DESCENDING: Format =
    Format { name: "a relative path with no `..` in it", rule: "", accepts: is_descending };

/// The kubelet keeps its own files in a volume under names that start with two dots.
pub(super) const IN_VOLUME: Format =
    Format { accepts: |path| is_descending(path) && !path.starts_with(".."), ..DESCENDING };

pub(super) fn is_descending(path: &str) -> bool {
    !path.starts_with('/') && has_no_backstep(path)
}

fn has_no_backstep(path: &str) -> bool {
    path.split('/').all(|step| step != "..")
}
