//! Expands the `macro_rules!` that declare items: one rule, and repetitions with no separator.

use std::collections::HashMap;

use proc_macro2::{Group, TokenStream, TokenTree};

#[derive(Clone)]
enum Binding {
    One(Vec<TokenTree>),
    Repeated(Vec<Bindings>),
}

type Bindings = HashMap<String, Binding>;

/// `None` if the input does not fit the first rule.
pub(super) fn expand(rules: &TokenStream, input: &TokenStream) -> Option<TokenStream> {
    let [TokenTree::Group(pattern), _, _, TokenTree::Group(body), ..] = &trees(rules.clone())[..] else {
        return None;
    };
    Some(fill(&trees(body.stream()), &match_all(pattern.stream(), input.clone())?))
}

pub(super) fn trees(tokens: TokenStream) -> Vec<TokenTree> {
    tokens.into_iter().collect()
}

pub(super) fn is(token: &TokenTree, sign: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == sign)
}

fn match_all(pattern: TokenStream, input: TokenStream) -> Option<Bindings> {
    let input = trees(input);
    let (bindings, rest) = match_start(&trees(pattern), &input)?;
    rest.is_empty().then_some(bindings)
}

fn match_start<'a>(
    mut pattern: &[TokenTree],
    mut input: &'a [TokenTree],
) -> Option<(Bindings, &'a [TokenTree])> {
    let mut bindings = Bindings::new();
    loop {
        pattern = match pattern {
            [] => return Some((bindings, input)),
            [dollar, TokenTree::Group(repeated), _star, rest @ ..] if is(dollar, '$') => {
                let (repeated, mut rounds) = (trees(repeated.stream()), Vec::new());
                while let Some((round, after)) = match_start(&repeated, input) {
                    rounds.push(round);
                    input = after;
                }
                let rounds = Binding::Repeated(rounds);
                bindings.extend(variables(&repeated).into_iter().map(|name| (name, rounds.clone())));
                rest
            }
            [dollar, name, _colon, kind, rest @ ..] if is(dollar, '$') => {
                let (fragment, after) = input.split_at(fragment_length(&kind.to_string(), input)?);
                bindings.insert(name.to_string(), Binding::One(fragment.to_vec()));
                input = after;
                rest
            }
            [expected, rest @ ..] => {
                let found = input.split_off_first()?;
                match (expected, found) {
                    (TokenTree::Group(expected), TokenTree::Group(found)) => {
                        bindings.extend(match_all(expected.stream(), found.stream())?);
                    }
                    _ if expected.to_string() == found.to_string() => {}
                    _ => return None,
                }
                rest
            }
        };
    }
}

/// A type or an attribute reaches to the next comma or semicolon that is outside angle brackets.
fn fragment_length(kind: &str, input: &[TokenTree]) -> Option<usize> {
    input.first()?;
    if matches!(kind, "ident" | "literal" | "tt") {
        return Some(1);
    }
    let mut depth = 0;
    let end = input.iter().position(|token| {
        depth += i32::from(is(token, '<')) - i32::from(is(token, '>'));
        depth == 0 && (is(token, ',') || is(token, ';'))
    });
    Some(end.unwrap_or(input.len())).filter(|length| *length > 0)
}

fn variables(tokens: &[TokenTree]) -> Vec<String> {
    let names = tokens.iter().enumerate().flat_map(|(index, token)| match token {
        TokenTree::Group(group) => variables(&trees(group.stream())),
        TokenTree::Ident(name) if index > 0 && is(&tokens[index - 1], '$') => vec![name.to_string()],
        _ => Vec::new(),
    });
    names.collect()
}

fn fill(mut body: &[TokenTree], bindings: &Bindings) -> TokenStream {
    let mut output = TokenStream::new();
    loop {
        body = match body {
            [] => return output,
            [dollar, TokenTree::Group(repeated), _star, rest @ ..] if is(dollar, '$') => {
                let repeated = trees(repeated.stream());
                let rounds = variables(&repeated).iter().find_map(|name| match bindings.get(name) {
                    Some(Binding::Repeated(rounds)) => Some(rounds),
                    _ => None,
                });
                for round in rounds.into_iter().flatten() {
                    output.extend(fill(
                        &repeated,
                        &bindings.clone().into_iter().chain(round.clone()).collect(),
                    ));
                }
                rest
            }
            [dollar, name, rest @ ..] if is(dollar, '$') => {
                match bindings.get(&name.to_string()) {
                    Some(Binding::One(tokens)) => output.extend(tokens.iter().cloned()),
                    // As in `$crate`.
                    _ => output.extend([name.clone()]),
                }
                rest
            }
            [TokenTree::Group(group), rest @ ..] => {
                let filled = Group::new(group.delimiter(), fill(&trees(group.stream()), bindings));
                output.extend([TokenTree::Group(filled)]);
                rest
            }
            [token, rest @ ..] => {
                output.extend([token.clone()]);
                rest
            }
        };
    }
}
