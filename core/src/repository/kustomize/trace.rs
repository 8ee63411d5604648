//! Finds the resource, patch or setting that wrote a field of a built object.

use std::mem::discriminant;
use std::sync::Arc;

use serde_json::Value;

use super::file::{Kustomization, Patch, within};
use super::origin::shared_leaves;
use super::survey::Resource;
use crate::diagnostic::Location;
use crate::manifest::{Manifest, Trace};
use crate::object::Read;
use crate::path::{Path, Segment};

pub(super) struct Sources {
    /// As kustomize printed it.
    pub(super) built: Value,
    pub(super) resource: Resource,
}

/// A value of a source that stands for a part of the built object.
struct Writer<'a> {
    document: &'a Manifest,
    /// The kustomization and its string in which `document` is written out.
    inline: Option<(&'a Kustomization, &'a Path)>,
    place: Path,
    value: &'a Value,
    /// How many steps of the field's path lead to that part.
    depth: usize,
}

impl Trace for Sources {
    fn locate(&self, path: &Path, wants_key: bool) -> Option<Location> {
        let path = path.select(&self.built).pop().unwrap_or_else(|| path.clone());
        let (steps, built) = (path.segments(), path.get(&self.built));
        let writers: Vec<_> =
            self.writers(steps).into_iter().map(|it| it.descend(steps, &self.built)).collect();
        let mut whole = writers.iter().filter(|writer| writer.depth == steps.len());
        let exact = match built {
            // Of a map or a list, each source may have a part. The first one made it.
            Some(built @ (Value::Object(_) | Value::Array(_))) => {
                whole.find(|writer| discriminant(writer.value) == discriminant(built))
            }
            Some(built) => whole.rfind(|writer| writer.value == built),
            None => None,
        };
        let of_setting = || self.setting(steps, built.filter(|_| exact.is_none())?, wants_key);
        let nearest = || writers.iter().rev().max_by_key(|writer| writer.depth);
        let location = of_setting().or_else(|| {
            let writer = exact.or_else(nearest)?;
            writer.locate(wants_key || writer.depth < steps.len())
        })?;
        // Only a document that says that it is a Secret is masked as one.
        let is_own = self
            .resource
            .document
            .locate(&Path::root())
            .is_some_and(|own| Arc::ptr_eq(&own.source, &location.source));
        let is_private = self.built.kind() == "Secret" && (!is_own || self.resource.generated.is_some());
        Some(without_literals(Location { is_private, ..location }))
    }
}

impl Sources {
    /// In the order in which they are applied.
    fn writers(&self, steps: &[Segment]) -> Vec<Writer<'_>> {
        let Resource { document, generated, chain } = &self.resource;
        let place = generated.as_ref().map_or_else(Path::root, |(_, entry)| entry.clone());
        let value = if generated.is_some() { &Value::Null } else { document.object() };
        let mut writers = vec![Writer { document, inline: None, place, value, depth: 0 }];
        for kustomization in chain {
            for patch in kustomization.patches.iter().filter(|patch| self.may_be_target(patch)) {
                let (document, inline) =
                    (&*patch.document, patch.inline.as_ref().map(|it| (&**kustomization, it)));
                let writer = |place, value, depth| Writer { document, inline, place, value, depth };
                let Some(operations) = document.object().as_array() else {
                    writers.push(writer(Path::root(), document.object(), 0));
                    continue;
                };
                for (index, operation) in operations.iter().enumerate() {
                    let (place, value) = (Path::root().index(index), operation.key("value"));
                    let Some(depth) =
                        depth_of_pointer(operation.key("path").text(), steps, value, &self.built)
                    else {
                        continue;
                    };
                    // Where the field is the pointer's own last step, its name is written there.
                    writers.push(writer(
                        place.key(if depth == steps.len() { "path" } else { "value" }),
                        value,
                        depth,
                    ));
                }
            }
        }
        writers
    }

    /// Names are patterns, and may be those from any step, so this errs towards yes.
    fn may_be_target(&self, patch: &Patch) -> bool {
        let (kind, name) = match &patch.target {
            Value::Null => (patch.document.object().kind(), patch.document.object().name()),
            target => (target.kind(), target.key("name").text()),
        };
        let is_open =
            |pattern: &str| pattern.is_empty() || pattern.contains(['*', '|', '(', '[', '+', '?', '^', '$']);
        (is_open(kind) || kind == self.built.kind())
            && (is_open(name) || (name.contains(self.resource.name()) && self.built.name().contains(name)))
    }

    /// The field of a kustomization that sets a value which no resource and no patch has.
    fn setting(&self, steps: &[Segment], built: &Value, wants_key: bool) -> Option<Location> {
        let key = steps
            .iter()
            .rev()
            .find_map(|step| if let Segment::Key(key) = step { Some(&**key) } else { None })?;
        let is_of_metadata = steps.first() == Some(&Segment::Key("metadata".into())) && steps.len() == 2;
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-.".contains(c);
        self.resource.chain.iter().rev().find_map(|kustomization| {
            let fields =
                |names: &[&str]| names.iter().flat_map(|name| kustomization.fields(name)).collect::<Vec<_>>();
            let is_part = |value: &Value| !value.text().is_empty() && built.text().contains(value.text());
            let found = match key {
                "namespace" => {
                    fields(&["namespace", "targetNamespace"]).into_iter().find(|(_, it)| *it == built)
                }
                "name" if self.built.kind() == "Namespace" && is_of_metadata => {
                    fields(&["namespace", "targetNamespace"]).into_iter().find(|(_, it)| *it == built)
                }
                "name" if is_of_metadata => fields(&["namePrefix", "nameSuffix"])
                    .into_iter()
                    .find(|(_, it)| !it.text().chars().all(is_plain)),
                "image" => fields(&["images.newTag", "images.digest", "images.newName"])
                    .into_iter()
                    .find(|(_, it)| is_part(it)),
                "replicas" => fields(&["replicas.count"]).into_iter().find(|(_, it)| *it == built),
                _ => None,
            };
            let maps =
                fields(&["commonLabels", "labels.pairs", "commonAnnotations", "generatorOptions.labels"]);
            let label = || maps.iter().find(|(_, map)| map.key(key) == built).map(|(path, _)| path.key(key));
            let literal = || {
                let generators = fields(&["configMapGenerator", "secretGenerator"]);
                let own = generators.iter().filter(|(_, it)| it.key("name") == self.resource.name());
                let mut sources = own.flat_map(|it| [within(it, "literals"), within(it, "files")].concat());
                sources.find(|(_, it)| it.text().split('=').next() == Some(key)).map(|(path, _)| path)
            };
            let path = found.map(|(path, _)| path).or_else(label).or_else(literal)?;
            if wants_key {
                kustomization.document.locate_key(&path)
            } else {
                kustomization.document.locate(&path)
            }
        })
    }
}

