//! A value in two flat buffers. It takes about a tenth of the memory of a `Value`, and is much quicker to make.

use std::cell::Cell;

use serde::ser::{Serialize, SerializeMap, SerializeSeq, Serializer};
use serde_json::{Map, Number, Value};

/// The low bits of a word give the sort of its node, and the others its size.
const SORT_BITS: u32 = 3;
const LARGEST_SIZE: usize = (u32::MAX >> SORT_BITS) as usize;

const NULL: u32 = 0;
const BOOL: u32 = 1;
/// A whole number that fits in place of a size.
const SMALL_NUMBER: u32 = 2;
/// Any other number, as JSON text.
const NUMBER: u32 = 3;
const TEXT: u32 = 4;
const LIST: u32 = 5;
const MAP: u32 = 6;

#[derive(Clone, Default)]
pub(crate) struct Packed {
    /// One for each node. A list is followed by its items, and a map by its keys and values in turn.
    words: Box<[u32]>,
    /// The texts of the nodes, in the same order.
    text: Box<str>,
}

impl Packed {
    /// `None` if a text or a collection in it is too long for a word.
    pub(crate) fn of(value: &Value) -> Option<Self> {
        let mut packer = Packer::for_text_of(0);
        packer.value(value);
        packer.finish()
    }

    pub(crate) fn unpack(&self) -> Value {
        self.cursor().value()
    }

    pub(crate) fn nodes(&self) -> usize {
        self.words.len()
    }

    /// All its keys and strings, with nothing between them.
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// The string under these keys, or else the empty one.
    pub(crate) fn text_at(&self, keys: &[&str]) -> &str {
        match self.find(keys) {
            Some(Node::Text(text)) => text,
            _ => "",
        }
    }

    pub(crate) fn has_map_at(&self, keys: &[&str]) -> bool {
        matches!(self.find(keys), Some(Node::Map(_)))
    }

    /// The item of a list that has exactly one.
    pub(crate) fn only_item(&self) -> Option<Self> {
        let mut cursor = self.cursor();
        matches!(cursor.next(), Node::List(1))
            .then(|| Self { words: cursor.words.into(), text: cursor.text.into() })
    }

    fn find(&self, keys: &[&str]) -> Option<Node<'_>> {
        let mut cursor = self.cursor();
        for wanted in keys {
            let Node::Map(entries) = cursor.next() else { return None };
            (0..entries).find(|_| {
                let is_wanted = cursor.key() == *wanted;
                cursor.skip(usize::from(!is_wanted));
                is_wanted
            })?;
        }
        Some(cursor.next())
    }

    fn cursor(&self) -> Cursor<'_> {
        Cursor { words: &self.words, text: &self.text }
    }
}

/// Takes the nodes of a value in the order in which they are written.
pub(crate) struct Packer {
    words: Vec<u32>,
    text: String,
    fits: bool,
}

/// A list or a map whose size is not known yet.
pub(crate) struct Unfinished(usize);

impl Packer {
    /// With room for what ordinary YAML of this length holds.
    pub(crate) fn for_text_of(bytes: usize) -> Self {
        Self { words: Vec::with_capacity(bytes / 8), text: String::with_capacity(bytes), fits: true }
    }

    pub(crate) fn text(&mut self, text: &str) {
        self.text.push_str(text);
        self.push(TEXT, text.len());
    }

    pub(crate) fn value(&mut self, value: &Value) {
        match value {
            Value::Null => self.push(NULL, 0),
            Value::Bool(flag) => self.push(BOOL, usize::from(*flag)),
            Value::Number(number) => self.number(number),
            Value::String(text) => self.text(text),
            Value::Array(items) => {
                let list = self.start();
                items.iter().for_each(|item| self.value(item));
                self.end_list(list, items.len());
            }
            Value::Object(entries) => {
                let map = self.start();
                for (key, value) in entries {
                    self.text(key);
                    self.value(value);
                }
                self.end_map(map, entries.len());
            }
        }
    }

    pub(crate) fn start(&mut self) -> Unfinished {
        self.words.push(NULL);
        Unfinished(self.words.len() - 1)
    }

    pub(crate) fn end_list(&mut self, Unfinished(at): Unfinished, items: usize) {
        self.words[at] = self.word(LIST, items);
    }

    pub(crate) fn end_map(&mut self, Unfinished(at): Unfinished, entries: usize) {
        self.words[at] = self.word(MAP, entries);
    }

    /// Copies the buffers, since shrinking them would leave holes in the heap.
    pub(crate) fn finish(self) -> Option<Packed> {
        self.fits.then(|| Packed { words: self.words.as_slice().into(), text: self.text.as_str().into() })
    }

