//! Filters on text. They stand in for minijinja's, which would write a boolean as `True` and a null as `None`.

use minijinja::value::{Kwargs, Rest, ValueKind, ValueOrKwargs, from_args};
use minijinja::{Environment, Error, State, Value};

use super::fragments::{Match, in_lines, recased, replaced, trimmed};
use super::{argument, builtin, whole_number};
use crate::template::convert::{pay_for_bytes, text, to_data};
use crate::template::instrument::AS_TEXT;
use crate::template::number::{plain, with_count_at};
use crate::template::output::{Kind, Piece, as_fragment, fragment, is_trusted, is_typed, joined, typed};

pub(super) fn add_to(environment: &mut Environment) {
    environment.add_filter(AS_TEXT, |state: &State, value: Value| string(state, &value));
    environment.add_filter("string", |state: &mut State, value: Value| {
        let string = string(state, &value)?;
        Ok::<_, Error>(if is_typed(state, &value) { typed(state, string.to_string()) } else { string })
    });
    for name in ["upper", "lower", "title", "capitalize"] {
        environment.add_filter(name, move |state: &mut State, value: Value| {
            recased(state, &value, |text| Ok(builtin().apply_filter(name, &[text.into()])?.to_string()))
        });
    }
    for name in ["split", "lines"] {
        environment.add_filter(name, move |state: &mut State, value: Value, rest: Rest<Value>| {
            let whole = if value.as_str().is_some() { value } else { string(state, &value)? };
            let arguments = with_count_at(2, [std::slice::from_ref(&whole), &rest[..]].concat());
            in_lines(state, &whole, builtin().apply_filter(name, &arguments)?)
        });
    }
    for name in ["int", "float"] {
        environment.add_filter(name, move |value: Value, rest: Rest<ValueOrKwargs>| {
            // Python also reads ` 5 ` and `1_000`.
            let value =
                value.as_str().map_or_else(|| plain(&value), |text| text.trim().replace('_', "").into());
            builtin().apply_filter(name, &[vec![value], rest.into_values()].concat())
        });
    }
    for name in ["e", "escape"] {
        environment.add_filter(name, escape);
    }
    environment.add_filter("trim", |state: &mut State, value: Value, characters: Option<&str>| {
        trimmed(state, &value, characters, (true, true))
    });
    environment.add_filter("replace", |state: &mut State, value: Value, rest: Rest<ValueOrKwargs>| {
        replace(state, &value, &rest.into_values())
    });
    environment.add_filter("join", join);
    environment.add_filter("format", format);
    environment.add_filter("basename", |state: &State, path: Value| {
        text(state, &path).map(|path| path.rsplit('/').next().unwrap_or_default().to_owned())
    });
    environment.add_filter("dirname", dirname);
}

/// A string stays the very value that it is, so that a piece of YAML is still known for one.
fn string(state: &State, value: &Value) -> Result<Value, Error> {
    let text = text(state, value)?;
    Ok(if value.kind() == ValueKind::String { value.clone() } else { text.into() })
}

/// Text that is safe in HTML is not yet safe in YAML, so the result is an ordinary string.
fn escape(state: &State, value: Value) -> Result<String, Error> {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&#34;"), ('\'', "&#39;")];
    Ok(entities.into_iter().fold(text(state, &value)?, |text, (c, entity)| text.replace(c, entity)))
}

pub(super) fn replace(state: &mut State, value: &Value, arguments: &[Value]) -> Result<Value, Error> {
    let (old, new, count, named): (Value, Value, Option<Value>, Kwargs) = from_args(arguments)?;
    let count: Option<i64> = whole_number(count, &named, "count")?;
    let count = count.and_then(|count| count.try_into().ok()).unwrap_or(usize::MAX);
    named.assert_all_used()?;
    let (old_text, new_text) = (text(state, &old)?, text(state, &new)?);
    replaced(state, value, (&old, &new), |state, text| {
        let one = |(at, found): (usize, &str)| {
            pay_for_bytes(state, 64 + new_text.len())?;
            Ok(Match { span: at..at + found.len(), by: vec![(new_text.clone(), true)] })
        };
        text.match_indices(&old_text).take(count).map(one).collect()
    })
}

