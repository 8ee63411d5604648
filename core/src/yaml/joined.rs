//! Finds objects that run together for want of a separator. YAML makes one map of them, in which the first
//! is lost and its fields pass for the second's.

use super::build::{MapEntry, entries};
use super::tape::{Kind, Tape, TextError};
use crate::diagnostic::Code;
use crate::path::Path;

/// Past this many, the fault is that of the whole document.
const MOST_FAULTY_ITEMS: usize = 1000;

/// Where each second object starts, with the path of the document or List item that holds it.
///
/// With `is_item`, the document is one that was cut out of a List.
pub(super) fn find(tape: &Tape, root: usize, is_item: bool) -> Vec<(Path, TextError)> {
    let mut search = Search { tape, found: Vec::new() };
    search.items(root, &Path::root(), is_item);
    search.object(root, Path::root(), is_item);
    search.found
}

struct Search<'t, 'a> {
    tape: &'t Tape<'a>,
    found: Vec<(Path, TextError)>,
}

impl Search<'_, '_> {
    fn items(&mut self, list: usize, path: &Path, in_list_kind: bool) {
        let list = self.tape.resolve(list);
        if matches!(self.tape.nodes()[list].kind, Kind::List { .. }) {
            for (position, item) in self.tape.children(list).enumerate() {
                self.object(self.tape.resolve(item), path.index(position), in_list_kind);
            }
        }
    }

    fn object(&mut self, map: usize, path: Path, in_list_kind: bool) {
        let nodes = self.tape.nodes();
        if !matches!(nodes[map].kind, Kind::Map { .. }) || self.found.len() > MOST_FAULTY_ITEMS {
            return;
        }
        let fields = entries(self.tape, map).unwrap_or_default();
        let last = |name| fields.iter().rfind(|it| it.name == name).map(|it| self.tape.resolve(it.value));
        let kind = last("kind").map(|kind| &nodes[kind].kind);
        if let Some(key) = second_start(&fields, in_list_kind && kind.is_none()) {
            let help = if path.is_root() && !in_list_kind {
                "put a `---` line before it"
            } else {
                "make it an item of its own, or a document after a `---` line"
            };
            let message = "a second object starts here, with nothing to separate it from the first";
            let fault = TextError::new(Code::DocumentSeparator, message, nodes[key].span.clone());
            let path = if self.found.len() < MOST_FAULTY_ITEMS { path } else { Path::root() };
            self.found.push((path, fault.with_help(help)));
        } else if let (Some(Kind::Scalar(kind, _)), Some(items)) = (kind, last("items"))
            && kind.ends_with("List")
        {
            self.items(items, &path.key("items"), true);
        }
    }
}

/// One repeated key is an ordinary slip, unless it is all the identity there is, as in an item of a `PodList`.
fn second_start(fields: &[MapEntry], inherits_type: bool) -> Option<usize> {
    let repeat = |name| fields.iter().filter(|it| !it.merged && it.name == name).nth(1).map(|it| it.key);
    let repeats @ [.., metadata] = ["apiVersion", "kind", "metadata"].map(repeat);
    let is_second_object = repeats.iter().flatten().count() > 1 || (inherits_type && metadata.is_some());
    repeats.into_iter().flatten().min().filter(|_| is_second_object)
}
