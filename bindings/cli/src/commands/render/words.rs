//! What the words of the command line stand for.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use kmanifest::cluster::ObjectRef;
use kmanifest::{Code, Error};

use crate::targets::is_source;

/// The `KEY=VALUE` entries of a flag, each use of which may hold several.
pub(super) fn pairs(flag: &str, uses: &[String]) -> Result<Vec<(String, String)>, Error> {
    let pair = |entry: String| match entry.split_once('=') {
        Some((key, value)) if !key.is_empty() => Ok((key.to_owned(), value.to_owned())),
        _ => Err(Error::new(Code::InvalidArgument, format!("`{flag}` takes a name, `=` and a value"))),
    };
    uses.iter().flat_map(|text| entries(text)).map(pair).collect()
}

/// A `,` or `;` parts entries where `KEY=` follows it, outside quotes and brackets, and with no `\` before it.
fn entries(text: &str) -> Vec<String> {
    let (mut done, mut entry) = (Vec::new(), String::new());
    let (mut depth, mut quote, mut previous) = (0_usize, None, ' ');
    for (at, c) in text.char_indices() {
        let is_escaped = previous == '\\';
        match (c, quote) {
            (',' | ';', _) if is_escaped => drop(entry.pop()),
            (',' | ';', None) if depth == 0 && starts_with_key(&text[at + 1..]) => {
                done.push(std::mem::take(&mut entry));
                continue;
            }
            ('"' | '\'', None) if !previous.is_alphanumeric() => quote = Some(c),
            (_, Some(open)) if c == open && !is_escaped => quote = None,
            ('[' | '{', None) => depth += 1,
            (']' | '}', None) => depth = depth.saturating_sub(1),
            _ => {}
        }
        entry.push(c);
        previous = if is_escaped { ' ' } else { c };
    }
    done.push(entry);
    done
}

fn starts_with_key(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_alphanumeric() || "._-/".contains(c));
    rest.len() < text.len() && rest.starts_with('=')
}

/// The paths of a flag, each use of which may hold several with commas between them.
pub(super) fn paths(uses: &[OsString]) -> Vec<OsString> {
    let split = |word: &OsString| match word.to_str() {
        Some(list) if !list.contains("://") && !Path::new(list).exists() => {
            list.split(',').filter(|path| !path.is_empty()).map(OsString::from).collect()
        }
        _ => vec![word.clone()],
    };
    uses.iter().flat_map(split).collect()
}

/// `KIND:APIVERSION[:NAMESPACE]:NAME`
pub(super) fn object_ref(word: &OsStr) -> Option<ObjectRef> {
    let parts: Vec<_> = word.to_str().filter(|_| !is_source(word))?.split(':').collect();
    match parts[..] {
        [kind, api_version, name] | [kind, api_version, "", name] => {
            Some(ObjectRef::new(api_version, kind, name))
        }
        [kind, api_version, namespace, name] => {
            Some(ObjectRef::new(api_version, kind, name).in_namespace(namespace))
        }
        _ => None,
    }
}

/// `module.Class`
pub(super) fn class_path(word: &OsStr) -> Option<&str> {
    let is_name = |part: &str| {
        part.starts_with(|c: char| !c.is_numeric()) && part.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    word.to_str().filter(|path| !is_source(word) && path.contains('.') && path.split('.').all(is_name))
}

#[cfg(test)]
mod tests {
    use super::entries;

    #[test]
    fn entries_part_only_before_a_key() {
        let cases: [(&str, &[&str]); 7] = [
            ("a=1,b.io/c=2;d=3", &["a=1", "b.io/c=2", "d=3"]),
            (r#"a={"x":1,"y":"p,q=r"},b=[1,2]"#, &[r#"a={"x":1,"y":"p,q=r"}"#, "b=[1,2]"]),
            (r#"a="x\",y=z",b=2"#, &[r#"a="x\",y=z""#, "b=2"]),
            ("a=one, two", &["a=one, two"]),
            ("a=it's,b=2", &["a=it's", "b=2"]),
            (r"a=x\,y=z", &["a=x,y=z"]),
            ("a=é,é=b,", &["a=é", "é=b,"]),
        ];
        for (text, expected) in cases {
            assert_eq!(entries(text), expected);
        }
    }
}
