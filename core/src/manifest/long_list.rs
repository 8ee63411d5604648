//! Reads a long List item by item, so that threads can share it and only its text is in memory as a whole.

use std::ops::Range;
use std::sync::Arc;

use super::flatten::{ItemType, MOST_REFUSALS};
use super::{LoadOptions, Parsing, RawDocument, is_list};
use crate::diagnostic::Diagnostic;
use crate::yaml::Items;

/// A shorter List is parsed whole. It is also about the size of a part.
const FEWEST_BYTES: usize = 64 << 10;

/// A List or an array whose items have been found.
///
/// Its items load as they do in the whole document, provided that none has an [obstacle](LongList::obstacle_in).
pub struct LongList {
    whole: RawDocument,
    items: Items,
    item_type: Arc<ItemType>,
    item_kind: Arc<str>,
}

/// How a document is to be read.
pub enum Cut {
    /// Item by item.
    List(Box<LongList>),
    /// As it is.
    Whole(RawDocument),
}

impl RawDocument {
    /// Finds its items, if it is a long List.
    pub fn cut(self, parsing: Parsing, options: &LoadOptions) -> Cut {
        let whole = self;
        let is_wanted = whole.chunk.bytes().len() >= FEWEST_BYTES && parsing != Parsing::Data;
        let items = is_wanted.then(|| Items::find(&whole.chunk, options.columns)).flatten();
        let is_of_objects = |items: &Items| match &items.head {
            Some(head) => is_list(head),
            // An array of patches is one JSON Patch.
            None => parsing != Parsing::Patches,
        };
        let Some(items) = items.filter(is_of_objects) else { return Cut::Whole(whole) };
        let item_type = Arc::new(items.head.as_ref().map(ItemType::of).unwrap_or_default());
        let item_kind = item_type.kind.as_deref().unwrap_or_default().into();
        let list = LongList { whole, items, item_type, item_kind };
        if list.has_comments_for_us() || list.has_many_non_objects() {
            Cut::Whole(list.whole)
        } else {
            Cut::List(list.into())
        }
    }
}

impl LongList {
    /// Runs of items, each enough work to hand to another thread.
    pub fn parts(&self) -> impl Iterator<Item = Range<usize>> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let first = Some(next).filter(|first| *first < self.items.len())?;
            let limit = self.items.range(first).start + FEWEST_BYTES;
            let is_beyond = |index: &usize| self.items.range(*index).start >= limit;
            next = (first..self.items.len()).find(is_beyond).unwrap_or(self.items.len());
            Some(first..next)
        })
    }

    /// Why one of its items cannot be read without the others.
    pub fn obstacle_in(&self, item: RawDocument) -> Option<Box<Diagnostic>> {
        self.items.obstacle_in(item.chunk)
    }

    /// All the items, as documents.
    pub fn all_items(&self) -> impl Iterator<Item = RawDocument> {
        self.items(0..self.items.len())
    }

    /// The items of a part, as documents.
    pub fn items(&self, part: Range<usize>) -> impl Iterator<Item = RawDocument> {
        part.map(|index| RawDocument {
            chunk: self.items.chunk(&self.whole.chunk, index, &self.item_kind),
            list: Some(Arc::clone(&self.item_type)),
        })
    }

    /// The document, for parsing it whole after all.
    pub fn into_whole(self) -> RawDocument {
        self.whole
    }

    /// A waiver, or a comment that names a schema, can be about more than the item in which it stands.
    fn has_comments_for_us(&self) -> bool {
        const MARK: &[u8] = b"kmanifest:";
        let text = self.whole.chunk.bytes();
        let is_waiver = |at: usize| text[at + MARK.len()..].trim_ascii_start().starts_with(b"waive");
        memchr::memmem::find(&text[..self.items.range(0).start], b"$schema=").is_some()
            || memchr::memmem::find_iter(text, MARK).any(is_waiver)
    }

    /// The limit on the faulty items of a document needs the whole document.
    fn has_many_non_objects(&self) -> bool {
        let needed = if self.item_kind.is_empty() { "kind" } else { "metadata" };
        let (finder, text) = (memchr::memmem::Finder::new(needed), self.whole.chunk.bytes());
        let is_no_object = |index: &usize| {
            let item = &text[self.items.range(*index)];
            let is_key = |at: usize| matches!(item[at + needed.len()..], [b':', ..] | [b'"', b':', ..]);
            !finder.find_iter(item).any(is_key)
        };
        (0..self.items.len()).filter(is_no_object).nth(MOST_REFUSALS).is_some()
    }
}
