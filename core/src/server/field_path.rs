//! The paths of selectable fields and of CEL rules, such as `.spec.limits['example.com/gpu']`.
//! As `ValidFieldPath`.

/// `None` if the path is malformed.
pub(super) fn keys(mut path: &str, takes_brackets: bool) -> Option<Vec<String>> {
    let mut keys = Vec::new();
    while !path.is_empty() {
        let key;
        (key, path) = match path.strip_prefix('.') {
            Some(rest) => token(rest).map(|(name, rest)| (name.to_owned(), rest))?,
            None => bracketed(path).filter(|_| takes_brackets)?,
        };
        keys.push(key);
    }
    Some(keys)
}

fn bracketed(path: &str) -> Option<(String, &str)> {
    let (quoted, rest) = token(path.strip_prefix('[')?)?;
    Some((unescape(quoted.strip_prefix('\'')?.strip_suffix('\'')?)?, rest.strip_prefix(']')?))
}

/// Splits off quoted text, one punctuation mark, or all up to the next one.
fn token(text: &str) -> Option<(&str, &str)> {
    let length = match text.starts_with('\'') {
        true => text
            .as_bytes()
            .windows(2)
            .position(|pair| matches!(pair, [before, b'\''] if *before != b'\\'))
            .map(|at| at + 2),
        false => text.find(['.', '[', ']']).map(|at| at.max(1)),
    };
    text.split_at_checked(length.unwrap_or(text.len())).filter(|_| !text.is_empty())
}

fn unescape(text: &str) -> Option<String> {
    let (mut plain, mut chars) = (String::new(), text.chars());
    while let Some(c) = chars.next() {
        plain.push(match if c == '\\' { chars.next() } else { None } {
            None => c,
            Some('a') => '\x07',
            Some('b') => '\x08',
            Some('f') => '\x0c',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('v') => '\x0b',
            Some(escaped @ ('\'' | '\\')) => escaped,
            Some(_) => return None,
        });
    }
    Some(plain)
}
