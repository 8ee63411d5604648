//! The input of patch-and-transform, checked before any of it is carried out.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::connection::Detail;
use super::patches::Side::{Composite, Environment, Resource};
use super::patches::{Patch, Routes};
use super::readiness::Check;
use crate::diagnostic::quote;
use crate::render::InputError;
use crate::render::builtin::budget::Budget;
use crate::render::builtin::input::{Node, suggestion};

const OF_RESOURCE: &Routes = &[
    ("FromCompositeFieldPath", (Composite, Resource)),
    ("CombineFromComposite", (Composite, Resource)),
    ("ToCompositeFieldPath", (Resource, Composite)),
    ("CombineToComposite", (Resource, Composite)),
    ("FromEnvironmentFieldPath", (Environment, Resource)),
    ("CombineFromEnvironment", (Environment, Resource)),
    ("ToEnvironmentFieldPath", (Resource, Environment)),
    ("CombineToEnvironment", (Resource, Environment)),
];
const OF_ENVIRONMENT: &Routes = &[
    ("FromCompositeFieldPath", (Composite, Environment)),
    ("CombineFromComposite", (Composite, Environment)),
    ("ToEnvironmentFieldPath", (Composite, Environment)),
    ("ToCompositeFieldPath", (Environment, Composite)),
    ("CombineToComposite", (Environment, Composite)),
    ("FromEnvironmentFieldPath", (Environment, Composite)),
];
/// Only the first releases take these under `environment`.
const OF_EARLY_ENVIRONMENT: &Routes = &[
    ("CombineToEnvironment", (Composite, Environment)),
    ("CombineFromEnvironment", (Environment, Composite)),
];
const OF_SECRET: &Routes =
    &[("FromCompositeFieldPath", (Composite, Resource)), ("CombineFromComposite", (Composite, Resource))];

type Sets<'a> = BTreeMap<&'a str, Rc<[Patch<'a>]>>;

pub(super) struct Plan<'a> {
    pub(super) environment: Vec<Patch<'a>>,
    pub(super) templates: Vec<Template<'a>>,
    pub(super) secret: Vec<Patch<'a>>,
}

pub(super) struct Template<'a> {
    pub(super) name: &'a str,
    /// Each is a patch set, or one patch.
    pub(super) patches: Vec<Rc<[Patch<'a>]>>,
    pub(super) checks: Vec<Check<'a>>,
    pub(super) details: Vec<Detail<'a>>,
    pub(super) at: Node<'a>,
}

impl<'a> Plan<'a> {
    pub(super) fn read(
        input: &Node<'a>,
        version: Option<(u32, u32)>,
        budget: &mut Budget,
    ) -> Result<Self, InputError> {
        let mut sets = Sets::new();
        for set in input.get("patchSets").items() {
            sets.insert(set.need_filled("name")?.text(), patches(&set, OF_RESOURCE, budget)?.into());
        }
        let templates = input.get("resources").items().map(|at| Template::read(at, &sets, budget));
        let templates = templates.collect::<Result<Vec<_>, _>>()?;
        let early = if version.is_some_and(|version| version < (0, 3)) { OF_EARLY_ENVIRONMENT } else { &[] };
        let environment = patches(&input.get("environment"), &[OF_ENVIRONMENT, early].concat(), budget)?;
        if templates.is_empty() && environment.is_empty() {
            return Err(input.fault("expected at least one of `resources` or of `environment.patches`"));
        }
        Ok(Self {
            environment,
            templates,
            secret: patches(&input.get("writeConnectionSecretToRef"), OF_SECRET, budget)?,
        })
    }
}

impl<'a> Template<'a> {
    fn read(at: Node<'a>, sets: &Sets<'a>, budget: &mut Budget) -> Result<Self, InputError> {
        let name = at.need_filled("name")?.text();
        let patches = at.get("patches").items().map(|patch| match patch.get("type").text() {
            "PatchSet" => set_named(&patch.need_filled("patchSetName")?, sets),
            _ => Ok(Rc::from([Patch::read(patch, OF_RESOURCE, budget)?])),
        });
        Ok(Self {
            name,
            patches: patches.collect::<Result<_, _>>()?,
            details: at
                .get("connectionDetails")
                .items()
                .map(|it| Detail::read(&it))
                .collect::<Result<_, _>>()?,
            checks: at.get("readinessChecks").items().map(|it| Check::read(&it)).collect::<Result<_, _>>()?,
            at,
        })
    }
}

fn set_named<'a>(name: &Node, sets: &Sets<'a>) -> Result<Rc<[Patch<'a>]>, InputError> {
    sets.get(name.text()).cloned().ok_or_else(|| InputError {
        help: suggestion(name.text(), sets.keys().copied()),
        ..name.fault(format!("there is no patch set {}", quote(name.text())))
    })
}

fn patches<'a>(owner: &Node<'a>, routes: &Routes, budget: &mut Budget) -> Result<Vec<Patch<'a>>, InputError> {
    let read = |patch: Node<'a>| match patch.get("patchSetName").is_set() {
        true => Err(patch.get("patchSetName").fault("only the patches of a resource can name a patch set")),
        false => Patch::read(patch, routes, budget),
    };
    owner.get("patches").items().map(read).collect()
}
