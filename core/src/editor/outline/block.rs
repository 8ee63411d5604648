//! Reads lines of block style.

use super::flow::Flow;
use super::{Id, Line, Outline, ROOT, Role, Word};

/// An entry that later lines may lie inside.
#[derive(Clone, Copy)]
struct Level {
    id: Id,
    column: usize,
    is_item: bool,
    /// Whether it has a value already, so that deeper lines only continue its text.
    is_full: bool,
}

#[derive(Default)]
pub(super) struct Reader {
    levels: Vec<Level>,
    flow: Flow,
    /// The entry whose text the cursor's blank line is part of, if that text goes on.
    interrupted: Option<Id>,
}

impl Reader {
    pub(super) fn read<'t>(&mut self, line: Line<'t>, outline: &mut Outline<'t>) {
        let start = line.skip_blanks(0);
        let is_empty = line.ends_at(start);
        let column = line.cursor.filter(|_| is_empty).map_or(start, |cursor| cursor.min(start));
        let is_deeper = self.levels.last().is_none_or(|level| column > level.column);
        if self.flow.is_open() {
            if is_deeper || is_empty && line.cursor.is_none() || matches!(line.byte(start), Some(b']' | b'}'))
            {
                return self.flow.read(line, 0, outline);
            }
            // A bracket that was never closed ends with its entry.
            if !is_empty {
                self.flow = Flow::default();
            }
        }
        let full = self.levels.last().filter(|level| level.is_full).map(|level| level.id);
        if full.is_some() && is_deeper {
            if !is_empty && self.interrupted == full {
                outline.spot = None;
            }
        } else if is_empty {
            if line.cursor.is_some() {
                self.interrupted = full;
                let parent = self.levels.iter().rfind(|level| level.column < column);
                outline.offer_gap(line, 0, Role::Bare(parent.map_or(ROOT, |level| level.id)), false);
            }
        } else if !line.is_template_at(start) {
            self.entries(line, start, outline);
        }
    }

    fn entries<'t>(&mut self, line: Line<'t>, mut at: usize, outline: &mut Outline<'t>) {
        let is_dash = |at| line.byte(at) == Some(b'-') && line.is_blank_at(at + 1);
        // A list may stand as far left as its key.
        let holds = |level: &Level| {
            level.column < at || (level.column == at && is_dash(at) && !level.is_item && !level.is_full)
        };
        while self.levels.pop_if(|level| !holds(level)).is_some() {}
        let mut gap = at;
        while is_dash(at) {
            self.open(at, None, outline);
            gap = at + 1;
            at = line.skip_blanks(gap);
        }
        let parent = self.innermost();
        let start = line.skip_blanks(line.skip_properties(at));
        let word = Word::read(line, start, false);
        let is_word = !line.ends_at(start) && !matches!(line.byte(start), Some(b'[' | b'{' | b'|' | b'>'));
        match word.after_colon(line).filter(|_| is_word) {
            Some(after) => {
                let id = self.open(at, Some(word.text(line)), outline);
                outline.offer(line, &word, Role::Key(id), false);
                self.value(line, after, Role::Value(id), outline);
            }
            None if is_word && gap == at => {
                outline.offer(line, &word, Role::Bare(parent), false);
                // It lacks its colon, so what is under it is not its parent's.
                self.open(at, Some(""), outline);
            }
            None => self.value(line, gap, Role::Bare(parent), outline),
        }
    }

    /// Reads what the innermost entry has on this line.
    fn value<'t>(&mut self, line: Line<'t>, after: usize, role: Role, outline: &mut Outline<'t>) {
        let (id, after) = (self.innermost(), line.skip_properties(after));
        let start = line.skip_blanks(after);
        if line.ends_at(start) {
            return outline.offer_gap(line, after, role, false);
        }
        let mut is_full = true;
        match line.byte(start) {
            _ if line.is_template_at(start) => {}
            Some(b'|' | b'>' | b'*') => {}
            Some(b'[' | b'{') => {
                self.flow = Flow::of(id);
                self.flow.read(line, start, outline);
            }
            _ => {
                let word = Word::read(line, start, false);
                outline.entries[id].scalar = Some(word.text(line));
                outline.offer(line, &word, role, false);
                // The first key of an item may still lack its colon, with the other keys below it.
                is_full = role == Role::Value(id) || line.cursor.is_none();
            }
        }
        self.levels.last_mut().into_iter().for_each(|level| level.is_full = is_full);
    }

    fn open<'t>(&mut self, column: usize, key: Option<&'t str>, outline: &mut Outline<'t>) -> Id {
        let id = outline.add(self.innermost(), key);
        self.levels.push(Level { id, column, is_item: key.is_none(), is_full: false });
        id
    }

    fn innermost(&self) -> Id {
        self.levels.last().map_or(ROOT, |level| level.id)
    }
}
