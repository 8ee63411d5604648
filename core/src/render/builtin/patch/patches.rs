//! One patch: it reads a value, transforms it and writes it.

use serde_json::Value;

use super::transform::Transform;
use crate::diagnostic::quote;
use crate::object::with_integers;
use crate::render::builtin::budget::{Budget, STEP};
use crate::render::builtin::fieldpath::FieldPath;
use crate::render::builtin::input::Node;
use crate::render::builtin::merge::Merge;
use crate::render::builtin::object::{Object, with_doubles};
use crate::render::{InputError, go};

/// What a patch reads or writes. It reads the observed XR or resource, and writes the desired one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Composite,
    Resource,
    Environment,
}

/// The source and the target of each type of patch that a list may hold.
pub(super) type Routes = [(&'static str, (Side, Side))];

const POLICIES: &[(&str, Option<Merge>)] = &[
    ("Replace", None),
    ("MergeObjects", Some(Merge { overrides: false, appends: false })),
    ("MergeObjectsAppendArrays", Some(Merge { overrides: false, appends: true })),
    ("ForceMergeObjects", Some(Merge { overrides: true, appends: false })),
    ("ForceMergeObjectsAppendArrays", Some(Merge { overrides: true, appends: true })),
    ("MergeObject", Some(Merge { overrides: false, appends: false })),
    ("AppendArray", Some(Merge { overrides: true, appends: true })),
];

pub(super) struct Patch<'a> {
    pub(super) from: Side,
    pub(super) to: Side,
    pub(super) is_required: bool,
    /// The format of a combine patch.
    pub(super) format: Option<Node<'a>>,
    pub(super) at: Node<'a>,
    sources: Vec<Node<'a>>,
    target: Node<'a>,
    /// In a combine patch, a fault in these two counts only if they are used.
    transforms: Result<Vec<Transform<'a>>, InputError>,
    merge: Result<Option<Merge>, InputError>,
}

/// Why a patch has done nothing.
pub(super) enum Miss {
    NotFound(InputError),
    Fatal(InputError),
}

impl From<InputError> for Miss {
    fn from(fault: InputError) -> Self {
        Self::Fatal(fault)
    }
}

impl<'a> Patch<'a> {
    pub(super) fn read(at: Node<'a>, routes: &Routes, budget: &mut Budget) -> Result<Self, InputError> {
        let (kind, policy) = (at.get("type"), at.get("policy"));
        let (from, to) = kind.choice("FromCompositeFieldPath", routes)?;
        if policy.get("mergeOptions").is_set() {
            let help =
                "set `policy.toFieldPath`, such as to `MergeObjects` or `ForceMergeObjectsAppendArrays`";
            let fault = policy.get("mergeOptions").fault("unknown field `mergeOptions`");
            return Err(InputError { help: Some(help.to_owned()), ..fault });
        }
        let combines = kind.text().starts_with("Combine");
        let (format, sources) = match combines {
            true => combination(&at.need("combine")?).map(|(format, sources)| (Some(format), sources))?,
            false => (None, vec![at.need_filled("fromFieldPath")?]),
        };
        let has_default = !at.get("toFieldPath").is_set() && at.get("fromFieldPath").is_set();
        let target = at.need_filled(if has_default { "fromFieldPath" } else { "toFieldPath" })?;
        let transforms = at.get("transforms").items().map(|it| Transform::read(&it, combines, budget));
        let mut transforms = transforms.collect::<Result<Vec<_>, _>>();
        let mut merge = policy.get("toFieldPath").choice("Replace", POLICIES);
        let mut is_required =
            policy.get("fromFieldPath").choice("Optional", &[("Optional", false), ("Required", true)]);
        if !combines {
            (transforms, merge, is_required) = (Ok(transforms?), Ok(merge?), Ok(is_required?));
        }
        Ok(Self {
            from,
            to,
            is_required: is_required == Ok(true),
            format,
            at,
            sources,
            target,
            transforms,
            merge,
        })
    }

    /// What is to be written. The source's whole numbers count as doubles unless it `has_integers`.
    pub(super) fn value(
        &self,
        source: &Object,
        has_integers: bool,
        budget: &mut Budget,
    ) -> Result<Value, Miss> {
        let mut values = Vec::new();
        for from in &self.sources {
            budget.spend(STEP + from.text().len(), from)?;
            let missing = || Miss::NotFound(from.fault(format!("{} is not found", quote(from.text()))));
            let value = FieldPath::at(from)?.get(source)?.ok_or_else(missing)?;
            budget.spend_on(value, 0, from)?;
            values.push(if has_integers { value.clone() } else { with_doubles(value.clone()) });
        }
        let mut value = match &self.format {
            Some(format) => {
                let text = go::sprintf(format.text(), &values).into();
                budget.spend_on(&text, 0, format)?;
                text
            }
            None => values.pop().unwrap_or_default(),
        };
        for transform in self.transforms.as_ref().map_err(InputError::clone)? {
            value = transform.apply(value, budget)?;
        }
        Ok(with_integers(value))
    }

    pub(super) fn write(&self, value: &Value, target: &mut Object, budget: &mut Budget) -> Result<(), Miss> {
        let (merge, to) = (self.merge.clone()?, &self.target);
        budget.spend(to.text().len(), to)?;
        let (path, named) = (FieldPath::at(to)?, quote(to.text()));
        let paths = match self.format.is_none() && to.text().contains("[*]") {
            true => path.expand(target, budget)?,
            false => Some(vec![path]),
        };
        let paths =
            paths.ok_or_else(|| Miss::NotFound(to.fault(format!("a `[*]` of {named} finds null"))))?;
        if paths.is_empty() {
            return Err(to.fault(format!("{named} matches no field that the target already has")).into());
        }
        for path in paths {
            budget.spend_on(value, path.depth(), to)?;
            let place = path.make(target, budget)?;
            let Some(merge) = merge else {
                *place = value.clone();
                continue;
            };
            budget.spend_on(place, 0, to)?;
            let no_list =
                |_| to.fault(format!("a list cannot be appended to a value that is not a list, in {named}"));
            merge.apply(place, value.clone()).map_err(no_list)?;
        }
        Ok(())
    }
}

/// The format, and the paths of its arguments.
fn combination<'a>(combine: &Node<'a>) -> Result<(Node<'a>, Vec<Node<'a>>), InputError> {
    combine.need("strategy")?.choice("", &[("string", ())])?;
    let format = combine.need("string")?.get("fmt");
    let variables = combine.need_filled("variables")?.items().map(|it| it.need_filled("fromFieldPath"));
    Ok((format, variables.collect::<Result<_, _>>()?))
}
