//! What a template prints, as pieces: its own text, and the values that still have to be fitted into it.
//!
//! A printed expression leaves only a marker in minijinja's output. When a macro or a block ends, its markers are
//! replaced, so that the template sees an ordinary string, and the pieces behind that string are remembered.

use std::collections::BTreeMap;
use std::sync::Arc;

use minijinja::value::ValueKind;
use minijinja::{Error, State, Value};

use super::convert::{pay_for_bytes, text};
use super::number::{Spelled, plain};

/// A noncharacter. It stands on both sides of the number of a printed expression.
const MARK: char = '\u{FDD0}';
/// What a piece costs besides its text.
const BYTES_PER_PIECE: usize = 32;
/// The site of a value that a filter has put among pieces, until they are printed.
const NO_SITE: usize = usize::MAX;

#[derive(Clone)]
pub(super) enum Piece {
    /// YAML, which passes as it is.
    Markup(String),
    Value(Printed),
}

#[derive(Clone)]
pub(super) struct Printed {
    pub(super) text: String,
    /// The text with the margins that `indent` gave its lines, which only a block scalar needs.
    pub(super) indented: Option<String>,
    /// The width of those margins.
    pub(super) margin: usize,
    pub(super) kind: Kind,
    /// The number of the expression that printed it.
    pub(super) site: usize,
}

#[derive(Clone)]
pub(super) enum Kind {
    Text,
    /// A literal of the template, which may be meant as punctuation.
    Literal,
    /// A string under `indent`. Outside a block scalar, it may be a map or a list in YAML.
    Indented {
        may_be_yaml: bool,
    },
    /// Text that `join` made with what separates items in YAML. In a list, it stands for those items.
    Joined {
        items: Vec<Piece>,
        separator: String,
    },
    Null,
    /// A list or a map, as JSON.
    Collection,
    /// A number whose digits are no JSON, such as `0640`.
    Number {
        json: String,
    },
}

impl Printed {
    pub(super) fn is_text(&self) -> bool {
        matches!(self.kind, Kind::Text | Kind::Literal | Kind::Indented { .. } | Kind::Joined { .. })
    }
}

impl Piece {
    pub(super) fn value(text: String, kind: Kind) -> Self {
        Self::Value(Printed { text, indented: None, margin: 0, kind, site: NO_SITE })
    }

    pub(super) fn text(&self) -> &str {
        match self {
            Self::Markup(text) => text,
            Self::Value(value) => value.indented.as_ref().unwrap_or(&value.text),
        }
    }

    fn weight(&self) -> usize {
        let inner = match self {
            Self::Value(Printed { kind: Kind::Joined { items, separator }, .. }) => {
                weight(items) + separator.len()
            }
            _ => 0,
        };
        BYTES_PER_PIECE + self.text().len() + inner
    }
}

/// What a string was made of.
enum Origin {
    Pieces(Vec<Piece>),
    Literal,
    /// A boolean or a number.
    Typed,
    Joined {
        items: Vec<Value>,
        separator: String,
    },
}

#[derive(Default)]
struct Record {
    printed: Vec<Vec<Piece>>,
    /// By the address of the text. The string is kept, so that no other can get that address.
    origins: BTreeMap<usize, (Arc<str>, Origin)>,
}

/// Gives the marker that stands for `value` in the output.
pub(super) fn print(state: &mut State, value: Value, site: usize) -> Result<Value, Error> {
    // minijinja reports it, or prints nothing for `a if b` with no `else`.
    if value.is_undefined() {
        return Ok(value);
    }
    let mut pieces = match value.as_str().filter(|text| value.is_safe() && is_json_collection(text)) {
        // It may be printed inside quotes, as annotations have it.
        Some(json) => vec![Piece::value(json.to_owned(), Kind::Collection)],
        None => pieces_to_print(state, &value)?,
    };
    set_site(&mut pieces, site);
    pay_for_bytes(state, weight(&pieces))?;
    let printed = &mut state.get_or_insert_extension_with(Record::default).printed;
    printed.push(pieces);
    Ok(Value::from(format!("{MARK}{}{MARK}", printed.len() - 1)))
}