fn join(
    state: &mut State,
    list: Value,
    separator: Option<Value>,
    attribute: Option<Value>,
    named: Kwargs,
) -> Result<Value, Error> {
    let separator =
        argument(separator, &named, "d")?.unwrap_or_else(|| Value::from_safe_string(String::new()));
    let attribute = argument(attribute, &named, "attribute")?;
    named.assert_all_used()?;
    let list = match attribute {
        Some(name) => state.apply_filter("map", &[list, Kwargs::from_iter([("attribute", name)]).into()])?,
        None => list,
    };
    join_items(state, &list, &separator)
}

pub(super) fn join_items(state: &mut State, list: &Value, separator: &Value) -> Result<Value, Error> {
    let (is_markup, separator) = (is_trusted(state, separator), text(state, separator)?);
    if list.as_object().is_none() {
        text(state, list)?;
    }
    let paid = |item: Value| {
        pay_for_bytes(state, 64 + separator.len() + item.as_str().map_or(0, str::len)).map(|()| item)
    };
    let items = list.try_iter()?.map(paid).collect::<Result<Vec<_>, _>>()?;
    let fragments: Option<Vec<_>> = items.iter().map(|item| as_fragment(state, item)).collect();
    if let Some(fragments) = fragments.filter(|fragments| !fragments.is_empty()) {
        let between = if is_markup { Piece::Markup(separator) } else { Piece::value(separator, Kind::Text) };
        return fragment(state, fragments.join(&between));
    }
    let whole = items.iter().map(|item| text(state, item)).collect::<Result<Vec<_>, _>>()?.join(&separator);
    let is_yaml = matches!(separator.replace(' ', "").as_str(), "," | ",\n" | "\",\"" | "','" | "\n" | "\n-");
    Ok(if is_markup && is_yaml { joined(state, whole, items, separator) } else { whole.into() })
}

/// As Python's `%`. `%s` gets the text of a value, and the other conversions get the number behind its digits.
fn format(state: &mut State, pattern: Value, arguments: Rest<ValueOrKwargs>) -> Result<Value, Error> {
    let (pattern, arguments) = (text(state, &pattern)?, arguments.into_values());
    let conversions = conversions(&pattern);
    let convert = |value: &Value, letter: Option<char>| match letter {
        Some('s' | 'r' | 'a') => text(state, value).map(Value::from),
        Some(_) => text(state, value).map(|_| plain(value)),
        None => Ok(value.clone()),
    };
    let mut converted = vec![Value::from(pattern.as_str())];
    match &arguments[..] {
        [map] if map.kind() == ValueKind::Map && conversions.iter().any(|(name, _)| name.is_some()) => {
            let named = conversions.iter().filter_map(|(name, letter)| Some(((*name)?, *letter)));
            let entries =
                named.map(|(name, letter)| Ok((name, convert(&map.get_attr(name)?, Some(letter))?)));
            converted.push(Value::from_pairs(entries.collect::<Result<Vec<_>, Error>>()?));
        }
        _ => {
            for (position, value) in arguments.iter().enumerate() {
                to_data(state, value)?;
                converted.push(convert(value, conversions.get(position).map(|(_, letter)| *letter))?);
            }
        }
    }
    Value::from_function(minijinja::filters::format).call(state, &converted)
}

/// The name, if there is one, and the letter of each `%(name)5s`.
fn conversions(pattern: &str) -> Vec<(Option<&str>, char)> {
    let (mut found, mut rest) = (Vec::new(), pattern);
    while let Some((_, after)) = rest.split_once('%') {
        let (name, after) = match after.strip_prefix('(').map(|named| named.split_once(')')) {
            Some(Some((name, after))) => (Some(name), after),
            Some(None) => break,
            None => (None, after),
        };
        let mut characters =
            after.trim_start_matches(|c: char| c.is_ascii_digit() || "#-+ .hlL".contains(c)).chars();
        found.extend(characters.next().filter(|letter| *letter != '%').map(|letter| (name, letter)));
        rest = characters.as_str();
    }
    found
}

/// As Python's `posixpath.dirname`.
fn dirname(state: &State, path: Value) -> Result<String, Error> {
    let path = text(state, &path)?;
    let head = path.trim_end_matches(|c| c != '/');
    Ok(Some(head.trim_end_matches('/')).filter(|folder| !folder.is_empty()).unwrap_or(head).to_owned())
}
