//! Which names can be compared, which may be shown, and which was meant.

use std::collections::HashSet;

use serde_json::Value;

use crate::diagnostic::quote;
use crate::diagnostic::suggest::nearest;
use crate::redact::Redactor;

/// In shorter words, another letter is too often meant, as `api` and `app`.
const SHORTEST_MISSPELT_WORD: usize = 4;
/// That of a label's key with its prefix. The server refuses any longer name.
const LONGEST: usize = 317;
const MOST_LISTED: usize = 5;

/// A name, key or label as the cluster will see it. Other characters mean a variable, a template or an encrypted value.
pub(super) fn is_known(text: &str) -> bool {
    text.len() <= LONGEST
        && text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_' | b'/' | b':'))
}

/// The text of a value, if it has one that [`is_known`].
pub(super) fn known(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty() && is_known(text))
}

/// Whether one name is the other with a typing error, and not its sibling, as `db-2` is of `db-1`.
pub(super) fn is_slip(written: &str, meant: &str) -> bool {
    let words = |name| str::split(name, ['-', '.', '_', '/', ':']);
    let letters = |name| words(name).flat_map(str::bytes).map(|byte| byte.to_ascii_lowercase());
    if letters(written).eq(letters(meant)) {
        return written != meant;
    }
    let mut changed = words(written).zip(words(meant)).filter(|(one, other)| one != other);
    let (Some((one, other)), None) = (changed.next(), changed.next()) else { return false };
    let without_digits = |word| str::bytes(word).filter(|byte| !byte.is_ascii_digit());
    let (short, long) = if one.len() < other.len() { (one, other) } else { (other, one) };
    let is_swap_or_drop = || short.chars().all(|it| short.matches(it).count() <= long.matches(it).count());
    words(written).count() == words(meant).count()
        && !without_digits(one).eq(without_digits(other))
        && (long.len() >= SHORTEST_MISSPELT_WORD || is_swap_or_drop())
        && nearest(long, [short].into_iter()).is_some()
}

/// Keeps secrets out of messages, should one stand where a name belongs.
pub(super) struct Wording<'a> {
    /// `None` if messages may show everything.
    pub(super) redactor: Option<&'a Redactor>,
    /// Sensitive values that the redactor may not have learnt.
    pub(super) hidden: &'a HashSet<Vec<u8>>,
}

impl Wording<'_> {
    pub(super) fn quote(&self, text: &str) -> Option<String> {
        let is_secret = |redactor: &Redactor| {
            self.hidden.contains(text.as_bytes()) || !redactor.sensitive(&text.into()).is_empty()
        };
        (!self.redactor.is_some_and(is_secret)).then(|| quote(text))
    }

    /// Follows a noun, as in "no port `web`".
    pub(super) fn named(&self, text: &str) -> String {
        self.quote(text).unwrap_or_else(|| "of that name".to_owned())
    }

    pub(super) fn did_you_mean(&self, meant: &str) -> Option<String> {
        Some(format!("did you mean {}?", self.quote(meant)?))
    }

    /// The near one of the `choices`, or else all of them if they are few.
    pub(super) fn choose(&self, written: &str, choices: &[&str]) -> Option<String> {
        if let Some(meant) = nearest(written, choices.iter().copied()) {
            return self.did_you_mean(meant);
        }
        let few = Some(choices).filter(|all| (1..=MOST_LISTED).contains(&all.len()))?;
        let quoted: Option<Vec<_>> = few.iter().map(|choice| self.quote(choice)).collect();
        Some(format!("the choices are {}", quoted?.join(", ")))
    }
}

#[cfg(test)]
mod tests {
    use super::is_slip;

    #[test]
    fn a_typing_error_is_a_slip_and_a_sibling_is_not() {
        for (written, meant) in [
            ("shop-confg", "shop-config"),
            ("wbe", "web"),
            ("pg-keys", "gpg-keys"),
            ("shopconfig", "shop-config"),
        ] {
            assert!(is_slip(written, meant), "{written}");
        }
        for (written, meant) in [
            ("rules-0", "rules-1"),
            ("shop-api", "shop-app"),
            ("redis-ha", "redis"),
            ("web", "web"),
            ("db2", "db"),
        ] {
            assert!(!is_slip(written, meant), "{written}");
        }
    }
}