/// Whether a text is a list or a map, as JSON on one line.
pub(super) fn is_json_collection(text: &str) -> bool {
    text.starts_with(['{', '['])
        && !text.contains('\n')
        && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

fn set_site(pieces: &mut [Piece], site: usize) {
    for piece in pieces {
        let Piece::Value(value) = piece else { continue };
        if value.site == NO_SITE {
            value.site = site;
        }
        if let Kind::Joined { items, .. } = &mut value.kind {
            set_site(items, site);
        }
    }
}

pub(super) fn pieces_to_print(state: &State, value: &Value) -> Result<Vec<Piece>, Error> {
    let Some(Origin::Joined { items, separator }) = origin(state, value) else {
        return pieces_of_item(state, value);
    };
    let mut pieces = Vec::new();
    for (position, item) in items.iter().enumerate() {
        pieces.extend((position > 0).then(|| Piece::Markup(separator.clone())));
        pieces.extend(pieces_of_item(state, item)?);
    }
    Ok(vec![Piece::value(value.to_string(), Kind::Joined { items: pieces, separator: separator.clone() })])
}

fn pieces_of_item(state: &State, value: &Value) -> Result<Vec<Piece>, Error> {
    if let Some(pieces) = as_fragment(state, value) {
        return Ok(pieces);
    }
    let kind = match (value.kind(), value.downcast_object_ref::<Spelled>()) {
        (_, Some(number)) if number.json() != number.digits => Kind::Number { json: number.json() },
        (ValueKind::Bool | ValueKind::Number, _) | (_, Some(_)) => {
            return Ok(vec![Piece::Markup(text(state, value)?)]);
        }
        (ValueKind::None, _) => Kind::Null,
        _ if matches!(origin(state, value), Some(Origin::Literal)) => Kind::Literal,
        (ValueKind::String, _) => Kind::Text,
        _ => Kind::Collection,
    };
    let text = if value.is_none() { "null".to_owned() } else { text(state, value)? };
    Ok(vec![Piece::value(text, kind)])
}

/// The pieces of what a template, a macro or a block has rendered.
pub(super) fn pieces_of(state: &State, rendered: &str) -> Vec<Piece> {
    let printed = state.get_extension::<Record>().map_or(&[][..], |record| &record.printed);
    let (mut pieces, mut rest) = (Vec::new(), rendered);
    while let Some((before, after)) = rest.split_once(MARK) {
        let marked = |(number, after)| Some((printed.get(str::parse::<usize>(number).ok()?)?, after));
        // Only the template's own text can have a mark that is none of ours.
        let (inner, after) = after.split_once(MARK).and_then(marked).map_or_else(
            || (vec![Piece::Markup(MARK.into())], after),
            |(inner, after)| (inner.clone(), after),
        );
        pieces.push(Piece::Markup(before.to_owned()));
        pieces.extend(inner);
        rest = after;
    }
    pieces.push(Piece::Markup(rest.to_owned()));
    pieces.retain(|piece| !matches!(piece, Piece::Markup(text) if text.is_empty()));
    pieces.dedup_by(|next, last| match (last, next) {
        (Piece::Markup(last), Piece::Markup(next)) => {
            last.push_str(next);
            true
        }
        _ => false,
    });
    pieces
}

/// Turns what a macro or a block has rendered into a string with no markers.
pub(super) fn captured(state: &mut State, rendered: Value) -> Result<Value, Error> {
    match rendered.as_str() {
        Some(rendered) => fragment(state, pieces_of(state, rendered)),
        None => Ok(rendered),
    }
}

/// A string that is printed as these pieces.
pub(super) fn fragment(state: &mut State, pieces: Vec<Piece>) -> Result<Value, Error> {
    let whole = pieces.iter().map(Piece::text).collect();
    fragment_with_text(state, pieces, whole)
}

/// The string `whole`, which is printed as these pieces.
pub(super) fn fragment_with_text(
    state: &mut State,
    pieces: Vec<Piece>,
    whole: String,
) -> Result<Value, Error> {
    pay_for_bytes(state, weight(&pieces))?;
    if pieces.iter().all(|piece| matches!(piece, Piece::Markup(_))) {
        return Ok(Value::from_safe_string(whole));
    }
    // It is not marked as safe, so whatever is made of it without regard to the pieces is a value like any other.
    Ok(remember(state, whole, Origin::Pieces(pieces)))
}

/// The string `whole`, which is `items` with a separator of YAML between them.
pub(super) fn joined(state: &mut State, whole: String, items: Vec<Value>, separator: String) -> Value {
    remember(state, whole, Origin::Joined { items, separator })
}

/// Notes that the template spells this string out. An equal one from the values is not the same.
pub(super) fn literal(state: &mut State, value: &Value) -> Result<Value, Error> {
    let Some(text) = value.as_str() else { return Ok(value.clone()) };
    pay_for_bytes(state, 2 * BYTES_PER_PIECE + text.len())?;
    Ok(remember(state, text.to_owned(), Origin::Literal))
}

/// The string `whole`, which is the text of a boolean or a number.
pub(super) fn typed(state: &mut State, whole: String) -> Value {
    remember(state, whole, Origin::Typed)
}

/// Whether this is a boolean or a number, or what `string` made of one.
pub(super) fn is_typed(state: &State, value: &Value) -> bool {
    matches!(plain(value).kind(), ValueKind::Bool | ValueKind::Number)
        || matches!(origin(state, value), Some(Origin::Typed))
}

/// Whether the text of this may go into YAML as it is.
pub(super) fn is_trusted(state: &State, value: &Value) -> bool {
    value.is_safe() || is_typed(state, value) || matches!(origin(state, value), Some(Origin::Literal))
}

/// The pieces of a string that is YAML already. `None` for a value.
pub(super) fn as_fragment(state: &State, value: &Value) -> Option<Vec<Piece>> {
    match origin(state, value) {
        Some(Origin::Pieces(pieces)) => Some(pieces.clone()),
        _ => value.is_safe().then(|| vec![Piece::Markup(value.to_string())]),
    }
}

/// Whether a null was printed into this string.
pub(super) fn holds_null(state: &State, value: &Value) -> bool {
    let is_null = |piece: &Piece| matches!(piece, Piece::Value(Printed { kind: Kind::Null, .. }));
    matches!(origin(state, value), Some(Origin::Pieces(pieces)) if pieces.iter().any(is_null))
}

fn remember(state: &mut State, whole: String, origin: Origin) -> Value {
    let whole = Arc::<str>::from(whole);
    let origins = &mut state.get_or_insert_extension_with(Record::default).origins;
    origins.insert(whole.as_ptr().addr(), (Arc::clone(&whole), origin));
    Value::from(whole)
}

fn origin<'a>(state: &'a State, value: &Value) -> Option<&'a Origin> {
    let text = value.as_str()?;
    let (kept, origin) = state.get_extension::<Record>()?.origins.get(&text.as_ptr().addr())?;
    (kept.len() == text.len()).then_some(origin)
}

fn weight(pieces: &[Piece]) -> usize {
    pieces.iter().map(Piece::weight).sum()
}
