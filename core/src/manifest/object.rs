//! An object together with where it came from.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use super::ObjectId;
use super::built::Built;
use crate::diagnostic::{Diagnostic, Location};
use crate::object::{LazyValue, group};
use crate::path::{Path, Segment};
use crate::yaml::{Children, Document, Origin, Spans};

/// A plain object that knows the line and column of each of its values, if it was loaded from text.
#[derive(Clone)]
pub struct Manifest {
    pub(super) object: LazyValue,
    pub(super) file: Option<Arc<str>>,
    pub(super) origin: Option<Arc<Origin>>,
    /// The object's place in its document, which is the root unless it came out of a List.
    pub(super) prefix: Path,
    pub(super) warnings: Vec<Diagnostic>,
    /// Takes the place of `origin` for what came out of kustomize or Helm.
    pub(super) built: Option<Arc<Built>>,
}

impl Manifest {
    /// The object.
    pub fn object(&self) -> &Value {
        self.object.get()
    }

    /// The object, without its positions.
    pub fn into_object(self) -> Value {
        self.object.into_value()
    }

    /// The same in a tenth of the memory, for keeping many. [`Manifest::object`] undoes that.
    #[doc(hidden)]
    #[must_use]
    pub fn packed(self) -> Self {
        Self { object: self.object.pack(), ..self }
    }

    /// Frees the text that it was loaded from. Findings about it then have no line.
    #[doc(hidden)]
    #[must_use]
    pub fn without_positions(self) -> Self {
        Self { origin: None, prefix: Path::root(), ..self }
    }

