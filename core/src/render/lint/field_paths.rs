//! Warns of a patch's field path that the schema of the XR, or of the base, does not have.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

use crate::diagnostic::suggest::{did_you_mean, nearest};
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::manifest::Manifest;
use crate::object::Read;
use crate::path::Path;
use crate::schema::{Node, Schemas, Shape};
use crate::validate::Learnt;

/// Patch sets times kinds can be far more than the text is long.
const MOST_FINDINGS: usize = 1000;

/// A kind whose schema is known.
#[derive(Clone, Copy)]
struct Kind<'a> {
    name: &'a str,
    root: &'a Node,
}

pub(super) struct FieldPaths<'a> {
    composition: &'a Manifest,
    schemas: &'a Schemas,
    learnt: &'a Learnt,
    composite: Option<Kind<'a>>,
    seen: HashSet<(Path, String)>,
    found: Vec<Diagnostic>,
}

impl<'a> FieldPaths<'a> {
    pub(super) fn new(composition: &'a Manifest, schemas: &'a Schemas, learnt: &'a Learnt) -> Self {
        let composite = kind_of(composition.object().at("spec.compositeTypeRef"), schemas, learnt);
        Self { composition, schemas, learnt, composite, seen: HashSet::new(), found: Vec::new() }
    }

    /// `owner` has `resources`, `patchSets` and `environment`: it is a step's input, or a classic `spec`.
    pub(super) fn check(&mut self, owner: &'a Value, at: &Path) {
        let sets: BTreeMap<_, _> =
            listed(owner, "patchSets", at).map(|(set, at)| (set["name"].text(), (set, at))).collect();
        let mut used = HashSet::new();
        for (resource, at) in listed(owner, "resources", at) {
            let base = kind_of(&resource["base"], self.schemas, self.learnt);
            for (patch, at) in listed(resource, "patches", &at) {
                let name = patch["patchSetName"].text();
                if patch["type"] != "PatchSet" {
                    self.of_resource(patch, &at, base);
                } else if let Some((set, at)) = sets.get(name)
                    && used.insert((name, base.map(|kind| std::ptr::from_ref(kind.root))))
                {
                    listed(set, "patches", at).for_each(|(patch, at)| self.of_resource(patch, &at, base));
                }
            }
        }
        for (patch, at) in listed(&owner["environment"], "patches", &at.key("environment")) {
            match patch["type"].as_str().unwrap_or("FromCompositeFieldPath") {
                "FromCompositeFieldPath" | "CombineFromComposite" | "ToEnvironmentFieldPath" => {
                    self.patch(patch, &at, self.composite, None);
                }
                "ToCompositeFieldPath" | "CombineToComposite" | "FromEnvironmentFieldPath" => {
                    self.patch(patch, &at, None, self.composite);
                }
                _ => {}
            }
        }
    }

    pub(super) fn finish(self) -> Vec<Diagnostic> {
        self.found
    }

    fn of_resource(&mut self, patch: &Value, at: &Path, base: Option<Kind>) {
        let (from, to) = match patch["type"].as_str().unwrap_or("FromCompositeFieldPath") {
            "FromCompositeFieldPath" | "CombineFromComposite" => (self.composite, base),
            "ToCompositeFieldPath" | "CombineToComposite" => (base, self.composite),
            "FromEnvironmentFieldPath" | "CombineFromEnvironment" => (None, base),
            "ToEnvironmentFieldPath" | "CombineToEnvironment" => (base, None),
            _ => return,
        };
        self.patch(patch, at, from, to);
    }

    fn patch(&mut self, patch: &Value, at: &Path, from: Option<Kind>, to: Option<Kind>) {
        if patch["type"].text().starts_with("Combine") {
            for (variable, at) in listed(&patch["combine"], "variables", &at.key("combine")) {
                self.path(variable, "fromFieldPath", &at, from);
            }
        } else {
            self.path(patch, "fromFieldPath", at, from);
        }
        self.path(
            patch,
            if patch["toFieldPath"].is_null() { "fromFieldPath" } else { "toFieldPath" },
            at,
            to,
        );
    }

    fn path(&mut self, owner: &Value, key: &str, at: &Path, kind: Option<Kind>) {
        let Some(warning) = kind.and_then(|kind| follow(owner[key].text(), kind)) else { return };
        if self.found.len() < MOST_FINDINGS && self.seen.insert((at.key(key), warning.message.clone())) {
            self.found.push(self.composition.place(warning.with_path(at.key(key))));
        }
    }
}

fn kind_of<'a>(typed: &'a Value, schemas: &'a Schemas, learnt: &Learnt) -> Option<Kind<'a>> {
    let root = schemas.root(typed.api_version(), typed.kind())?;
    (!learnt.is_ambiguous(typed.group_kind())).then_some(Kind { name: typed.kind(), root })
}

fn listed<'v>(owner: &'v Value, key: &str, at: &Path) -> impl Iterator<Item = (&'v Value, Path)> + use<'v> {
    let at = at.key(key);
    owner[key].items().iter().enumerate().map(move |(index, item)| (item, at.index(index)))
}

/// The warning for the first step that the schema rules out. It ends where the schema takes anything.
fn follow(path: &str, kind: Kind) -> Option<Diagnostic> {
    let (mut node, mut rest) = (kind.root, path);
    while !rest.is_empty() {
        let walked = path.strip_suffix(rest).filter(|walked| !walked.is_empty());
        let place =
            || walked.map_or_else(|| quote(kind.name), |it| format!("{} of {}", quote(it), quote(kind.name)));
        let mismatch = |what: &str| Some(Diagnostic::warning(Code::WrongType, format!("{} {what}", place())));
        let (key, is_index, after) = first_step(rest)?;
        node = match node.shape {
            Shape::Any => return None,
            Shape::List if is_index || key == "*" => node.item()?,
            Shape::List => return mismatch("is a list, so the path needs an index there"),
            _ if is_index => return mismatch("is not a list"),
            Shape::Map => node.field(key)?,
            Shape::Struct => match node.field(key) {
                Some(field) => field,
                None if key == "*" || node.preserves_unknown_fields || node.takes_any_key => return None,
                None => {
                    let message = format!("{} has no field {}", place(), quote(key));
                    let meant = nearest(key, node.fields().map(|(name, _)| name));
                    let help = meant.map(did_you_mean);
                    return Some(Diagnostic { help, ..Diagnostic::warning(Code::UnknownField, message) });
                }
            },
            _ => return mismatch("has no fields"),
        };
        rest = after;
    }
    None
}

/// A key, whether it is an index, and what follows it. `None` if the path is malformed.
fn first_step(path: &str) -> Option<(&str, bool, &str)> {
    if let Some(inside) = path.strip_prefix('[') {
        let (key, after) = inside.split_once(']')?;
        return Some((key.trim_matches(['\'', '"']), key.parse::<u32>().is_ok(), after));
    }
    let named = path.strip_prefix('.').unwrap_or(path);
    let (key, after) = named.split_at(named.find(['.', '[']).unwrap_or(named.len()));
    (!key.is_empty()).then_some((key.trim_matches(['\'', '"']), false, after))
}
