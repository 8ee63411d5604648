//! Turns findings into changes that are fit to show.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;

use serde_json::Value;

use super::compare::Finding;
use super::prepare::Prepared;
use super::report::Change;
use crate::gostd::base64::bytes;
use crate::manifest::Manifest;
use crate::path::{Path, Segment};
use crate::redact::{MASK, Redactor, Sensitive};
use crate::stored::is_secret;

pub(super) struct Presenter<'a> {
    manifest: &'a Manifest,
    objects: &'a Prepared,
    /// What is sensitive in the manifest and in the live object; `None` when asked to show everything.
    sensitive: Option<[Sensitive<'a>; 2]>,
}

impl<'a> Presenter<'a> {
    pub(super) fn new(manifest: &'a Manifest, objects: &'a Prepared, redactor: Option<&'a Redactor>) -> Self {
        let sensitive =
            redactor.map(|redactor| [&objects.desired, &objects.live].map(|side| redactor.sensitive(side)));
        Self { manifest, objects, sensitive }
    }

    pub(super) fn change(&self, finding: &Finding, manager: Option<&str>) -> Change {
        let desired = finding.desired_path().and_then(|path| path.get(&self.objects.desired));
        let live = finding.live_path().and_then(|path| path.get(&self.objects.live));
        let shown = self.shown(finding, [desired, live]);
        let masked = [desired, live] != shown.each_ref().map(Option::as_ref);
        let string_data = self.string_data_path(&finding.shown);
        let [desired, live] = if string_data.is_some() && !masked { shown.map(decoded) } else { shown };
        let place = string_data.as_ref().unwrap_or(&finding.in_desired);
        let location = self.manifest.locate(place);
        let start = location.as_ref().map(|location| location.start());
        let file = location.as_ref().and_then(|it| it.file()).filter(|it| Some(*it) != self.manifest.file());
        Change {
            path: self.sensitive.iter().flatten().fold(
                string_data.unwrap_or_else(|| self.without_sensitive_keys(finding)),
                |path, sensitive| sensitive.mask_path(&path),
            ),
            kind: finding.kind,
            desired,
            live,
            masked,
            stays: false,
            manager: manager.map(str::to_owned),
            file: file.map(str::to_owned),
            line: start.map(|start| start.line),
            column: start.map(|start| start.column),
        }
    }

    /// Each side of a finding, as what is sensitive there and the finding's place there.
    fn sides<'b>(&'b self, finding: &'b Finding) -> impl Iterator<Item = (&'b Sensitive<'a>, &'b Path)> {
        let sides = self.sensitive.iter().flatten().zip([finding.desired_path(), finding.live_path()]);
        sides.filter_map(|(sensitive, path)| Some((sensitive, path?)))
    }

    /// The two values, masked. Where a visible difference would distract from one in a secret, its mask says so.
    fn shown(&self, finding: &Finding, values: [Option<&Value>; 2]) -> [Option<Value>; 2] {
        let Some(sensitive) = &self.sensitive else { return values.map(Option::<&Value>::cloned) };
        let paths = [finding.desired_path(), finding.live_path()];
        let side = |side: usize| Some((&sensitive[side], paths[side]?, values[side]?));
        let masked = |stand_in: &dyn Fn(usize, &[u8]) -> String| {
            let mut shown = [0, 1].map(|own| {
                side(own)
                    .map(|(sensitive, path, value)| sensitive.mask_with(path, value, &|it| stand_in(own, it)))
            });
            for (own, other) in [(0, 1), (1, 0)] {
                if let Some(((sensitive, path, value), other)) = side(own).zip(shown[other].as_mut()) {
                    sensitive.mask_counterpart(path, value, other);
                }
            }
            shown
        };
        let secrets: [RefCell<Vec<Vec<u8>>>; 2] = Default::default();
        let plain = masked(&|own, secret| {
            secrets[own].borrow_mut().push(secret.to_vec());
            MASK.to_owned()
        });
        let secrets = secrets.map(RefCell::into_inner);
        let has_lines =
            plain.iter().flatten().any(|value| value.as_str().is_some_and(|text| text.contains('\n')));
        if secrets.iter().any(Vec::is_empty) || (plain[0] == plain[1] && !has_lines) {
            return plain;
        }
        let (sets, positions) =
            (secrets.each_ref().map(HashSet::<_>::from_iter), [Cell::new(0), Cell::new(0)]);
        masked(&|own, _| {
            let position = positions[own].replace(positions[own].get() + 1);
            let is_same = match secrets[0].len() == secrets[1].len() {
                true => secrets[0][position] == secrets[1][position],
                false => sets[1 - own].contains(&secrets[own][position]),
            };
            if is_same { MASK.to_owned() } else { format!("{MASK} ({})", ["after", "before"][own]) }
        })
    }

    /// The finding's path, with a position wherever an item's key is itself sensitive.
    fn without_sensitive_keys(&self, finding: &Finding) -> Path {
        let step = |(depth, step): (usize, &Segment)| {
            let Segment::Where(tests) = step else { return step.clone() };
            let is_secret = self.sides(finding).any(|(sensitive, path)| {
                let item: Path = path.segments().iter().take(depth + 1).cloned().collect();
                tests.iter().any(|(key, _)| sensitive.covers(&item.key(key)))
            });
            let position = self.sides(finding).find_map(|(_, path)| path.segments().get(depth));
            position.filter(|_| is_secret).unwrap_or(step).clone()
        };
        finding.shown.segments().iter().enumerate().map(step).collect()
    }

    /// The manifest's own name for a key of `data` that it gave as `stringData`.
    fn string_data_path(&self, path: &Path) -> Option<Path> {
        let object = self.manifest.object();
        match path.segments() {
            [Segment::Key(data), Segment::Key(key)] if data == "data" && is_secret(object) => {
                object.get("stringData")?.get(key).map(|_| Path::of_keys(&["stringData", key]))
            }
            _ => None,
        }
    }
}

fn decoded(value: Option<Value>) -> Option<Value> {
    let text = value.as_ref().and_then(bytes).and_then(|bytes| String::from_utf8(bytes).ok());
    text.map(Value::from).or(value)
}
