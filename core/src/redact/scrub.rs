//! Removes known secrets from free text, such as an error. Nothing has to stay readable there, so all of them go.

use super::needles::{Fit, Needle, Needles, spellings};
use super::text::{Part, merged, replaced};
use super::{MASK, Reason};

/// A shorter secret is removed only where it stands alone, or `1` would garble every number.
const SHORTEST_INSIDE_A_WORD: usize = 4;
/// Shorter lines of a secret file, such as `}`, say nothing of it.
const SHORTEST_LINE: usize = 8;

/// It spells the secrets out once, for any number of texts.
pub(crate) fn scrubber<I: Iterator<Item = Vec<u8>>>(secrets: I) -> impl Fn(&str) -> String + use<I> {
    let needles = Needles::new(secrets.flat_map(|secret| needles_for(&secret)).collect());
    move |text| {
        let parts = needles.find(text).into_iter().map(|(range, _)| Part { range, reason: Reason::Repeat });
        replaced(text, &merged(parts.collect()), &|_| MASK.to_owned())
    }
}

fn needles_for(secret: &[u8]) -> Vec<Needle> {
    let fit = |length| if length < SHORTEST_INSIDE_A_WORD { Fit::Alone } else { Fit::Anywhere };
    let listed =
        |spell: fn(&u8) -> String, separator| secret.iter().map(spell).collect::<Vec<_>>().join(separator);
    // Go prints a byte slice as `[104 105]` with `%v` and as `{0x68, 0x69}` with `%#v`.
    let mut texts = vec![listed(u8::to_string, " "), listed(|byte| format!("{byte:#x}"), ", ")];
    if let Ok(text) = str::from_utf8(secret) {
        let lines = text.lines().map(str::trim).filter(|line| line.len() >= SHORTEST_LINE);
        texts.extend(lines.chain([text.trim()]).map(str::to_owned));
    }
    let others = texts.into_iter().filter_map(|text| Needle::new(&text, fit(text.len())));
    spellings(secret, fit(secret.len())).into_iter().chain(others).collect()
}
