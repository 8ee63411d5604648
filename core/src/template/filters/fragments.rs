//! Filters that handle pieces of YAML. What a macro or a block has printed keeps its values apart under them.

use minijinja::value::{Kwargs, Rest, ValueOrKwargs, from_args};
use minijinja::{Environment, Error, State, Value};

use super::argument;
use crate::template::convert::{pay_for_bytes, text};
use crate::template::output::{Kind, Piece, as_fragment, fragment, fragment_with_text};

pub(super) fn add_to(environment: &mut Environment) {
    environment.add_filter("safe", |state: &mut State, value: Value| fragment(state, pieces(state, &value)?));
    environment.add_filter("indent", indent);
    environment.add_filter("nindent", nindent);
}

/// Changes a text. If it is a piece of YAML, so is the result, provided that its parts can be changed one by one.
pub(super) fn changed(
    state: &mut State,
    value: &Value,
    change: impl Fn(&State, &str) -> Result<String, Error>,
) -> Result<Value, Error> {
    let Some(mut pieces) = as_fragment(state, value) else {
        return Ok(change(state, &text(state, value)?)?.into());
    };
    let whole = change(state, value.as_str().unwrap_or_default())?;
    let as_one = change(state, &pieces.iter().map(Piece::text).collect::<String>())?;
    for piece in &mut pieces {
        match piece {
            Piece::Markup(own) => *own = change(state, own)?,
            Piece::Value(printed) => {
                let new = change(state, &printed.text)?;
                printed.indented = printed.indented.as_ref().map(|lines| change(state, lines)).transpose()?;
                if new != printed.text {
                    // A null that is changed would be a word.
                    text(state, value)?;
                    (printed.text, printed.kind) = (new, Kind::Text);
                }
            }
        }
    }
    if pieces.iter().map(Piece::text).collect::<String>() == as_one {
        return fragment_with_text(state, pieces, whole);
    }
    text(state, value).map(|_| whole.into())
}

/// Takes characters off the ends. In a piece of YAML, the values stay whole when it is printed.
pub(super) fn trimmed(
    state: &mut State,
    value: &Value,
    characters: Option<&str>,
    (at_start, at_end): (bool, bool),
) -> Result<Value, Error> {
    pay_for_bytes(
        state,
        value.as_str().map_or(0, str::len).saturating_mul(characters.map_or(0, str::len)) / 16,
    )?;
    let goes = |c: char| characters.map_or(c.is_whitespace(), |characters| characters.contains(c));
    let trim = |text: &str, at_start: bool, at_end: bool| {
        text.trim_start_matches(|c| at_start && goes(c)).trim_end_matches(|c| at_end && goes(c)).to_owned()
    };
    let stays = |piece: &Piece| !matches!(piece, Piece::Markup(own) if own.chars().all(goes));
    let is_syntax_or_typed =
        |piece: &Piece| stays(piece) && !matches!(piece, Piece::Value(it) if it.is_text());
    let pieces =
        as_fragment(state, value).filter(|pieces| value.is_safe() || pieces.iter().any(is_syntax_or_typed));
    let Some(mut pieces) = pieces else { return Ok(trim(&text(state, value)?, at_start, at_end).into()) };
    if at_end {
        pieces.truncate(pieces.iter().rposition(stays).map_or(0, |last| last + 1));
    }
    if at_start {
        pieces.drain(..pieces.iter().position(stays).unwrap_or(pieces.len()));
    }
    if let Some(Piece::Markup(first)) = pieces.first_mut() {
        *first = trim(first, at_start, false);
    }
    if let Some(Piece::Markup(last)) = pieces.last_mut() {
        *last = trim(last, false, at_end);
    }
    fragment_with_text(state, pieces, trim(value.as_str().unwrap_or_default(), at_start, at_end))
}

/// Any value as a piece of YAML.
fn pieces(state: &State, value: &Value) -> Result<Vec<Piece>, Error> {
    as_fragment(state, value).map_or_else(|| Ok(vec![Piece::Markup(text(state, value)?)]), Ok)
}

/// Jinja's, which leaves the first line alone unless it is told otherwise.
fn indent(state: &mut State, value: Value, rest: Rest<ValueOrKwargs>) -> Result<Value, Error> {
    let (width, first, blank, named): (Option<usize>, Option<bool>, Option<bool>, Kwargs) =
        from_args(&rest.into_values())?;
    let width = argument(width, &named, "width")?.unwrap_or(4);
    let (first, blank) = (argument(first, &named, "first")?, argument(blank, &named, "blank")?);
    named.assert_all_used()?;
    let mut pieces = indented(state, pieces(state, &value)?, width, blank == Some(true))?;
    if first == Some(true) {
        pieces.insert(0, Piece::Markup(" ".repeat(width)));
    }
    fragment(state, pieces)
}

/// Helm's, which starts a new line.
fn nindent(state: &mut State, value: Value, width: usize) -> Result<Value, Error> {
    let pieces = [vec![Piece::Markup("\n".to_owned())], pieces(state, &value)?].concat();
    fragment(state, indented(state, pieces, width, false)?)
}

fn indented(
    state: &State,
    mut pieces: Vec<Piece>,
    width: usize,
    moves_blank: bool,
) -> Result<Vec<Piece>, Error> {
    let lines = 1 + pieces.iter().map(|piece| piece.text().matches('\n').count()).sum::<usize>();
    pay_for_bytes(state, lines.saturating_mul(width))?;
    pieces.retain(|piece| !matches!(piece, Piece::Markup(own) if own.is_empty()));
    let (margin, mut line_goes_on) = (" ".repeat(width), false);
    // From the end, since a piece's last line is blank only if the next piece adds nothing to it.
    for piece in pieces.iter_mut().rev() {
        let (mut moved, mut lines) = (String::new(), piece.text().split('\n').peekable());
        moved.extend(lines.next());
        while let Some(line) = lines.next() {
            let moves = moves_blank || !line.is_empty() || (line_goes_on && lines.peek().is_none());
            moved.extend(["\n", if moves { &margin } else { "" }, line]);
        }
        line_goes_on = !moved.starts_with('\n');
        match piece {
            Piece::Markup(own) => *own = moved,
            Piece::Value(value) => {
                value.indented = value.text.contains('\n').then_some(moved);
                value.margin = value.margin.saturating_add(width);
                if let Kind::Joined { items, separator } = &mut value.kind {
                    *items = indented(state, std::mem::take(items), width, moves_blank)?;
                    *separator = separator.replace('\n', &format!("\n{margin}"));
                }
            }
        }
    }
    Ok(pieces)
}
