//! Lists what a crate exports, one fact to a line. What is `#[doc(hidden)]` is left out.

use std::collections::BTreeMap;

use kmanifest_testkit::{listing, repository};
use quote::quote;
use syn::{Attribute, Fields, ImplItem, Item, ItemImpl, TraitItem, Type, Visibility};

use super::modules::{Address, Crate, heading, imports};
use super::text::{attributes, text};

#[test]
fn the_public_api_of_each_crate_is_as_listed() {
    let crates =
        [("kmanifest", "core"), ("kmanifest-host", "bindings/host"), ("kmanifest-cli", "bindings/cli")];
    let failures = crates.into_iter().filter_map(|(name, folder)| {
        let lines = list(&Crate::read(&repository().join(folder).join("src")));
        listing::check(&format!("rust-{name}"), &lines, "cargo test --workspace --tests public_api").err()
    });
    let failures: Vec<_> = failures.map(|failure| failure.to_string()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

fn list(source: &Crate) -> Vec<String> {
    let mut listing = Listing { source, facts: BTreeMap::new(), paths: BTreeMap::new() };
    listing.add_module(&[], "");
    for (module, items) in &source.modules {
        for item in items {
            if let Item::Impl(block) = item {
                listing.add_impl(module, block);
            }
        }
    }
    let lines = listing.facts.into_iter().flat_map(|(path, mut facts)| {
        facts[1..].sort();
        facts.into_iter().map(move |fact| format!("{path}  {fact}"))
    });
    lines.collect()
}

struct Listing<'a> {
    source: &'a Crate,
    /// By public path. The first is the declaration.
    facts: BTreeMap<String, Vec<String>>,
    /// The public path of each declaration.
    paths: BTreeMap<Address, String>,
}

impl Listing<'_> {
    fn add_module(&mut self, module: &[String], prefix: &str) {
        for item in &self.source.modules[module] {
            if let Some((name, visibility, attrs)) = heading(item)
                && is_public(visibility, attrs)
            {
                self.add_item([module, &[name.to_string()]].concat(), item, format!("{prefix}{name}"), &[]);
            } else if let Item::Use(export) = item
                && is_public(&export.vis, &export.attrs)
            {
                for (name, path) in imports(&export.tree) {
                    assert_ne!(name, "*", "name each export of `{prefix}`");
                    self.add_export(module, &path, format!("{prefix}{name}"), &export.attrs);
                }
            }
        }
    }

    fn add_export(&mut self, module: &[String], target: &[String], path: String, attrs: &[Attribute]) {
        let Some(address) = self.source.resolve(module, target) else {
            self.facts.insert(path, vec![marked(attrs, format!("use {}", target.join("::")))]);
            return;
        };
        for item in self.source.items(&address) {
            if heading(item).is_some_and(|(_, visibility, attrs)| is_public(visibility, attrs)) {
                self.add_item(address.clone(), item, path.clone(), attrs);
            }
        }
    }

    fn add_item(&mut self, address: Address, item: &Item, path: String, outer: &[Attribute]) {
        if let Some(first) = self.paths.get(&address).filter(|first| **first != path) {
            self.facts.insert(path, vec![marked(outer, format!("use {first}"))]);
            return;
        }
        let attrs = [outer, heading(item).unwrap().2].concat();
        let facts = self.facts.entry(path.clone()).or_default();
        facts.push(marked(&attrs, declaration(item)));
        facts.extend(members(item));
        for derive in attributes(&attrs, "derive") {
            facts.extend(derive.split(['(', ',', ')']).skip(1).filter(|it| !it.is_empty()).map(implements));
        }
        if let Item::Mod(_) = item {
            self.add_module(&address, &format!("{path}::"));
        }
        self.paths.insert(address, path);
    }

    fn add_impl(&mut self, module: &[String], block: &ItemImpl) {
        let address = |path: &syn::Path| {
            self.source.resolve(module, &Vec::from_iter(path.segments.iter().map(|it| it.ident.to_string())))
        };
        let (of_trait, owner) = (block.trait_.as_ref().map(|(_, path, _)| path), path_of(&block.self_ty));
        let named = [owner, of_trait].into_iter().flatten().chain(of_trait.into_iter().flat_map(arguments));
        // It is public if all of the crate's names in it are, and is listed under the first.
        let paths: Option<Vec<_>> = named.filter_map(address).map(|it| self.paths.get(&it)).collect();
        let Some(facts) = paths.and_then(|paths| self.facts.get_mut(*paths.first()?)) else { return };

        let (generics, bounds, self_type) = (&block.generics, &block.generics.where_clause, &block.self_ty);
        let is_plain = generics.params.is_empty() && owner.and_then(address).is_some();
        let of_trait = of_trait.map(|name| match is_plain {
            true => implements(&text(name)),
            false => text(quote!(impl #generics #name for #self_type #bounds)),
        });
        for member in &block.items {
            let fact = match (member, &of_trait) {
                (ImplItem::Type(it), Some(name)) => format!("{name}: type {} = {}", it.ident, text(&it.ty)),
                (ImplItem::Fn(it), None) if is_public(&it.vis, &it.attrs) => marked(&it.attrs, text(&it.sig)),
                (ImplItem::Const(it), None) if is_public(&it.vis, &it.attrs) => {
                    marked(&it.attrs, format!("const {}: {}", it.ident, text(&it.ty)))
                }
                _ => continue,
            };
            facts.push(marked(&block.attrs, fact));
        }
        facts.extend(of_trait.map(|name| marked(&block.attrs, name)));
    }
}

fn declaration(item: &Item) -> String {
    let generic = |word: &str, it: &syn::Generics| format!("{word}{} {}", text(it), text(&it.where_clause));
    let declaration = match item {
        Item::Const(it) => format!("const: {}", text(&it.ty)),
        Item::Static(it) => format!("static: {}", text(&it.ty)),
        Item::Fn(it) => text(&it.sig),
        Item::Type(it) => format!("{}= {}", generic("type", &it.generics), text(&it.ty)),
        Item::Enum(it) => generic("enum", &it.generics),
        Item::Struct(it) if it.fields.iter().all(|field| is_public(&field.vis, &field.attrs)) => {
            generic("struct", &it.generics)
        }
        Item::Struct(it) => generic("struct", &it.generics) + "with private fields",
        Item::Trait(it) if it.supertraits.is_empty() => generic("trait", &it.generics),
        Item::Trait(it) => format!("{}: {}", generic("trait", &it.generics).trim(), text(&it.supertraits)),
        _ => "mod".to_owned(),
    };
    declaration.trim().to_owned()
}

fn members(item: &Item) -> Vec<String> {
    let field = |(index, field): (usize, &syn::Field)| {
        format!("{}: {}", field.ident.as_ref().map_or(index.to_string(), text), text(&field.ty))
    };
    let variant = |it: &syn::Variant| {
        let fields = Vec::from_iter(it.fields.iter().enumerate().map(field)).join(", ");
        let fields = if it.fields == Fields::Unit { fields } else { format!(" {{ {fields} }}") };
        marked(&it.attrs, format!("variant {}{fields}", it.ident))
    };
    match item {
        Item::Struct(it) => (it.fields.iter().enumerate())
            .filter(|(_, it)| is_public(&it.vis, &it.attrs))
            .map(|it| marked(&it.1.attrs, format!("field {}", field(it))))
            .collect(),
        Item::Enum(it) => it.variants.iter().map(variant).collect(),
        Item::Trait(it) => it.items.iter().map(trait_member).collect(),
        _ => Vec::new(),
    }
}

fn trait_member(member: &TraitItem) -> String {
    match member {
        TraitItem::Fn(it) if it.default.is_some() => marked(&it.attrs, format!("provided {}", text(&it.sig))),
        TraitItem::Fn(it) => marked(&it.attrs, format!("required {}", text(&it.sig))),
        TraitItem::Type(it) => format!("type {}: {}", it.ident, text(&it.bounds)),
        TraitItem::Const(it) => format!("const {}: {}", it.ident, text(&it.ty)),
        other => text(other),
    }
}

/// The same whether it is derived or written out.
fn implements(name: &str) -> String {
    format!("impl {}", name.trim())
}

/// Adds the attributes that limit how it can be used.
fn marked(attrs: &[Attribute], fact: String) -> String {
    let marks = ["non_exhaustive", "cfg"].into_iter().flat_map(|name| attributes(attrs, name));
    marks.fold(fact, |fact, mark| format!("{fact} #[{mark}]"))
}

fn is_public(visibility: &Visibility, attrs: &[Attribute]) -> bool {
    matches!(visibility, Visibility::Public(_))
        && !attributes(attrs, "doc").contains(&"doc(hidden)".to_owned())
}

fn path_of(written: &Type) -> Option<&syn::Path> {
    match written {
        Type::Path(it) => Some(&it.path),
        Type::Reference(it) => path_of(&it.elem),
        _ => None,
    }
}

/// The `T` of `From<T>`.
fn arguments(of_trait: &syn::Path) -> Vec<&syn::Path> {
    let Some(syn::PathArguments::AngleBracketed(list)) = of_trait.segments.last().map(|it| &it.arguments)
    else {
        return Vec::new();
    };
    let paths = list.args.iter().filter_map(|argument| match argument {
        syn::GenericArgument::Type(written) => path_of(written),
        _ => None,
    });
    paths.collect()
}
