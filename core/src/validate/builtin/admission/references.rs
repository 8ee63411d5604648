//! The variables that a CEL expression reads, as far as its words alone can tell.

use std::collections::HashSet;

/// Their first arguments may declare variables.
const MACROS: &[&str] = &[
    "all",
    "bind",
    "exists",
    "existsOne",
    "exists_one",
    "filter",
    "map",
    "optFlatMap",
    "optMap",
    "sortBy",
    "transformList",
    "transformMap",
    "transformMapEntry",
];

/// Keywords, types, and the namespaces of functions and types.
const BUILT_IN: &[&str] = &[
    "base64",
    "bool",
    "bytes",
    "cel",
    "cidr",
    "double",
    "dyn",
    "false",
    "format",
    "google",
    "in",
    "int",
    "ip",
    "jsonpatch",
    "kubernetes",
    "list",
    "lists",
    "map",
    "math",
    "net",
    "null",
    "null_type",
    "optional",
    "optional_type",
    "regex",
    "sets",
    "string",
    "strings",
    "true",
    "type",
    "uint",
];

/// Such as `self.spec.size`.
pub(in super::super) struct Reference<'t> {
    pub(in super::super) variable: &'t str,
    pub(in super::super) fields: Vec<&'t str>,
}

#[derive(Clone, Copy, PartialEq)]
enum Token<'t> {
    Word(&'t str),
    Symbol(char),
    Literal,
}

/// Leaves out each name that a macro declares anywhere. `None` for syntax in which a word may be no variable.
pub(in super::super) fn of(expression: &str) -> Option<Vec<Reference<'_>>> {
    use Token::{Symbol, Word};
    let tokens = tokens(expression)?;
    let (mut references, mut declared, mut rest) = (Vec::new(), HashSet::new(), tokens.as_slice());
    loop {
        rest = match rest {
            [] => break,
            [Symbol('`'), ..] | [Word(_), Symbol('{'), ..] if rest.first() != Some(&Word("in")) => {
                return None;
            }
            [Symbol('.'), Word(name), Symbol('('), arguments @ ..] if MACROS.contains(name) => {
                match arguments {
                    [Word(one), Symbol(','), Word(two), Symbol(','), ..] if *name != "bind" => {
                        declared.extend([*one, *two])
                    }
                    [Word(one), Symbol(','), ..] => declared.extend([*one]),
                    _ => {}
                }
                arguments
            }
            [Symbol('.'), Word(_), after @ ..]
            | [Symbol('.'), Symbol('?'), Word(_), after @ ..]
            | [Word(_), Symbol('('), after @ ..] => after,
            [Word(variable), after @ ..] => {
                let (fields, after) = selected(after);
                if after.first() == Some(&Symbol('{')) && !fields.is_empty() {
                    return None;
                }
                references.push(Reference { variable, fields });
                after
            }
            [_, after @ ..] => after,
        };
    }
    references.retain(|it| !declared.contains(it.variable) && !BUILT_IN.contains(&it.variable));
    Some(references)
}

/// The fields up to the first method, and the tokens from there on.
fn selected<'s, 't>(mut rest: &'s [Token<'t>]) -> (Vec<&'t str>, &'s [Token<'t>]) {
    use Token::{Symbol, Word};
    let mut fields = Vec::new();
    while let [Symbol('.'), Word(field), after @ ..] | [Symbol('.'), Symbol('?'), Word(field), after @ ..] =
        rest
        && after.first() != Some(&Symbol('('))
    {
        fields.push(*field);
        rest = after;
    }
    (fields, rest)
}

fn tokens(expression: &str) -> Option<Vec<Token<'_>>> {
    let (mut tokens, mut rest) = (Vec::new(), expression.trim_start());
    while let Some(first) = rest.chars().next() {
        let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len());
        let (word, after) = rest.split_at_checked(length)?;
        rest = if after.starts_with(['"', '\'']) && word.chars().all(|c| "rRbB".contains(c)) {
            tokens.push(Token::Literal);
            after_string(after, word.contains(['r', 'R']))?
        } else if !word.is_empty() {
            tokens.push(if first.is_ascii_digit() { Token::Literal } else { Token::Word(word) });
            after
        } else if rest.starts_with("//") {
            rest.split_once('\n').map_or("", |(_, after)| after)
        } else {
            tokens.push(Token::Symbol(first));
            rest.strip_prefix(first)?
        }
        .trim_start();
    }
    Some(tokens)
}

fn after_string(text: &str, is_raw: bool) -> Option<&str> {
    let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| text.starts_with(quote))?;
    let mut chars = text.strip_prefix(quote)?.chars();
    while !chars.as_str().starts_with(quote) {
        if chars.next()? == '\\' && !is_raw {
            chars.next();
        }
    }
    chars.as_str().strip_prefix(quote)
}
