//! U+0085, U+2028 and U+2029, which end a line for kubectl and are ordinary characters in YAML 1.2.

use std::ops::Range;

use super::tape::{Kind, Tape, TextError};

/// Refuses the first that kubectl would not keep as it is written.
pub(super) fn check(text: &str, tape: &Tape) -> Result<(), TextError> {
    if text.is_ascii() {
        return Ok(());
    }
    let scalars = tape.nodes().iter().filter(|node| matches!(node.kind, Kind::Scalar(..)));
    let mut scalars =
        scalars.map(|node| (&node.span, is_quoted_value(text.as_bytes(), &node.span))).peekable();
    for (at, c) in text.char_indices().filter(|(_, c)| matches!(c, '\u{85}' | '\u{2028}' | '\u{2029}')) {
        while scalars.next_if(|(span, _)| span.end <= at).is_some() {}
        let (before, after) = (&text.as_bytes()[..at], &text.as_bytes()[at + c.len_utf8()..]);
        let is_harmless = match scalars.peek().filter(|(span, _)| span.start <= at) {
            Some((_, is_quoted)) => c != '\u{85}' && *is_quoted && is_in_word(before, after),
            None => ends_comment(before, after),
        };
        if !is_harmless {
            let message = format!("kubectl takes the invisible U+{:04X} here for a line break", u32::from(c));
            return Err(TextError::syntax(message, at..at)
                .with_help("remove it, or write it as an escape in double quotes, such as \"\\u2028\""));
        }
    }
    Ok(())
}

/// A key has to fit on one line.
fn is_quoted_value(text: &[u8], span: &Range<usize>) -> bool {
    let is_quoted = matches!(text.get(span.clone()), Some([b'"', .., b'"'] | [b'\'', .., b'\'']));
    is_quoted && text.iter().skip(span.end).find(|byte| !matches!(byte, b' ' | b'\t')) != Some(&b':')
}

/// Blanks around a break are dropped, a backslash escapes it, and a marker after it ends the document.
fn is_in_word(before: &[u8], after: &[u8]) -> bool {
    !matches!(before, [.., b' ' | b'\t' | b'\n' | b'\\'])
        && !matches!(after, [b' ' | b'\t' | b'\n', ..] | [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..])
}

/// After the header of a block scalar, it would add a line to the text.
fn ends_comment(before: &[u8], after: &[u8]) -> bool {
    let mut line = before.iter().rev().take_while(|byte| **byte != b'\n');
    after.starts_with(b"\n") && !line.any(|byte| matches!(byte, b'|' | b'>'))
}
