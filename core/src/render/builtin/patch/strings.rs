//! The transforms of type `string`.

use base64::Engine;
use serde_json::Value;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

use crate::diagnostic::type_name;
use crate::gostd::base64::{BASE64, bytes};
use crate::gostd::hex::hex;
use crate::render::builtin::budget::{Budget, Regex, beyond};
use crate::render::builtin::input::Node;
use crate::render::{InputError, go};

/// A search takes memory for every group in every state.
const MOST_GROUPS: usize = 100;

pub(super) enum Edit<'a> {
    Format(Node<'a>),
    Convert(Node<'a>),
    TrimPrefix(&'a str),
    TrimSuffix(&'a str),
    Regexp(Regex, Node<'a>),
    Join(Node<'a>),
    Replace(Node<'a>),
}

impl<'a> Edit<'a> {
    pub(super) fn read(settings: &Node<'a>, budget: &mut Budget) -> Result<Self, InputError> {
        const TYPES: &[&str] =
            &["Format", "Convert", "TrimPrefix", "TrimSuffix", "Regexp", "Join", "Replace"];
        let advice = || settings.get("fmt").is_set().then(|| "add `type: Format`".to_owned());
        let kind = settings.need("type").map_err(|fault| InputError { help: advice(), ..fault })?;
        Ok(match kind.text() {
            "Format" => Self::Format(settings.need("fmt")?),
            "Convert" => Self::Convert(settings.need("convert")?),
            "TrimPrefix" => Self::TrimPrefix(settings.need("trim")?.text()),
            "TrimSuffix" => Self::TrimSuffix(settings.need("trim")?.text()),
            "Regexp" => {
                let source = settings.need("regexp")?.need_filled("match")?;
                Self::Regexp(budget.regex(source.text(), &source)?.with_groups(), settings.get("regexp"))
            }
            "Join" => Self::Join(settings.need("join")?),
            "Replace" => {
                settings.need("replace")?.need_filled("search")?;
                Self::Replace(settings.get("replace"))
            }
            _ => return Err(kind.none_of(TYPES)),
        })
    }

    pub(super) fn apply(&self, input: Value, budget: &mut Budget) -> Result<String, InputError> {
        let text = go::text(&input);
        match self {
            Self::Format(format) => Ok(go::sprintf(format.text(), &[input])),
            Self::Convert(to) => converted(&input, &text, to),
            Self::TrimPrefix(prefix) => Ok(text.strip_prefix(prefix).unwrap_or(&text).to_owned()),
            Self::TrimSuffix(suffix) => Ok(text.strip_suffix(suffix).unwrap_or(&text).to_owned()),
            Self::Regexp(regex, settings) => group(regex, &text, settings, budget),
            Self::Join(settings) => joined(&input, settings, budget),
            Self::Replace(settings) => {
                let [search, replace] = ["search", "replace"].map(|key| settings.get(key).text());
                budget.allows(text.matches(search).count().saturating_mul(replace.len()), settings)?;
                Ok(text.replace(search, replace))
            }
        }
    }
}

pub(super) fn converted(input: &Value, text: &str, to: &Node) -> Result<String, InputError> {
    const CONVERSIONS: &[&str] = &[
        "ToUpper",
        "ToLower",
        "ToBase64",
        "FromBase64",
        "ToJson",
        "ToSha1",
        "ToSha256",
        "ToSha512",
        "ToAdler32",
    ];
    let hashed = || if input.is_string() { text.to_owned() } else { go::json(input) };
    Ok(match to.text() {
        // Go changes one letter into one letter.
        "ToUpper" => text.chars().map(upper).collect(),
        "ToLower" => text.chars().filter_map(|c| c.to_lowercase().next()).collect(),
        "ToBase64" => BASE64.encode(text),
        "FromBase64" => {
            let decoded = bytes(&text.into()).ok_or_else(|| to.fault("expected the value to be base64"))?;
            String::from_utf8_lossy(&decoded).into_owned()
        }
        "ToJson" => go::json(input),
        "ToSha1" => hex(&Sha1::digest(hashed())),
        "ToSha256" => hex(&Sha256::digest(hashed())),
        "ToSha512" => hex(&Sha512::digest(hashed())),
        "ToAdler32" => adler32(hashed().as_bytes()).to_string(),
        _ => return Err(to.none_of(CONVERSIONS)),
    })
}

fn adler32(bytes: &[u8]) -> u32 {
    const PRIME: u32 = 65_521;
    let (low, high) = bytes.iter().fold((1, 0), |(low, high), byte| {
        let low = (low + u32::from(*byte)) % PRIME;
        (low, (high + low) % PRIME)
    });
    (high << 16) | low
}

fn group(regex: &Regex, text: &str, settings: &Node, budget: &mut Budget) -> Result<String, InputError> {
    let (source, number) = (settings.get("match"), settings.get("group"));
    let regex = regex.on(text, budget, &source)?;
    if regex.captures_len() > MOST_GROUPS + 1 {
        return Err(beyond(
            &source,
            format!("the regular expression has more than the limit of {MOST_GROUPS} groups"),
        ));
    }
    let groups = regex.captures(text);
    let groups = groups.ok_or_else(|| source.fault("the regular expression does not match the value"))?;
    let index = usize::try_from(number.whole()).ok().filter(|index| *index < groups.len());
    let missing = || number.fault(format!("the regular expression has no group {}", number.whole()));
    Ok(groups.get(index.ok_or_else(missing)?).map_or("", |group| group.as_str()).to_owned())
}

fn joined(input: &Value, settings: &Node, budget: &Budget) -> Result<String, InputError> {
    let no_list = || settings.fault(format!("expected a list to join, found {}", type_name(input)));
    let (items, separator) = (input.as_array().ok_or_else(no_list)?, settings.get("separator").text());
    budget.allows(items.len().saturating_mul(separator.len()), settings)?;
    let mut joined = items.iter().map(|item| go::text(item) + separator).collect::<String>().into_bytes();
    // Upstream cuts only one byte of the last separator.
    if !separator.is_empty() {
        joined.pop();
    }
    Ok(String::from_utf8_lossy(&joined).into_owned())
}

fn upper(letter: char) -> char {
    let mut upper = letter.to_uppercase();
    upper.next().filter(|_| upper.len() == 0).unwrap_or(letter)
}
