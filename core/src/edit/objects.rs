//! Decides which objects a change is for, and makes it in their values.

use serde_json::Value;

use super::file::{File, FileObject};
use super::targets::{self, Target};
use super::{Change, EditOptions, typing};
use crate::diagnostic::{Code, Diagnostic, Error, quote};
use crate::manifest::Manifest;
use crate::merge::{self, PatchType};
use crate::object::Read;
use crate::object::selector::Selector;
use crate::path::{Path, PathRule, Segment};
use crate::schema::Schemas;

pub(super) struct Objects<'a> {
    /// Each with its value so far.
    picked: Vec<(&'a FileObject, Value)>,
    schemas: Schemas,
    takes_several: bool,
    pub(super) warnings: Vec<Diagnostic>,
}

impl<'a> Objects<'a> {
    pub(super) fn pick(file: &'a File, options: &EditOptions, schemas: &Schemas) -> Result<Self, Error> {
        let text = options.selector.as_deref().unwrap_or_default();
        let unreadable =
            || Error::new(Code::InvalidArgument, format!("{} is not a valid label selector", quote(text)));
        let selector = Selector::parse_labels(text).ok_or_else(unreadable)?;
        let is_picked = |object: &Value| {
            options.kind.as_ref().is_none_or(|kind| kind.eq_ignore_ascii_case(object.kind()))
                && options.name.as_ref().is_none_or(|name| name == object.name())
                && options.namespace.as_ref().is_none_or(|namespace| namespace == object.namespace())
                && selector.matches(object.at("metadata.labels"))
        };
        let objects = file.objects.iter().map(|place| (place, place.manifest.object()));
        let picked = objects.clone().filter(|(_, object)| is_picked(object));
        let picked: Vec<_> = picked.map(|(place, object)| (place, object.clone())).collect();
        if picked.is_empty() {
            let message = match file.objects.len() {
                0 => "the file holds no objects",
                _ => "no object in the file matches the given kind, name, namespace and selector",
            };
            return Err(Error::new(Code::NoObjects, message));
        }
        let schemas = schemas.with_definitions(objects.map(|(_, object)| object));
        Ok(Self { picked, schemas, takes_several: options.all, warnings: Vec::new() })
    }

    pub(super) fn changed(&self) -> impl Iterator<Item = (&FileObject, &Value)> {
        self.picked
            .iter()
            .map(|(place, value)| (*place, value))
            .filter(|(it, new)| it.manifest.object() != *new)
    }

    pub(super) fn change(&mut self, change: &Change) -> Result<(), Error> {
        match change {
            Change::Set(rule, value) => self.set(rule, |_| Ok(value.clone())),
            Change::SetTyped(rule, text) => self.set(rule, |target| typing::value(text, target)),
            Change::Delete(rule) => self.delete(rule),
            Change::Patch(patch, patch_type) => self.patch(patch, *patch_type),
        }
    }

    fn set(&mut self, rule: &PathRule, value: impl Fn(&Target) -> Result<Value, Error>) -> Result<(), Error> {
        let (mut fitting, mut first_fault) = (Vec::new(), None);
        for (at, (place, object)) in self.picked.iter().enumerate() {
            let Some(path) = rule.path_for(object) else { continue };
            match targets::find(path, object, self.schemas.root(object.api_version(), object.kind())) {
                Ok(targets) => fitting.push((at, targets)),
                Err(fault) => first_fault = first_fault.or(Some(place.manifest.place(fault.into()))),
            }
        }
        // A Service has no `spec.replicas`, so that path is for the Deployment beside it.
        let mut narrow = |is_better: fn(&Target) -> bool| {
            if fitting.iter().any(|(_, targets)| targets.iter().any(is_better)) {
                fitting.retain(|(_, targets)| targets.iter().any(is_better));
            }
        };
        narrow(|target| target.unknown_field.is_none() || target.old.is_some());
        if !self.takes_several {
            narrow(|target| target.old.is_some());
        }
        if fitting.is_empty() {
            let message = format!("no object has the kind in {}", quote(&rule.to_string()));
            return Err(first_fault.unwrap_or_else(|| Diagnostic::error(Code::EditRefused, message)).into());
        }
        self.refuse_several(rule, fitting.iter().map(|(at, _)| *at))?;
        let mut assignments = Vec::new();
        for (at, target) in fitting.iter().flat_map(|(at, targets)| targets.iter().map(|it| (*at, it))) {
            let manifest = &self.picked[at].0.manifest;
            let unknown_field = target.unknown_field.clone().filter(|_| target.old.is_none());
            self.warnings.extend(unknown_field.map(|unknown_field| manifest.place(unknown_field)));
            assignments.push((
                at,
                target.path.clone(),
                value(target).map_err(|fault| manifest.place(fault.into()))?,
            ));
        }
        for (at, path, value) in assignments {
            *targets::make(&path, &mut self.picked[at].1) = value;
        }
        Ok(())
    }

    fn delete(&mut self, rule: &PathRule) -> Result<(), Error> {
        let found = |object| rule.path_for(object).map(|path| path.select(object)).unwrap_or_default();
        let all = self.picked.iter().map(|(_, object)| found(object)).enumerate();
        let having: Vec<(usize, Vec<Path>)> = all.filter(|(_, paths)| !paths.is_empty()).collect();
        self.refuse_several(rule, having.iter().map(|(at, _)| *at))?;
        if having.is_empty() {
            let message = format!("there is no {} to delete", quote(&rule.to_string()));
            self.warnings.push(Diagnostic::warning(Code::AbsentTarget, message));
        }
        for (at, paths) in having {
            // From the end, so that positions in a list still hold.
            for mut path in paths.into_iter().rev() {
                match (path.pop(), path.get_exact_mut(&mut self.picked[at].1)) {
                    (Some(Segment::Key(key)), Some(Value::Object(map))) => drop(map.shift_remove(&key)),
                    (Some(Segment::Index(index)), Some(Value::Array(items))) => drop(items.remove(index)),
                    _ => return Err(Error::new(Code::EditRefused, "a whole object cannot be deleted")),
                }
            }
        }
        Ok(())
    }

    fn patch(&mut self, patch: &Manifest, patch_type: PatchType) -> Result<(), Error> {
        let patched = match self.picked.as_slice() {
            [(_, data)] if data.kind().is_empty() => {
                let patched = merge::apply_patch(data, patch.object(), patch_type, &self.schemas);
                vec![patched.map_err(|error| patch.place(error.into()))?]
            }
            picked => {
                let objects: Vec<Manifest> = picked.iter().map(|(_, value)| value.clone().into()).collect();
                let send = if self.takes_several { merge::patch_every_match } else { merge::patch_all };
                send(&objects, std::slice::from_ref(patch), patch_type, &self.schemas)?
            }
        };
        self.picked.iter_mut().zip(patched).for_each(|((_, value), patched)| *value = patched);
        Ok(())
    }

    fn refuse_several(&self, rule: &PathRule, positions: impl Iterator<Item = usize>) -> Result<(), Error> {
        let positions: Vec<_> = positions.collect();
        let ([one, other, ..], false) = (positions.as_slice(), self.takes_several) else { return Ok(()) };
        let [one, other] = [one, other].map(|at| self.picked[*at].0.manifest.id());
        let (path, count) = (quote(&rule.to_string()), positions.len());
        Err(Error::new(Code::EditRefused, format!("{path} fits {count} objects, such as {one} and {other}")).with_help(
            "select one with `--kind`, `--name`, `--namespace` or `--selector`, or change them all with `--all`; \
             the libraries have options of these names",
        ))
    }
}