impl Writer<'_> {
    /// Follows the field's path as far as this source has it.
    fn descend(mut self, steps: &[Segment], built: &Value) -> Self {
        while let Some(step) = steps.get(self.depth) {
            let inner = match step {
                Segment::Key(key) => self.value.get(key).map(|value| (step.clone(), value)),
                Segment::Index(index) => {
                    let list = steps[..self.depth].iter().cloned().collect::<Path>().get(built);
                    let own = list.and_then(|list| same_item(list.items(), *index, self.value.items()));
                    own.map(|own| (Segment::Index(own), &self.value[own]))
                }
                _ => None,
            };
            let Some((step, value)) = inner else { break };
            self.place.push(step);
            (self.value, self.depth) = (value, self.depth + 1);
        }
        self
    }

    fn locate(&self, wants_key: bool) -> Option<Location> {
        let is_pointer = self.document.object().is_array() && self.place.segments().len() == 2;
        let place = match self.place.segments() {
            [operation, _] if is_pointer && !wants_key => {
                [operation.clone()].into_iter().collect::<Path>().key("value")
            }
            _ => self.place.clone(),
        };
        let own = if wants_key && !is_pointer {
            self.document.locate_key(&place)
        } else {
            self.document.locate(&place)
        }?;
        match self.inline {
            Some((kustomization, string)) => {
                Some(within_string(&own, kustomization.document.locate(string)?))
            }
            None => Some(own),
        }
    }
}

/// Patches reorder lists and add to them, so an item is known by its name or its content.
fn same_item(built: &[Value], index: usize, source: &[Value]) -> Option<usize> {
    let (wanted, is_same_length) = (built.get(index)?, built.len() == source.len());
    let scored = source.iter().enumerate().filter_map(|(own, item)| {
        let names = item.get("name").zip(wanted.get("name"));
        let (is_namesake, shared) =
            (names.is_some_and(|(one, other)| one == other), shared_leaves(item, wanted));
        let may_be_it = is_namesake || (names.is_none() && shared > 0) || (is_same_length && own == index);
        may_be_it.then_some(((is_namesake, item == wanted, shared, own == index), own))
    });
    scored.max().map(|(_, own)| own)
}

/// How many steps the pointer of a JSON patch has, if it leads towards the field.
fn depth_of_pointer(pointer: &str, steps: &[Segment], value: &Value, built: &Value) -> Option<usize> {
    let tokens: Vec<_> =
        pointer.split('/').skip(1).map(|it| it.replace("~1", "/").replace("~0", "~")).collect();
    let way = steps.get(..tokens.len())?;
    let fits = tokens.iter().zip(way).all(|(token, step)| match step {
        Segment::Key(key) => key == token,
        // Later patches may have moved the item.
        Segment::Index(_) => token == "-" || token.parse::<usize>().is_ok(),
        _ => false,
    });
    let target = way.iter().cloned().collect::<Path>().get(built)?;
    (fits && (target == value || shared_leaves(value, target) > 0)).then_some(way.len())
}

/// Moves a place in an inline patch to the file around it. A block scalar has each line as it is, only indented.
fn within_string(inner: &Location, outer: Location) -> Location {
    let (text, start) = (&inner.source.text, inner.span.start);
    let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
    let line = text[line_start..].lines().next().unwrap_or_default();
    let (content, indent) = (line.trim(), line.len() - line.trim_start().len());
    let repeats = text[..line_start].lines().filter(|earlier| earlier.trim() == content).count();
    let written = outer.source.text.get(outer.span.clone()).unwrap_or_default();
    let mut lines = written.split_inclusive('\n').scan(outer.span.start, |at, line| {
        *at += line.len();
        Some((*at - line.trim_start().len(), line.trim()))
    });
    let Some((at, _)) = lines.by_ref().filter(|(_, line)| *line == content).nth(repeats) else {
        return outer;
    };
    let from = at + (start - line_start).saturating_sub(indent);
    // A patch of a Flux Kustomization may have a patch within it, which is sought in this span.
    let is_on_one_line = from + inner.span.len() <= at + content.len();
    let span = from..if is_on_one_line { from + inner.span.len() } else { outer.span.end };
    Location { span, ..outer }
}

/// A generator's literals may be secrets, and in flow style they share a line with its other fields.
pub(super) fn without_literals(location: Location) -> Location {
    let (before, after) = location.source.text.split_at_checked(location.span.start).unwrap_or_default();
    let parts = [before.rsplit('\n').next(), after.lines().next()];
    let has_literals = parts.into_iter().flatten().any(|part| part.contains("literals"));
    Location { is_private: location.is_private || has_literals, ..location }
}
