//! Tells a secret that is written out from a reference to one, and from a setting.

use std::ops::Range;

use super::names::{Hint, hint, is_one_of};

const SETTINGS: &str =
    "0 1 disabled enabled false no none null oauth2 off on optional required true x509 yes ~";
const SCHEMES: &str = "Basic Bearer Token";
const FILE_ENDINGS: &str = "crt json key p12 pem txt yaml yml";
/// How the references of SOPS, Vault's injectors, vals, Grafana, 1Password, AWS and others start.
const REFERENCE_STARTS: &str = "ENC[ vault: ref+ $__ %env( op:// arn:aws os.environ file:/";
const BRACKETS: [(&str, &str); 4] = [("{{", "}}"), ("`cat ", "`"), ("$(", ")"), ("${", "}")];

/// The secret in a value whose name gives this hint. Of `Bearer abc`, that is `abc`.
pub(super) fn secret_part(text: &str, hint: Hint) -> Option<Range<usize>> {
    let (mut start, end) = (text.len() - text.trim_start().len(), text.trim_end().len());
    let mut value = text.get(start..end)?;
    let credential = value.split_once(' ').filter(|(scheme, _)| is_one_of(scheme, SCHEMES));
    if let Some((_, credential)) = credential {
        (start, value) = (end - credential.len(), credential);
    }
    if let Some(default) = default_of_variable(value) {
        let offset = end - 1 - default.len();
        return secret_part(default, hint).map(|part| offset + part.start..offset + part.end);
    }
    let is_secret = match hint {
        _ if is_no_secret(value) || is_file(value) => false,
        Hint::Likely if credential.is_none() => !is_plain(value),
        Hint::Faint => !is_url(value) && !value.contains([' ', '\n', '{', ',', '*']) && looks_random(value),
        Hint::UnlessNamed => !is_name_of_a_secret(value),
        _ => true,
    };
    is_secret.then_some(start..end)
}

/// Whether a value can stand in the open wherever it is.
pub(super) fn is_no_secret(value: &str) -> bool {
    value.is_empty() || is_one_of(value, SETTINGS) || super::is_stand_in(value) || is_reference(value)
}

/// The length of the `{{ action }}`, `$(VAR)` or `${VAR}` with which a text starts. It may hold spaces and quotes.
pub(super) fn leading_reference(text: &str) -> Option<usize> {
    const LONGEST: usize = 400;
    let (open, close) = BRACKETS.into_iter().find(|(open, _)| text.starts_with(open))?;
    let inside = &text[open.len()..text.floor_char_boundary(LONGEST)];
    inside.find(close).filter(|end| !inside[..*end].contains('\n')).map(|end| open.len() + end + close.len())
}

fn is_reference(value: &str) -> bool {
    let is_placeholder = value.strip_prefix('<').and_then(|it| it.strip_suffix('>')).is_some_and(is_plain);
    if is_placeholder
        || value.starts_with("<path:")
        || REFERENCE_STARTS.split(' ').any(|it| value.starts_with(it))
    {
        return true;
    }
    let (mut rest, mut has_reference) = (value, false);
    while let Some(first) = rest.chars().next() {
        match leading_reference(rest).or_else(|| leading_variable(rest)) {
            Some(length) if !holds_a_literal(&rest[..length]) => {
                (rest, has_reference) = (&rest[length..], true)
            }
            _ if first.is_alphanumeric() => return false,
            _ => rest = &rest[first.len_utf8()..],
        }
    }
    has_reference
}

/// `$TOKEN` and `$http_authorization` are variables. `$ecret` is a password.
fn leading_variable(text: &str) -> Option<usize> {
    let rest = text.strip_prefix('$')?;
    let name = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '.').next()?;
    let has_digits = name.contains(|c: char| c.is_ascii_digit());
    let is_variable = match name.contains(|c: char| c.is_ascii_lowercase()) {
        true => !has_digits && (name.contains(['_', '.']) || hint(name).is_some()),
        false => name.len() == 1 || (!name.is_empty() && !looks_random(name)),
    };
    is_variable.then_some(1 + name.len())
}

/// As in `{{ "hunter2" | b64enc }}` and `{{ .password | default "hunter2" }}`.
fn holds_a_literal(reference: &str) -> bool {
    let is_given = |(at, _)| {
        let before: &str = reference[..at].trim_end_matches([' ', '(', '-']);
        ["{{", "b64enc", "default", "quote"].iter().any(|word| before.ends_with(word))
    };
    reference.starts_with("{{") && reference.match_indices(['"', '\'']).any(is_given)
}

/// The `x` of `${VAR:-x}`, `${VAR:=x}` and Spring's `${VAR:x}`.
fn default_of_variable(value: &str) -> Option<&str> {
    let inside = value.strip_prefix("${")?.strip_suffix('}').filter(|inside| !inside.contains('}'))?;
    let (name, after) = inside.split_once(':')?;
    // In `${env:NAME}`, what follows the colon is the name.
    let is_springs =
        hint(name).is_some() && !name.eq_ignore_ascii_case("secret") && !after.starts_with(['?', '+']);
    after
        .strip_prefix(['-', '='])
        .or(is_springs.then_some(after))
        .filter(|default| !default.starts_with("${"))
}

fn is_name_of_a_secret(value: &str) -> bool {
    let is_name =
        value.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-');
    is_name
        && value
            .split('-')
            .skip(1)
            .any(|word| is_one_of(word, "auth cert config credentials creds secret secrets tls"))
}

fn is_file(value: &str) -> bool {
    let folder = ["/", "./", "../", "~/"].iter().find_map(|root| value.strip_prefix(root)?.split_once('/'));
    let is_path = folder.is_some_and(|(folder, _)| {
        folder.bytes().all(|byte| byte.is_ascii_lowercase() || b".-_".contains(&byte))
    });
    let has_ending = value.rsplit_once('.').is_some_and(|(_, ending)| is_one_of(ending, FILE_ENDINGS));
    let is_path = is_path && !value.rsplit('/').next().is_some_and(looks_random);
    (is_path || has_ending) && value.bytes().all(is_in_name)
}

fn is_url(value: &str) -> bool {
    value
        .split_once("://")
        .is_some_and(|(scheme, rest)| scheme.bytes().all(is_in_name) && !rest.contains(char::is_whitespace))
}

/// Words, a small number, a duration or an address.
fn is_plain(value: &str) -> bool {
    let is_words = value.bytes().all(|byte| byte.is_ascii_alphabetic() || b" -_.,".contains(&byte));
    let digits =
        value.trim_start_matches(['+', '-']).trim_end_matches(['d', 'h', 'm', 's']).replacen('.', "", 1);
    let is_amount = value.len() < 8 && digits.parse::<u32>().is_ok();
    is_amount || is_url(value) || (is_words && !value.split(' ').any(looks_random))
}

/// No name of an object has such characters, or changes so often between letters, capitals and digits.
pub(super) fn looks_random(value: &str) -> bool {
    let is_word = |word: &str| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_change = |pair: &&[u8]| {
        let is_one_digit = pair[0].is_ascii_digit() != pair[1].is_ascii_digit();
        (is_one_digit && pair.iter().all(u8::is_ascii_alphanumeric))
            || (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
    };
    let changes = value.as_bytes().windows(2).filter(is_change).count();
    // A generated name, such as `db-7h2k9f8b5c`, starts with a word.
    let is_generated = value.split_once('-').is_some_and(|(first, _)| is_word(first));
    !value.bytes().all(is_in_name) || (!is_generated && changes >= 3 && changes * 5 >= value.len())
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-_./~".contains(&byte)
}
