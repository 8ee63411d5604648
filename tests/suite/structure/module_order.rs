//! Keeps the modules of the core in the order that ARCHITECTURE.md shows.

use std::collections::BTreeSet;
use std::fs;

use kmanifest_testkit::repository;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::Item;

use super::macros::{is, trees};
use super::modules::Crate;

#[test]
fn a_module_uses_only_those_to_its_left() {
    let page = fs::read_to_string(repository().join("ARCHITECTURE.md")).unwrap();
    let order = page.split("```").find(|block| block.trim_end().ends_with("-> api")).unwrap();
    let layer = |name: &str| order.split("->").position(|layer| layer.split(',').any(|it| it.trim() == name));

    let core = Crate::read(&repository().join("core/src"));
    let mut faults = BTreeSet::new();
    for (module, items) in core.modules.iter().filter(|(module, _)| !module.is_empty()) {
        let own = layer(&module[0]).unwrap_or_else(|| panic!("add `{}` to ARCHITECTURE.md", module[0]));
        let code = items.iter().filter(|item| !matches!(item, Item::Mod(_)));
        for name in code.flat_map(|item| names_from_root(item.to_token_stream(), module.len())) {
            // The root also exports a few items of `diagnostic`.
            let used = core.resolve(&[], &[name]).unwrap().remove(0);
            if used != module[0] && layer(&used).is_none_or(|layer| layer >= own) {
                faults.insert(format!("{} uses {used}", module.join("::")));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// What follows `crate::`, or as many `super::` as lead to the root.
fn names_from_root(tokens: TokenStream, depth: usize) -> Vec<String> {
    let (tokens, mut names, mut climbed) = (trees(tokens), Vec::new(), 0);
    for (index, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Ident(word) if word == "super" => climbed += 1,
            TokenTree::Ident(word) if word == "crate" => climbed = depth,
            _ if is(token, ':') => {}
            _ => {
                let is_at_root = std::mem::take(&mut climbed) == depth && is(&tokens[index - 1], ':');
                match token {
                    TokenTree::Group(list) if is_at_root => {
                        let list = trees(list.stream());
                        let paths = list.split(|token| is(token, ','));
                        names.extend(paths.filter_map(<[_]>::first).map(TokenTree::to_string));
                    }
                    TokenTree::Group(group) => names.extend(names_from_root(group.stream(), depth)),
                    TokenTree::Ident(name) if is_at_root => names.push(name.to_string()),
                    // A type in an attribute, as in `schemars(with = "...")`.
                    TokenTree::Literal(text) if index > 1 && tokens[index - 2].to_string() == "with" => {
                        let path = text.to_string().trim_matches('"').parse().unwrap();
                        names.extend(names_from_root(path, depth));
                    }
                    _ => {}
                }
            }
        }
    }
    names
}