    /// A copy to work on, which leaves a packed manifest as small as it is.
    #[doc(hidden)]
    pub fn unpacked(&self) -> Cow<'_, Self> {
        let Some(packed) = self.object.packed() else { return Cow::Borrowed(self) };
        let origin = self.origin.as_ref().map(Origin::for_one_use);
        let (object, warnings) = (packed.unpack().into(), self.warnings.clone());
        Cow::Owned(Self { object, origin, warnings, ..self.positions_only() })
    }

    /// About how many more bytes [`Manifest::object`] will take.
    #[doc(hidden)]
    pub fn memory_to_unpack(&self) -> usize {
        const BYTES_FOR_A_NODE: usize = 120;
        self.object.packed().map_or(0, |packed| packed.nodes() * BYTES_FOR_A_NODE + packed.text().len())
    }

    pub(crate) fn lazy_object(&self) -> &LazyValue {
        &self.object
    }

    pub(crate) fn into_lazy_object(self) -> LazyValue {
        self.object
    }

    /// The string under these keys, or else the empty one. Unlike [`Manifest::object`], it unpacks nothing.
    pub(crate) fn text_at(&self, keys: &[&str]) -> &str {
        self.object.text_at(keys)
    }

    pub(crate) fn group_kind(&self) -> (&str, &str) {
        (group(self.text_at(&["apiVersion"])), self.text_at(&["kind"]))
    }

    /// Whether it may be a CRD, an XRD or a schema, which has no `kind`.
    pub(crate) fn is_like_a_definition(&self) -> bool {
        matches!(self.text_at(&["kind"]), "" | "CustomResourceDefinition" | "CompositeResourceDefinition")
    }

    /// Its file, line, kind and name.
    pub fn id(&self) -> ObjectId {
        let line = self.origin.as_ref().and_then(|origin| {
            // Most items start on the line of their dash, which saves parsing the document again.
            let is_after_dash = || {
                matches!(
                    origin.source.text.as_bytes().get(origin.start..),
                    Some([b'-', b' ', b'a'..=b'z', ..])
                )
            };
            let start = match self.prefix.segments() {
                [] => origin.start,
                [Segment::Index(0)] if is_after_dash() => origin.start,
                _ => self.spans()?.value.start,
            };
            Some(origin.source.position(start).line)
        });
        ObjectId {
            file: self.file().map(str::to_owned),
            line: self.built().map_or(line, |built| built.line),
            build: self.built().map(|built| built.build.name.to_string()),
            ..ObjectId::with(|keys| self.text_at(keys))
        }
    }

    pub(crate) fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The file that a `# Source:` line of Helm names.
    #[cfg(feature = "validate")]
    pub(crate) fn template(&self) -> Option<&str> {
        self.origin.as_ref()?.source.template()
    }

    /// What loading found doubtful, such as a duplicate key.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Gives a finding about this object the file, line and column of its path.
    pub fn place(&self, diagnostic: Diagnostic) -> Diagnostic {
        let location = self.locate(diagnostic.path.as_ref().unwrap_or(&Path::root()));
        let file = self.file.as_deref().map(str::to_owned);
        Diagnostic { file, ..diagnostic }.at(location)
    }

    /// The text of the document that its author wrote.
    #[cfg(feature = "validate")]
    pub(crate) fn written(&self) -> Option<&Arc<crate::diagnostic::Source>> {
        match self.built() {
            Some(built) => built.written.as_ref(),
            None => Some(&self.origin.as_ref()?.source),
        }
    }

    /// Another form of the object, with the same positions.
    #[cfg(feature = "validate")]
    pub(crate) fn with_object(self, object: Value) -> Self {
        Self { object: object.into(), ..self }
    }

    pub(crate) fn changed(self, change: impl FnOnce(&mut Value)) -> Self {
        let mut object = self.object.into_value();
        change(&mut object);
        Self { object: object.into(), ..self }
    }

    /// The items of a List that was loaded as plain data, each with its place. Anything else gives itself.
    pub(crate) fn items(&self) -> Vec<Self> {
        let is_item = self.origin.as_ref().is_some_and(|origin| origin.source.item_kind.is_some());
        let list = (!is_item && self.text_at(&["kind"]).ends_with("List")).then(|| self.object());
        let Some(items) = list.and_then(|list| list["items"].as_array()) else { return vec![self.clone()] };
        let item = |(index, item): (usize, &Value)| Self {
            object: item.clone().into(),
            prefix: self.prefix.key("items").index(index),
            ..self.positions_only()
        };
        items.iter().enumerate().map(item).collect()
    }

    /// For a document that was loaded as plain data: the objects in its Lists or its array, or else itself.
    #[cfg(feature = "validate")]
    pub(crate) fn objects(&self) -> Vec<Self> {
        let item = |(index, item): (usize, &Value)| Self {
            object: item.clone().into(),
            prefix: self.prefix.index(index),
            ..self.positions_only()
        };
        let items = match self.object() {
            Value::Array(items) if items.iter().all(|it| it["kind"].is_string()) => {
                items.iter().enumerate().map(item).collect()
            }
            list if list["items"].is_array() && super::is_list(list) => self.items(),
            _ => return vec![self.clone()],
        };
        items.iter().flat_map(Self::objects).collect()
    }

    /// The text that it was loaded from, and where its document starts there.
    #[cfg(feature = "validate")]
    pub(crate) fn source(&self) -> Option<(&Arc<crate::diagnostic::Source>, usize)> {
        self.origin.as_ref().map(|origin| (&origin.source, origin.start))
    }

    /// Its place in its document.
    #[cfg(feature = "validate")]
    pub(crate) fn prefix(&self) -> &Path {
        &self.prefix
    }

    /// Whether SOPS has put a checksum over its fields, which any edit of its text would break.
    #[cfg(feature = "validate")]
    pub(crate) fn is_sealed(&self) -> bool {
        self.object()["sops"]["mac"].is_string()
    }

    /// A copy that can place findings at plain paths, and no more.
    pub(crate) fn positions_only(&self) -> Self {
        Self {
            file: self.file.clone(),
            origin: self.origin.clone(),
            prefix: self.prefix.clone(),
            built: self.built.clone(),
            ..Value::Null.into()
        }
    }

    /// Where a scalar stands. A list, a map or an absent value is shown by the nearest key.
    pub(crate) fn locate(&self, path: &Path) -> Option<Location> {
        if let Some(built) = self.built() {
            return built.locate(path, false);
        }
        self.location(path, |spans, found| {
            let is_written_scalar =
                found && matches!(spans.children, Children::None) && !spans.value.is_empty();
            if is_written_scalar { spans.value.clone() } else { spans.heading() }
        })
    }

    pub(crate) fn locate_key(&self, path: &Path) -> Option<Location> {
        match self.built() {
            Some(built) => built.locate(path, true),
            None => self.location(path, |spans, _| spans.heading()),
        }
    }

    fn location(&self, path: &Path, pick: fn(&Spans, bool) -> std::ops::Range<usize>) -> Option<Location> {
        let root = self.spans()?;
        let (spans, found) = match root.nearest(path) {
            (nearest, false) => {
                path.select(self.object()).first().map_or((nearest, false), |exact| root.nearest(exact))
            }
            exact => exact,
        };
        Some(Location::new(&self.origin.as_ref()?.source, pick(spans, found)))
    }

    fn spans(&self) -> Option<&Spans> {
        Some(self.origin.as_ref()?.spans()?.nearest(&self.prefix).0)
    }

    pub(super) fn of_document(Document { value, origin, warnings }: Document) -> Self {
        Self {
            object: value,
            file: origin.source.file.clone(),
            origin: Some(origin),
            prefix: Path::root(),
            warnings,
            built: None,
        }
    }
}

impl From<Value> for Manifest {
    fn from(object: Value) -> Self {
        let object = object.into();
        Self { object, file: None, origin: None, prefix: Path::root(), warnings: Vec::new(), built: None }
    }
}

/// Shows only the identity, since the object may hold secrets.
impl fmt::Debug for Manifest {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Manifest({})", ObjectId::with(|keys| self.text_at(keys)))
    }
}