    fn number(&mut self, number: &Number) {
        if let Some(small) = number.as_u64().filter(|whole| *whole <= LARGEST_SIZE as u64) {
            return self.push(SMALL_NUMBER, small as usize);
        }
        let text = number.to_string();
        self.text.push_str(&text);
        self.push(NUMBER, text.len());
    }

    fn push(&mut self, sort: u32, size: usize) {
        let word = self.word(sort, size);
        self.words.push(word);
    }

    fn word(&mut self, sort: u32, size: usize) -> u32 {
        self.fits &= size <= LARGEST_SIZE;
        (size as u32) << SORT_BITS | sort
    }
}

enum Node<'a> {
    Null,
    Bool(bool),
    Number(Number),
    Text(&'a str),
    List(usize),
    Map(usize),
}

/// The nodes that have not been read yet.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    words: &'a [u32],
    text: &'a str,
}

impl<'a> Cursor<'a> {
    #[inline]
    fn next(&mut self) -> Node<'a> {
        match self.word() {
            (BOOL, flag) => Node::Bool(flag == 1),
            (SMALL_NUMBER, number) => Node::Number(number.into()),
            (NUMBER, bytes) => self.take(bytes).parse().map_or(Node::Null, Node::Number),
            (TEXT, bytes) => Node::Text(self.take(bytes)),
            (LIST, items) => Node::List(items),
            (MAP, entries) => Node::Map(entries),
            _ => Node::Null,
        }
    }

    fn key(&mut self) -> &'a str {
        let (_, bytes) = self.word();
        self.take(bytes)
    }

    fn skip(&mut self, mut values: usize) {
        let mut bytes = 0;
        while values > 0 {
            match self.word() {
                (NUMBER | TEXT, length) => bytes += length,
                (LIST, items) => values += items,
                (MAP, entries) => values += 2 * entries,
                _ => {}
            }
            values -= 1;
        }
        self.take(bytes);
    }

    fn value(&mut self) -> Value {
        match self.next() {
            Node::Null => Value::Null,
            Node::Bool(flag) => Value::Bool(flag),
            Node::Number(number) => Value::Number(number),
            Node::Text(text) => Value::String(text.to_owned()),
            Node::List(items) => Value::Array((0..items).map(|_| self.value()).collect()),
            Node::Map(entries) => {
                let mut map = Map::with_capacity(entries);
                for _ in 0..entries {
                    map.insert(self.key().to_owned(), self.value());
                }
                Value::Object(map)
            }
        }
    }

    #[inline]
    fn word(&mut self) -> (u32, usize) {
        let word = self.words.split_off_first().copied().unwrap_or(NULL);
        (word & ((1 << SORT_BITS) - 1), (word >> SORT_BITS) as usize)
    }

    #[inline]
    fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.text) = self.text.split_at_checked(bytes).unwrap_or_default();
        taken
    }
}

impl Serialize for Packed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        NextValue(Cell::new(self.cursor())).serialize(serializer)
    }
}

/// Each time that it is serialised, it gives one value and moves past it.
struct NextValue<'a>(Cell<Cursor<'a>>);

impl Serialize for NextValue<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut cursor = self.0.get();
        let node = cursor.next();
        self.0.set(cursor);
        match node {
            Node::Null => serializer.serialize_unit(),
            Node::Bool(flag) => serializer.serialize_bool(flag),
            Node::Number(number) => number.serialize(serializer),
            Node::Text(text) => serializer.serialize_str(text),
            Node::List(items) => {
                let mut list = serializer.serialize_seq(Some(items))?;
                (0..items).try_for_each(|_| list.serialize_element(self))?;
                list.end()
            }
            Node::Map(entries) => {
                let mut map = serializer.serialize_map(Some(entries))?;
                for _ in 0..entries {
                    let mut cursor = self.0.get();
                    let key = cursor.key();
                    self.0.set(cursor);
                    map.serialize_entry(key, self)?;
                }
                map.end()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn sample() -> Value {
        let numbers =
            json!([0, LARGEST_SIZE, LARGEST_SIZE + 1, -1, i64::MIN, u64::MAX, 0.1, -0.0, 2.0, 1e300]);
        json!({"z": [numbers, {}, [], null, true, false], "é": {"": "", "name": "naïve"}, "name": "last"})
    }

    #[test]
    fn a_value_comes_back_whole_and_in_order() {
        let (packed, json) = (Packed::of(&sample()).unwrap(), sample().to_string());
        assert_eq!(packed.unpack().to_string(), json);
        assert_eq!(serde_json::to_string(&packed).unwrap(), json);
    }

    #[test]
    fn a_text_is_found_only_at_its_own_level() {
        let packed = Packed::of(&sample()).unwrap();
        let paths: [&[&str]; 5] = [&["name"], &["é", "name"], &["z"], &["z", "name"], &["absent"]];
        assert_eq!(paths.map(|keys| packed.text_at(keys)), ["last", "naïve", "", "", ""]);
    }
}
