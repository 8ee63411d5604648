//! Removes known secrets from free text, in the spellings in which programs echo them.

use std::collections::HashSet;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use serde_json::Value;

use super::MASK;

/// A shorter secret is removed only where it stands alone, or `1` would garble every number.
const SHORTEST_INSIDE_A_WORD: usize = 4;
/// Shorter lines of a secret file, such as `}`, say nothing of it.
const SHORTEST_LINE: usize = 8;

pub(crate) fn scrub(text: &str, secrets: impl Iterator<Item = Vec<u8>>) -> String {
    scrubber(secrets)(text)
}

/// For many texts, as it spells the secrets out only once.
pub(crate) fn scrubber(secrets: impl Iterator<Item = Vec<u8>>) -> impl Fn(&str) -> String {
    let needles: HashSet<String> = secrets.flat_map(|secret| spellings(&secret)).collect();
    move |text| without(text, &needles)
}

fn without(text: &str, needles: &HashSet<String>) -> String {
    let in_word = |c: char| c.is_ascii_alphanumeric();
    // Marking first, so that overlapping secrets leave no part of each other behind.
    let mut hidden = vec![false; text.len()];
    for needle in needles.iter().filter(|needle| !needle.trim().is_empty()) {
        for (start, _) in text.match_indices(needle.as_str()) {
            let end = start + needle.len();
            let joins_word = text[..start].ends_with(in_word) || text[end..].starts_with(in_word);
            if needle.len() >= SHORTEST_INSIDE_A_WORD || !joins_word {
                hidden[start..end].fill(true);
            }
        }
    }
    let mut scrubbed = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        if !hidden[at] {
            scrubbed.push(c);
        } else if at == 0 || !hidden[at - 1] {
            scrubbed.push_str(MASK);
        }
    }
    scrubbed
}

fn spellings(secret: &[u8]) -> Vec<String> {
    let listed =
        |spell: fn(&u8) -> String, separator| secret.iter().map(spell).collect::<Vec<_>>().join(separator);
    // Go prints a byte slice as `[104 105]` with `%v` and as `{0x68, 0x69}` with `%#v`.
    let mut spellings = vec![
        STANDARD.encode(secret),
        STANDARD_NO_PAD.encode(secret),
        listed(u8::to_string, " "),
        listed(|byte| format!("{byte:#x}"), ", "),
    ];
    if let Ok(text) = str::from_utf8(secret) {
        spellings.extend(
            text.lines().map(str::trim).filter(|line| line.len() >= SHORTEST_LINE).map(str::to_owned),
        );
        let escaped = escape(text);
        let for_html = escaped.replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026");
        // An error may quote JSON that quotes the last-applied copy.
        for once in [escaped, for_html] {
            let twice = escape(&once);
            spellings.extend([escape(&twice), twice, once]);
        }
        spellings.extend([text.to_owned(), text.trim().to_owned()]);
    }
    spellings
}

fn escape(text: &str) -> String {
    let quoted = Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}
