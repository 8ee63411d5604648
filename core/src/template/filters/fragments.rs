//! Filters that handle pieces of YAML. What a macro or a block has printed keeps its values apart under them.

use std::ops::Range;

use minijinja::value::{Kwargs, Rest, ValueOrKwargs, from_args};
use minijinja::{Environment, Error, State, Value};

use super::{argument, whole_number};
use crate::template::convert::{invalid, pay_for_bytes, text};
use crate::template::number::plain;
use crate::template::output::{
    Kind, Piece, Printed, as_fragment, fragment, fragment_with_text, is_json_collection, is_trusted,
    is_typed, pieces_to_print,
};

pub(super) fn add_to(environment: &mut Environment) {
    environment.add_filter("safe", |state: &mut State, value: Value| {
        let vouched = |piece| match piece {
            Piece::Value(it) if matches!(it.kind, Kind::Indented { .. }) => {
                Piece::Markup(it.indented.unwrap_or(it.text))
            }
            other => other,
        };
        let pieces = match as_fragment(state, &value) {
            Some(pieces) => pieces.into_iter().map(vouched).collect(),
            None => vec![Piece::Markup(text(state, &value)?)],
        };
        fragment(state, pieces)
    });
    environment.add_filter("indent", indent);
    environment.add_filter("nindent", nindent);
}

/// A stretch of text, and the runs that replace it: each with whether it is new, and not copied from the text.
pub(super) struct Match {
    pub(super) span: Range<usize>,
    pub(super) by: Vec<(String, bool)>,
}

/// Changes the case. A boolean or a number stays one when it is printed, as `flag | lower` is meant to.
pub(super) fn recased(
    state: &mut State,
    value: &Value,
    change: impl Fn(&str) -> Result<String, Error>,
) -> Result<Value, Error> {
    if is_typed(state, value) {
        return change(&text(state, value)?).map(Value::from_safe_string);
    }
    changed(state, value, true, |_, text, _| Ok(vec![Piece::Markup(change(text)?)]))
}

/// Replaces what `find` finds. In a piece of YAML, arguments that are values neither add syntax nor remove it.
pub(super) fn replaced(
    state: &mut State,
    value: &Value,
    (old, new): (&Value, &Value),
    find: impl Fn(&State, &str) -> Result<Vec<Match>, Error>,
) -> Result<Value, Error> {
    let (trusts_old, trusts_new) = (is_trusted(state, old), is_trusted(state, new));
    changed(state, value, trusts_old && trusts_new, |state, text, is_markup| {
        let (mut pieces, mut copied) = (Vec::new(), 0);
        for Match { span, by } in find(state, text)? {
            if is_markup && !trusts_old && !is_word(&text[span.clone()]) {
                return Err(invalid("in a piece of YAML, a pattern from the values may only match a word"));
            }
            pieces.push(Piece::Markup(text[std::mem::replace(&mut copied, span.end)..span.start].to_owned()));
            pieces.extend(by.into_iter().map(|(run, is_new)| {
                if is_new && !trusts_new { Piece::value(run, Kind::Text) } else { Piece::Markup(run) }
            }));
        }
        pieces.push(Piece::Markup(text[copied..].to_owned()));
        Ok(pieces)
    })
}

/// Such as a name, a host or an image.
fn is_word(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric)
        && text.ends_with(char::is_alphanumeric)
        && text.chars().all(|c| c.is_alphanumeric() || "-_./:@".contains(c))
}

/// Changes a text. If it is a piece of YAML, so is the result, provided that its parts can be changed one by one.
/// `change` is told whether it has markup before it.
fn changed(
    state: &mut State,
    value: &Value,
    is_trusted: bool,
    change: impl Fn(&State, &str, bool) -> Result<Vec<Piece>, Error>,
) -> Result<Value, Error> {
    let as_text = |text: &str| change(state, text, false).map(|pieces| text_of(&pieces));
    let Some(before) = as_fragment(state, value) else { return Ok(as_text(&text(state, value)?)?.into()) };
    let (whole, as_one) = (as_text(value.as_str().unwrap_or_default())?, as_text(&text_of(&before))?);
    let mut pieces = Vec::new();
    for piece in before {
        match piece {
            Piece::Markup(own) => pieces.extend(change(state, &own, true)?),
            Piece::Value(mut printed) => {
                let new = as_text(&printed.text)?;
                printed.indented = printed.indented.as_deref().map(as_text).transpose()?;
                if new != printed.text {
                    // A null that is changed would be a word.
                    text(state, value)?;
                    printed.text = new;
                    match &mut printed.kind {
                        Kind::Indented { may_be_yaml } => *may_be_yaml &= is_trusted,
                        Kind::Collection if is_trusted && is_json_collection(&printed.text) => {}
                        kind => *kind = Kind::Text,
                    }
                }
                pieces.push(Piece::Value(printed));
            }
        }
    }
    if text_of(&pieces) == as_one {
        return fragment_with_text(state, pieces, whole);
    }
    text(state, value).map(|_| whole.into())
}

