//! What stands in for a masked value, and how it is recognised in a manifest that must not be applied.

use hmac::{Hmac, Mac};
use sha2::Sha256;

use crate::gostd::hex::hex;

/// What stands in for a masked value.
pub const MASK: &str = "*******";

const HASH_START: &str = "hmac-sha256:";
/// Enough to tell values apart, and short enough to read.
const HASH_BYTES: usize = 12;

pub(super) fn hash(hasher: &Hmac<Sha256>, secret: &[u8]) -> String {
    let digest = hasher.clone().chain_update(secret).finalize().into_bytes();
    let hex: String = hex(&digest[..HASH_BYTES]);
    format!("{HASH_START}{hex}")
}

pub(super) fn is_stand_in(text: &str) -> bool {
    text == MASK
        || text.strip_prefix(HASH_START).is_some_and(|hex| hex.len() == hex_length(hex) && has_hash(text))
}

/// Whether a text has a mask or a hash in it. Stars that only draw a line or a banner do not count.
#[cfg(feature = "validate")]
pub(crate) fn has_stand_in(text: &str) -> bool {
    let is_drawing = |line: &str| {
        let runs = || line.split(|c| c != '*').filter(|run| !run.is_empty());
        let frames_a_title = match line.split(MASK).collect::<Vec<_>>()[..] {
            [before, title, _] => {
                let before = before.trim_end_matches([' ', '#', '/']);
                title.starts_with(' ')
                    && title.ends_with(' ')
                    && (before.is_empty() || before.ends_with(['"', '\'']))
            }
            _ => false,
        };
        runs().all(|run| run != MASK) || frames_a_title
    };
    // Every text of every object comes here, and few have either character.
    memchr::memchr2(b'*', b':', text.as_bytes()).is_some()
        && ((text.contains(MASK) && !text.lines().all(is_drawing)) || has_hash(text))
}

/// False only if no part of the text [has one](has_stand_in).
#[cfg(feature = "validate")]
pub(crate) fn may_have_stand_in(text: &str) -> bool {
    text.contains(MASK) || text.contains(HASH_START)
}

fn has_hash(text: &str) -> bool {
    text.contains(HASH_START)
        && text.split(HASH_START).skip(1).any(|after| hex_length(after) == 2 * HASH_BYTES)
}

fn hex_length(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_hexdigit).count()
}
