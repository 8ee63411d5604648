//! Puts off parsing the schemas of a large CRD until an object asks for one.
//!
//! The lines under each `openAPIV3Schema:` are set aside by their indentation, less the descriptions, which are most
//! of the text. Whatever could make a line mean something else leaves the document to be read as usual.

use serde_json::{Value, json};

use super::{Schemas, openapi};
use crate::object::Read;
use crate::yaml;

/// The one keyword of a schema that has not been parsed. It holds the text.
const UNPARSED: &str = "x-kmanifest-unparsed";
const KEY: &str = "openAPIV3Schema:";
/// A smaller document is parsed as quickly as it is cut.
const FEWEST_BYTES: usize = 8 << 10;

/// A CRD that [`Schemas::add`] takes, or `None` if the text is anything else.
pub(crate) fn outline(text: &str) -> Option<Value> {
    if text.len() < FEWEST_BYTES || text.contains('\t') {
        return None;
    }
    let (mut rest, mut schemas, mut lines) = (String::new(), Vec::new(), lines(text).peekable());
    while let Some(line) = lines.next() {
        rest += line.whole;
        if line.content == KEY {
            rest.pop();
            rest += &format!(" {}\n", schemas.len());
            let inside = std::iter::from_fn(|| lines.next_if(|next| next.is_inside(line.indent)));
            schemas.push(without_descriptions(inside)?);
        }
    }
    if schemas.is_empty() || has_anchor(&rest) || schemas.iter().any(|schema| has_anchor(&schema.0)) {
        return None;
    }
    let mut crd = match <[Value; 1]>::try_from(yaml::read(&rest).ok()?).ok()? {
        // An item that was cut out of a List keeps its dash.
        [Value::Array(mut items)] if items.len() == 1 => items.pop()?,
        [document] => document,
    };
    let mut texts = schemas.into_iter().enumerate();
    for version in crd.pointer_mut("/spec/versions")?.as_array_mut()? {
        let (schema, (number, text)) = (version.pointer_mut("/schema/openAPIV3Schema")?, texts.next()?);
        *schema = (*schema == number && !text.0.trim().is_empty()).then(|| json!({UNPARSED: text.0}))?;
    }
    let is_crd = crd.group_kind() == ("apiextensions.k8s.io", "CustomResourceDefinition");
    (is_crd && texts.next().is_none() && Schemas::default().add(&crd).is_ok()).then_some(crd)
}

/// `None` for a schema that was parsed with its document.
pub(super) fn parsed(schema: &Value) -> Option<Result<Value, String>> {
    let text = Unindented::restore(schema.get(UNPARSED)?.as_str()?);
    let read = yaml::read(&text).map_err(|error| error.diagnostic().message.clone());
    Some(read.and_then(|documents| {
        match documents.as_slice() {
            [schema @ Value::Object(_)] => openapi::without_descriptions(schema)
                .ok_or_else(|| format!("it has more than {} levels", openapi::DEEPEST)),
            _ => Err("it is not a map".to_owned()),
        }
    }))
}

/// Lines without their indentation, which is most of their text. In its place, each line has one character that counts
/// the spaces, and one space.
#[derive(Default)]
struct Unindented(String);

impl Unindented {
    fn push(&mut self, indent: usize, content: &str) -> Option<()> {
        self.0.push(char::from_u32(u32::try_from(indent).ok()?.checked_add(' '.into())?)?);
        self.0.extend([" ", content, "\n"]);
        Some(())
    }

    /// Moves the lines to the left margin, where the fast reader expects a document.
    fn restore(text: &str) -> String {
        let lines = text.split_terminator('\n').filter_map(|line| {
            let mut rest = line.chars();
            let indent = u32::from(rest.next()?).checked_sub(' '.into())? as usize;
            Some((indent, rest.as_str().get(1..)?))
        });
        let has_data = |(_, content): &(usize, &str)| !content.is_empty() && !content.starts_with('#');
        let margin = lines.clone().filter(has_data).map(|(indent, _)| indent).min().unwrap_or_default();
        let mut restored = String::new();
        for (indent, content) in lines {
            restored.extend(std::iter::repeat_n(' ', indent.saturating_sub(margin)));
            restored.extend([content, "\n"]);
        }
        restored
    }
}

struct Line<'a> {
    /// With its line feed.
    whole: &'a str,
    indent: usize,
    content: &'a str,
}

impl Line<'_> {
    fn is_inside(&self, indent: usize) -> bool {
        self.indent > indent || self.content.is_empty() || self.content.starts_with('#')
    }
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
    ends.chain((!text.ends_with('\n')).then_some(text.len())).map(move |end| {
        let whole = &text[std::mem::replace(&mut start, end)..end];
        let (words, _) = whole.as_bytes().as_chunks::<8>();
        let whole_words = 8 * words.iter().take_while(|word| **word == [b' '; 8]).count();
        let content = whole[whole_words..].trim_start_matches(' ');
        Line { whole, indent: whole.len() - content.len(), content: content.trim_end_matches('\n') }
    })
}

/// A description that ends its map becomes an empty one, since it may be all that the map has.
fn without_descriptions<'a>(lines: impl Iterator<Item = Line<'a>>) -> Option<Unindented> {
    let (mut kept, mut lines) = (Unindented::default(), lines.peekable());
    // Lines deeper than this are data or text, in which `description:` is no keyword.
    let mut data_below = usize::MAX;
    while let Some(line) = lines.next() {
        if line.is_inside(data_below) {
            kept.push(line.indent, line.content)?;
            continue;
        }
        let text = line.content.strip_prefix("description: ").map(str::trim);
        let Some(text) =
            text.filter(|text| !text.is_empty() && !text.starts_with(['{', '[', '&', '*', '!', '#']))
        else {
            let is_word = |key: &str| !key.starts_with(['-', '"', '\'', '?']) && !key.contains(' ');
            let opens_keywords = line
                .content
                .strip_suffix(':')
                .is_some_and(|key| is_word(key) && !matches!(key, "default" | "example"));
            data_below = if opens_keywords { usize::MAX } else { line.indent };
            kept.push(line.indent, line.content)?;
            continue;
        };
        let further =
            std::iter::from_fn(|| lines.next_if(|next| next.indent > line.indent || next.content.is_empty()));
        let last =
            further.filter(|it| !it.content.is_empty()).last().map_or(text, |it| it.content.trim_end());
        // Text in quotes may go on at any indentation.
        if ['"', '\''].into_iter().any(|quote| text.starts_with(quote) && !last.ends_with(quote)) {
            return None;
        }
        data_below = usize::MAX;
        if !lines.peek().is_some_and(|next| next.indent == line.indent && !next.content.starts_with('#')) {
            kept.push(line.indent, "description: ''")?;
        }
    }
    Some(kept)
}

/// An alias in one part could refer to an anchor in another.
fn has_anchor(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'&', bytes).any(|at| {
        at.checked_sub(1).is_none_or(|before| b" \n[{,".contains(&bytes[before]))
            && bytes.get(at + 1).is_some_and(|next| next.is_ascii_alphanumeric() || b"-_".contains(next))
    })
}