fn text_of(pieces: &[Piece]) -> String {
    pieces.iter().map(Piece::text).collect()
}

/// The `parts` that `value` was split into. If they are the lines of a piece of YAML, they are such pieces too.
pub(super) fn in_lines(state: &mut State, value: &Value, parts: Value) -> Result<Value, Error> {
    let Some(pieces) = as_fragment(state, value) else { return Ok(parts) };
    let (mut lines, mut line) = (Vec::new(), Vec::new());
    for piece in pieces {
        let Piece::Markup(own) = piece else {
            line.push(piece);
            continue;
        };
        for (position, run) in own.split('\n').enumerate() {
            lines.extend((position > 0).then(|| std::mem::take(&mut line)));
            line.push(Piece::Markup(run.strip_suffix('\r').unwrap_or(run).to_owned()));
        }
    }
    let texts: Vec<_> = parts.try_iter()?.map(|part| part.to_string()).collect();
    // `splitlines` has no empty last line, and `split` has.
    if lines.len() < texts.len() || !text_of(&line).is_empty() {
        lines.push(line);
    }
    if lines.iter().map(|line| text_of(line)).eq(texts) {
        return lines.into_iter().map(|line| fragment(state, line)).collect();
    }
    text(state, value).map(|_| parts)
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
    let is_syntax_or_typed = |piece: &Piece| {
        stays(piece)
            && !matches!(piece, Piece::Value(it) if it.is_text() && !matches!(it.kind, Kind::Indented { .. }))
    };
    let pieces =
        as_fragment(state, value).filter(|pieces| value.is_safe() || pieces.iter().any(is_syntax_or_typed));
    let Some(mut pieces) = pieces else { return Ok(trim(&text(state, value)?, at_start, at_end).into()) };
    if at_end {
        pieces.truncate(pieces.iter().rposition(stays).map_or(0, |last| last + 1));
    }
    if at_start {
        pieces.drain(..pieces.iter().position(stays).unwrap_or(pieces.len()));
    }
    let trim_piece = |piece: Option<&mut Piece>, at_start, at_end| match piece {
        Some(Piece::Markup(own)) => *own = trim(own, at_start, at_end),
        Some(Piece::Value(it)) if matches!(it.kind, Kind::Indented { .. }) => {
            it.text = trim(&it.text, at_start, at_end);
            it.indented = it.indented.as_ref().map(|lines| trim(lines, at_start, at_end));
        }
        _ => {}
    };
    trim_piece(pieces.first_mut(), at_start, false);
    trim_piece(pieces.last_mut(), false, at_end);
    fragment_with_text(state, pieces, trim(value.as_str().unwrap_or_default(), at_start, at_end))
}

fn pieces_to_indent(state: &State, value: &Value) -> Result<Vec<Piece>, Error> {
    if let Some(pieces) = as_fragment(state, value) {
        return Ok(pieces);
    }
    let text = text(state, value)?;
    let pieces = pieces_to_print(state, value)?;
    let has_items = matches!(
        &pieces[..],
        [Piece::Value(Printed { kind: Kind::Joined { separator, .. }, .. })] if !separator.trim().is_empty()
    );
    Ok(match value.as_str().is_some() && !has_items {
        true => vec![Piece::value(text, Kind::Indented { may_be_yaml: true })],
        false => pieces,
    })
}

/// Jinja's, which leaves the first line alone unless it is told otherwise.
fn indent(state: &mut State, value: Value, rest: Rest<ValueOrKwargs>) -> Result<Value, Error> {
    let (width, first, blank, named): (Option<Value>, Option<bool>, Option<bool>, Kwargs) =
        from_args(&rest.into_values())?;
    let width = whole_number(width, &named, "width")?.unwrap_or(4);
    let (first, blank) = (argument(first, &named, "first")?, argument(blank, &named, "blank")?);
    named.assert_all_used()?;
    let mut pieces = indented(state, pieces_to_indent(state, &value)?, width, blank == Some(true))?;
    if first == Some(true) {
        pieces.insert(0, Piece::Markup(" ".repeat(width)));
    }
    fragment(state, pieces)
}

/// Helm's, which starts a new line.
fn nindent(state: &mut State, value: Value, width: Value) -> Result<Value, Error> {
    let width = plain(&width).try_into()?;
    let pieces = [vec![Piece::Markup("\n".to_owned())], pieces_to_indent(state, &value)?].concat();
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
