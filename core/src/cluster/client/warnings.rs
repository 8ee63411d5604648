//! `Warning` headers, as client-go's `ParseWarningHeaders` reads them.

use super::failure::Censor;
use crate::cluster::transport::Response;
use crate::diagnostic::{Code, Diagnostic};

/// The API server's own code. The others are those of caches on the way.
const OF_API_SERVER: &str = "299";

pub(super) fn of(response: &Response, censor: &Censor) -> Vec<Diagnostic> {
    let texts = response.header_values("warning").flat_map(texts);
    texts.map(|text| Diagnostic::warning(Code::ServerWarning, censor.clean(&text))).collect()
}

/// A header is a list of `CODE AGENT "TEXT" ["DATE"]`, and ends at the first that is malformed.
fn texts(mut header: &str) -> Vec<String> {
    let mut found = Vec::new();
    while let Some((code, text, rest)) = first(header) {
        found.extend(Some(text).filter(|text| code == OF_API_SERVER && !text.is_empty()));
        header = rest;
    }
    found
}

fn first(header: &str) -> Option<(&str, String, &str)> {
    let (code, rest) = header.trim_start().split_once(' ')?;
    let (agent, rest) = rest.split_once(' ')?;
    if code.len() != 3 || !code.bytes().all(|byte| byte.is_ascii_digit()) || agent.is_empty() {
        return None;
    }
    let (text, rest) = quoted(rest)?;
    let rest = quoted(rest).map_or(rest, |(_date, rest)| rest);
    Some((code, text, if rest.is_empty() { rest } else { rest.strip_prefix(',')? }))
}

/// A quoted string's text, and what follows it.
fn quoted(header: &str) -> Option<(String, &str)> {
    let (mut letters, mut text) = (header.strip_prefix('"')?.chars(), String::new());
    loop {
        match letters.next()? {
            '"' => return Some((text, letters.as_str().trim())),
            '\\' => text.push(letters.next()?),
            letter => text.push(letter),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::texts;

    #[test]
    fn only_the_text_of_code_299_is_a_warning() {
        let cases: [(&str, &[&str]); 7] = [
            (r#"299 - "old, \"very\" old""#, &[r#"old, "very" old"#]),
            (r#"299 - "a" "Sat, 25 Aug 2012 23:34:45 GMT", 299 proxy:80 "b""#, &["a", "b"]),
            (r#"110 cache "Response is stale", 299 - "a""#, &["a"]),
            (r#"299 - """#, &[]),
            (r#"299 - "a", 29 - "b", 299 - "c""#, &["a"]),
            (r#"299 - "open"#, &[]),
            (r#"299 - "a" tail"#, &[]),
        ];
        for (header, expected) in cases {
            assert_eq!(texts(header), expected, "{header}");
        }
    }
}
