//! Syntax as one line of text, which layout and imports do not change.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Attribute;

use super::macros::{is, trees};

const TIGHTER: [(&str, &str); 12] = [
    (" ,", ","),
    (" ;", ";"),
    (" :", ":"),
    (":: ", "::"),
    (" <", "<"),
    ("< ", "<"),
    (" >", ">"),
    (",>", ">"),
    ("& ", "&"),
    ("? ", "?"),
    ("(mut ", "("),
    (", mut ", ", "),
];

pub(super) fn text(syntax: impl ToTokens) -> String {
    TIGHTER.iter().fold(spaced(syntax.to_token_stream()), |text, (from, to)| text.replace(from, to))
}

/// The attributes of this name, without their `#[]`.
pub(super) fn attributes(all: &[Attribute], name: &str) -> Vec<String> {
    all.iter().filter(|it| it.path().is_ident(name)).map(|it| text(&it.meta)).collect()
}

fn spaced(tokens: TokenStream) -> String {
    let (tokens, mut output) = (trees(tokens), String::new());
    let mut rest = &tokens[..];
    while let Some(token) = rest.split_off_first() {
        match (token, rest) {
            // The modules on the way to a name are left out.
            (TokenTree::Ident(name), [first, second, after @ ..])
                if is(first, ':') && is(second, ':') && name.to_string().starts_with(char::is_lowercase) =>
            {
                rest = after;
            }
            (TokenTree::Punct(sign), _) if sign.spacing() == Spacing::Joint => output.push(sign.as_char()),
            (TokenTree::Group(group), _) => {
                let inner = spaced(group.stream());
                let inner = inner.trim_end_matches([',', ' ']);
                output = match group.delimiter() {
                    Delimiter::Parenthesis if output.ends_with("-> ") => format!("{output}({inner}) "),
                    Delimiter::Parenthesis if output.ends_with(": ") => format!("{output}({inner}) "),
                    Delimiter::Parenthesis => format!("{}({inner}) ", output.trim_end()),
                    Delimiter::Bracket => format!("{output}[{inner}] "),
                    Delimiter::Brace | Delimiter::None => format!("{output}{{ {inner} }} "),
                };
            }
            _ => output += &format!("{token} "),
        }
    }
    output.trim_end_matches([',', ' ']).to_owned()
}
