//! The modules of a crate, and what a name means in each.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;

use proc_macro2::TokenStream;
use syn::{Attribute, Item, UseTree};

use super::macros;
use super::text::attributes;

/// The names on the way from the root of the crate.
pub(super) type Address = Vec<String>;

/// The items of each module, with macros expanded. What is only for tests or for wasm is left out.
#[derive(Default)]
pub(super) struct Crate {
    pub(super) modules: BTreeMap<Address, Vec<Item>>,
    macros: HashMap<String, TokenStream>,
}

impl Crate {
    pub(super) fn read(source: &Path) -> Self {
        let mut found = Self::default();
        found.add(&[], parse(&source.join("lib.rs")), source);
        found
    }

    fn add(&mut self, module: &[String], items: Vec<Item>, folder: &Path) {
        self.modules.entry(module.to_vec()).or_default();
        for item in items {
            match &item {
                Item::Mod(inner) if is_left_out(&inner.attrs) => continue,
                Item::Impl(block) if is_left_out(&block.attrs) => continue,
                Item::Mod(inner) => {
                    let name = inner.ident.to_string();
                    let (folder, file) = (folder.join(&name), folder.join(format!("{name}.rs")));
                    let items = match &inner.content {
                        Some((_, items)) => items.clone(),
                        None => parse(&if file.is_file() { file } else { folder.join("mod.rs") }),
                    };
                    self.add(&[module, &[name]].concat(), items, &folder);
                }
                Item::Macro(call) => match &call.ident {
                    Some(name) => drop(self.macros.insert(name.to_string(), call.mac.tokens.clone())),
                    None => self.add(module, self.expand(&call.mac), folder),
                },
                _ => {}
            }
            self.modules.entry(module.to_vec()).or_default().push(item);
        }
    }

    /// Only a macro that writes `pub` or `impl` can add to the public API.
    fn expand(&self, call: &syn::Macro) -> Vec<Item> {
        let name = call.path.segments.last().unwrap().ident.to_string();
        let may_add = |rules: &&TokenStream| {
            rules
                .to_string()
                .split(|it: char| !it.is_alphanumeric())
                .any(|word| word == "pub" || word == "impl")
        };
        let Some(rules) = self.macros.get(&name).filter(may_add) else { return Vec::new() };
        let file = macros::expand(rules, &call.tokens).and_then(|it| syn::parse2::<syn::File>(it).ok());
        file.unwrap_or_else(|| panic!("`{name}!` needs more than structure/macros.rs can expand")).items
    }

    /// The items at an address. A module and a function may share one.
    pub(super) fn items(&self, address: &[String]) -> Vec<&Item> {
        let Some((name, module)) = address.split_last() else { return Vec::new() };
        self.modules[module].iter().filter(|item| name_of(item).as_ref() == Some(name)).collect()
    }

    /// Where the item is declared that `path` names in `module`. `None` if it is another crate's.
    pub(super) fn resolve(&self, module: &[String], path: &[String]) -> Option<Address> {
        let Some((name, rest)) = path.split_first() else { return Some(module.to_vec()) };
        let next = match name.as_str() {
            "crate" => Vec::new(),
            "self" => module.to_vec(),
            "super" => module.split_last()?.1.to_vec(),
            _ => self.look_up(module, name)?,
        };
        self.resolve(&next, rest)
    }

    fn look_up(&self, module: &[String], name: &String) -> Option<Address> {
        let items = self.modules.get(module)?;
        if items.iter().any(|item| name_of(item).as_ref() == Some(name)) {
            return Some([module, std::slice::from_ref(name)].concat());
        }
        let uses = items.iter().filter_map(|item| if let Item::Use(it) = item { Some(it) } else { None });
        let (_, path) = uses.flat_map(|it| imports(&it.tree)).find(|(alias, _)| alias == name)?;
        if path[0] == *name { None } else { self.resolve(module, &path) }
    }
}

/// Each name that a `use` brings, with its path. A glob has the name `*`.
pub(super) fn imports(tree: &UseTree) -> Vec<(String, Address)> {
    match tree {
        UseTree::Name(it) => vec![(it.ident.to_string(), vec![it.ident.to_string()])],
        UseTree::Rename(it) => vec![(it.rename.to_string(), vec![it.ident.to_string()])],
        UseTree::Glob(_) => vec![("*".to_owned(), Vec::new())],
        UseTree::Group(group) => group.items.iter().flat_map(imports).collect(),
        UseTree::Path(start) => {
            let first = start.ident.to_string();
            let prefixed = imports(&start.tree).into_iter().map(|(name, path)| {
                (if name == "self" { first.clone() } else { name }, [vec![first.clone()], path].concat())
            });
            prefixed.collect()
        }
    }
}

pub(super) fn name_of(item: &Item) -> Option<String> {
    heading(item).map(|(name, ..)| name.to_string())
}

pub(super) fn heading(item: &Item) -> Option<(&syn::Ident, &syn::Visibility, &[Attribute])> {
    Some(match item {
        Item::Const(it) => (&it.ident, &it.vis, &it.attrs),
        Item::Enum(it) => (&it.ident, &it.vis, &it.attrs),
        Item::Fn(it) => (&it.sig.ident, &it.vis, &it.attrs),
        Item::Mod(it) => (&it.ident, &it.vis, &it.attrs),
        Item::Static(it) => (&it.ident, &it.vis, &it.attrs),
        Item::Struct(it) => (&it.ident, &it.vis, &it.attrs),
        Item::Trait(it) => (&it.ident, &it.vis, &it.attrs),
        Item::Type(it) => (&it.ident, &it.vis, &it.attrs),
        _ => return None,
    })
}

fn is_left_out(all: &[Attribute]) -> bool {
    attributes(all, "cfg").iter().any(|it| it == "cfg(test)" || it == r#"cfg(target_arch = "wasm32")"#)
}

fn parse(file: &Path) -> Vec<Item> {
    let text = fs::read_to_string(file).unwrap_or_else(|why| panic!("{}: {why}", file.display()));
    syn::parse_file(&text).unwrap().items
}
