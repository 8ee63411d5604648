//! Reads maps and lists in brackets, which includes JSON.

use super::{Id, Line, Outline, Role, Word};

/// A bracket that is open.
struct Bracket {
    id: Id,
    is_map: bool,
}

#[derive(Clone, Copy, Default)]
enum Expected {
    /// A key, or an item.
    Entry,
    ValueOf(Id),
    #[default]
    Comma,
}

#[derive(Default)]
pub(super) struct Flow {
    open: Vec<Bracket>,
    expected: Expected,
}

impl Flow {
    /// For the value of an entry.
    pub(super) fn of(id: Id) -> Self {
        Self { open: Vec::new(), expected: Expected::ValueOf(id) }
    }

    pub(super) fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    /// Reads to the end of the line, or to the last closing bracket.
    pub(super) fn read<'t>(&mut self, line: Line<'t>, mut at: usize, outline: &mut Outline<'t>) {
        loop {
            at = line.skip_properties(at);
            let start = line.skip_blanks(at);
            let is_gap = line.ends_at(start) || matches!(line.byte(start), Some(b',' | b']' | b'}'));
            if is_gap
                && line.cursor.is_some_and(|cursor| (at..=start).contains(&cursor))
                && let Some(role) = self.next_role(outline)
            {
                outline.offer_gap(line, at, role, true);
            }
            at = start + 1;
            match line.byte(start) {
                None | Some(b'#') => return,
                Some(b',') => self.expected = Expected::Entry,
                Some(b']' | b'}') => {
                    self.open.pop();
                    self.expected = Expected::Comma;
                }
                Some(bracket @ (b'[' | b'{')) => {
                    let id = match self.next_role(outline) {
                        Some(Role::Value(id)) => id,
                        _ => outline.add(self.open.last().map_or(super::ROOT, |it| it.id), Some("")),
                    };
                    self.open.push(Bracket { id, is_map: bracket == b'{' });
                    self.expected = Expected::Entry;
                }
                Some(_) => at = self.word(line, start, outline).max(at),
            }
            if !self.is_open() {
                return;
            }
        }
    }

    /// Gives the byte after the word, and after its colon.
    fn word<'t>(&mut self, line: Line<'t>, start: usize, outline: &mut Outline<'t>) -> usize {
        let word = Word::read(line, start, true);
        let map = self.open.last().filter(|bracket| bracket.is_map).map(|bracket| bracket.id);
        if let (Some(map), Some(after)) = (map, word.after_colon(line)) {
            let id = outline.add(map, Some(word.text(line)));
            outline.offer(line, &word, Role::Key(id), true);
            self.expected = Expected::ValueOf(id);
            return after;
        }
        if let Some(role) = self.next_role(outline) {
            if let Role::Value(id) = role {
                outline.entries[id].scalar = Some(word.text(line));
            }
            outline.offer(line, &word, role, true);
        }
        self.expected = Expected::Comma;
        word.end()
    }

    /// What a word would be here. In a list, it starts an item.
    fn next_role(&self, outline: &mut Outline) -> Option<Role> {
        Some(match (self.expected, self.open.last()) {
            (Expected::ValueOf(id), _) => Role::Value(id),
            (Expected::Entry, Some(Bracket { id, is_map: true })) => Role::Bare(*id),
            (Expected::Entry, Some(list)) => Role::Value(outline.add(list.id, None)),
            _ => return None,
        })
    }
}
