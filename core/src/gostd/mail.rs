//! Mail addresses as a header has them, so with a name or a comment if need be.
//!
//! Each reader takes the text at the start of its part, and gives what follows.

use std::net::IpAddr;

use super::scan::split_while;

/// Whether Go's `mail.ParseAddress` takes the text.
pub(crate) fn is_address(text: &str) -> bool {
    let group =
        || blanks(mailbox(blanks(phrase(text)?).strip_prefix(':')?).and_then(comments)?).strip_prefix(';');
    mailbox(text).or_else(group).and_then(comments) == Some("")
}

fn mailbox(text: &str) -> Option<&str> {
    address(text).or_else(|| {
        let rest = if blanks(text).starts_with('<') { text } else { phrase(text)? };
        address(blanks(rest).strip_prefix('<')?)?.strip_prefix('>')
    })
}

fn address(text: &str) -> Option<&str> {
    let text = blanks(text);
    let rest = quoted(text).filter(|_| !text.starts_with("\"\"")).or_else(|| dotted_atom(text))?;
    let domain = blanks(rest.strip_prefix('@')?);
    match domain.strip_prefix('[') {
        Some(inner) => {
            inner.split_once(']').filter(|(ip, _)| ip.parse::<IpAddr>().is_ok()).map(|(_, rest)| rest)
        }
        None => dotted_atom(domain),
    }
}

fn phrase(text: &str) -> Option<&str> {
    fn word(text: &str) -> Option<&str> {
        quoted(blanks(text)).or_else(|| atom(blanks(text)).map(|(_, rest)| rest))
    }
    comments(std::iter::successors(word(text), |rest| word(comments(rest)?)).last()?)
}

fn quoted(text: &str) -> Option<&str> {
    let is_allowed = |c: &char| *c == '\t' || !c.is_ascii_control();
    let mut chars = text.strip_prefix('"')?.chars();
    loop {
        match chars.next().filter(is_allowed)? {
            '"' => return Some(chars.as_str()),
            '\\' => drop(chars.next().filter(is_allowed)?),
            _ => {}
        }
    }
}

fn atom(text: &str) -> Option<(&str, &str)> {
    let is_allowed = |c: char| !c.is_ascii_control() && !" ()<>[]:;@\\,\"".contains(c);
    Some(split_while(text, is_allowed)).filter(|(atom, _)| !atom.is_empty())
}

fn dotted_atom(text: &str) -> Option<&str> {
    atom(text).filter(|(atom, _)| !atom.split('.').any(str::is_empty)).map(|(_, rest)| rest)
}

fn comments(text: &str) -> Option<&str> {
    let mut rest = blanks(text);
    while let Some(inner) = rest.strip_prefix('(') {
        let (mut chars, mut depth) = (inner.chars(), 1_usize);
        while depth > 0 {
            match chars.next()? {
                '\\' => drop(chars.next()),
                '(' => depth += 1,
                ')' => depth -= 1,
                _ => {}
            }
        }
        rest = blanks(chars.as_str());
    }
    Some(rest)
}

fn blanks(text: &str) -> &str {
    text.trim_start_matches([' ', '\t'])
}
