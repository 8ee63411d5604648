//! What can be told from a query's brackets, before its dialect is known.

/// Whether the text is kubectl's. RFC 9535 has a brace only in a string, and a string only in brackets.
pub(crate) fn has_braces(text: &str) -> bool {
    outside_strings(text).any(|(_, c, _)| c == '{')
}

/// Splits `QUERY=VALUE` at the first `=` that is outside brackets and braces.
#[cfg(feature = "cluster")]
pub(crate) fn split_at_equals(text: &str) -> Option<(&str, &str)> {
    let (at, ..) = outside_strings(text).find(|(_, c, is_enclosed)| *c == '=' && !is_enclosed)?;
    Some((&text[..at], &text[at + 1..]))
}

/// The characters that are neither escaped nor quoted, each with its offset and whether brackets or braces enclose it.
fn outside_strings(text: &str) -> impl Iterator<Item = (usize, char, bool)> {
    let (mut brackets, mut in_braces, mut mark, mut is_escaped) = (0_usize, false, None, false);
    text.char_indices().filter_map(move |(at, c)| {
        match (mark, c) {
            _ if is_escaped => is_escaped = false,
            (_, '\\') => is_escaped = mark.is_some() || in_braces,
            (Some(_), _) => mark = mark.filter(|mark| *mark != c),
            (None, '\'' | '"') if brackets > 0 => mark = Some(c),
            (None, '[') => brackets += 1,
            (None, ']') => brackets = brackets.saturating_sub(1),
            (None, _) => {
                in_braces = c == '{' || (in_braces && c != '}');
                return Some((at, c, in_braces || brackets > 0));
            }
        }
        None
    })
}
