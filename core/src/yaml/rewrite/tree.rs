//! A document as it is written: the tape's nodes, with the dashes, colons, anchors and tags between them.

use std::ops::Range;

use super::lines::Lines;
use crate::yaml::scalar::{self, Typing};
use crate::yaml::tape::{Kind, Tape};

pub(super) struct Node {
    /// The end of the `:` or `-` before it, or of its anchor and tag.
    pub(super) lead_end: usize,
    pub(super) has_anchor: bool,
    /// With the spaces before it.
    pub(super) tag: Option<Range<usize>>,
    pub(super) span: Range<usize>,
    pub(super) form: Form,
}

pub(super) enum Form {
    Empty,
    Plain,
    Quoted(char),
    Block {
        header_end: usize,
    },
    Alias,
    /// A `key: value` with no braces, as an item between brackets.
    Pair,
    Collection(Collection),
}

pub(super) struct Collection {
    pub(super) is_map: bool,
    pub(super) is_flow: bool,
    pub(super) items: Vec<Item>,
}

pub(super) struct Item {
    /// Of its dash, its key or else its value.
    pub(super) start: usize,
    pub(super) key: Option<Key>,
    pub(super) value: Node,
}

pub(super) struct Key {
    /// `None` for the merge key `<<`.
    pub(super) name: Option<String>,
    pub(super) node: Node,
    pub(super) has_colon: bool,
}

impl Node {
    pub(super) fn of(text: &str, tape: &Tape, root: usize) -> Self {
        Reader { text, tape, at: tape.nodes()[root].span.start }.node(root, false)
    }

    pub(super) fn collection(&self) -> Option<&Collection> {
        if let Form::Collection(collection) = &self.form { Some(collection) } else { None }
    }
}

impl Item {
    pub(super) fn name(&self) -> Option<&str> {
        self.key.as_ref()?.name.as_deref()
    }

    pub(super) fn span(&self) -> Range<usize> {
        self.start..self.value.span.end
    }
}

struct Reader<'t, 'a> {
    text: &'t str,
    tape: &'t Tape<'a>,
    at: usize,
}

impl Reader<'_, '_> {
    /// Recursion is bounded by the tape's depth limit.
    fn node(&mut self, index: usize, in_flow: bool) -> Node {
        let recorded = &self.tape.nodes()[index];
        let is_empty =
            matches!(&recorded.kind, Kind::Scalar(text, _) if text.is_empty() && recorded.span.is_empty());
        let (mut has_anchor, mut tag) = (false, None);
        loop {
            let next = self.text.next_token(self.at);
            // The anchor at the start of a map, or on the line after an empty value, is that of a key.
            let is_own = match recorded.kind {
                Kind::Map { .. } => next < recorded.span.start,
                _ => !is_empty || next < self.text.line_end(self.at),
            };
            let Some(mark @ (b'&' | b'!')) = self.text.byte(next).filter(|_| is_own) else { break };
            let end = self.text.run_end(next, |c| !(c.is_whitespace() || in_flow && ",]}".contains(c)));
            match mark {
                b'&' => has_anchor = true,
                _ => tag = Some(self.text.part(0..next).trim_end_matches(' ').len()..end),
            }
            self.at = end;
        }
        let (lead_end, start) = (self.at, self.text.next_token(self.at));
        let (span, form) = match (&recorded.kind, self.text.byte(start)) {
            (Kind::Scalar(text, _), Some(b'|' | b'>')) => self.block(start, recorded.span.end, text),
            _ if is_empty => (lead_end..lead_end, Form::Empty),
            (Kind::Scalar(..), Some(quote @ (b'"' | b'\''))) => {
                (recorded.span.clone(), Form::Quoted(quote.into()))
            }
            (Kind::Scalar(..), _) => (recorded.span.clone(), Form::Plain),
            (Kind::Alias { .. }, _) => (recorded.span.clone(), Form::Alias),
            (_, Some(b'[' | b'{')) => {
                self.at = start + 1;
                (start..recorded.span.end, self.collection(index, true))
            }
            _ if in_flow => (start..recorded.span.end, Form::Pair),
            _ => {
                let form = self.collection(index, false);
                (start..self.at, form)
            }
        };
        self.at = span.end;
        Node { lead_end, has_anchor, tag, span, form }
    }

    /// It ends with its last line that is part of its value.
    fn block(&self, start: usize, recorded_end: usize, value: &str) -> (Range<usize>, Form) {
        let header_end = self.text.run_end(start, |c| !c.is_whitespace());
        let first = self.text.line_end(header_end);
        let body = self.text.part(first..recorded_end);
        let blank_lines = value.get(value.trim_end().len()..).unwrap_or_default().matches('\n').count();
        let mut end = self.text.line_end(first + body.trim_end().len());
        for _ in usize::from(!value.trim().is_empty())..blank_lines {
            end = self.text.line_end(end + 1);
        }
        (start..end, Form::Block { header_end })
    }

    fn collection(&mut self, index: usize, is_flow: bool) -> Form {
        let (tape, mut items) = (self.tape, Vec::new());
        let is_map = matches!(tape.nodes()[index].kind, Kind::Map { .. });
        let mut children = tape.children(index);
        while let Some(mut child) = children.next() {
            if is_flow {
                self.take(b',');
            }
            let start = self.text.next_token(self.at);
            self.at = start;
            let key = is_map.then(|| self.key(child, is_flow));
            if is_map {
                let Some(value) = children.next() else { break };
                child = value;
            } else if !is_flow {
                self.take(b'-');
            }
            items.push(Item { start, key, value: self.node(child, is_flow) });
        }
        Form::Collection(Collection { is_map, is_flow, items })
    }

    fn key(&mut self, index: usize, in_flow: bool) -> Key {
        if matches!(self.text.part(self.at..self.at + 2), "? " | "?\n") {
            self.at += 1;
        }
        let name = match &self.tape.nodes()[self.tape.resolve(index)].kind {
            Kind::Scalar(text, Typing::Plain) if text == "<<" => None,
            Kind::Scalar(text, typing) => scalar::key(text, *typing).ok(),
            _ => None,
        };
        Key { name, node: self.node(index, in_flow), has_colon: self.take(b':') }
    }

    fn take(&mut self, mark: u8) -> bool {
        let next = self.text.next_token(self.at);
        let is_there = self.text.byte(next) == Some(mark);
        if is_there {
            self.at = next + 1;
        }
        is_there
    }
}
