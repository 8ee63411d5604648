//! `file:` URIs and the paths that they name.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::folders;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// The real path. `None` for what is not on this machine's disk, such as a buffer with no name.
pub(super) fn path(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file:")?;
    let rest = rest.strip_prefix("//").map_or(rest, |rest| rest.strip_prefix("localhost").unwrap_or(rest));
    let path = percent_decode_str(rest).decode_utf8().ok()?;
    let inner = path.strip_prefix('/')?;
    // On Windows the drive comes first.
    Some(folders::real(Path::new(if cfg!(windows) { inner } else { &path })))
}

pub(super) fn of(path: &Path) -> Uri {
    let path = folders::with_slashes(&folders::absolute(path));
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED)).into()
}
