//! Adds items to a collection and takes others out, with the line ends and commas between them.

use std::ops::Range;

use super::Splice;
use super::lines::Lines;
use super::style::{Layout, Style};
use super::tree::{Collection, Item};

/// An item of the changed collection.
pub(super) enum Row {
    /// By its old position. These ascend.
    Kept(usize),
    New {
        text: String,
        /// What follows its comma.
        comment: String,
        /// If it has moved: its old position, and where the comments start that come along.
        from: Option<(usize, usize)>,
    },
}

impl Row {
    pub(super) fn new(text: String) -> Self {
        Self::New { text, comment: String::new(), from: None }
    }
}

/// The text that moves with an item, and the comment after its comma.
pub(super) fn extent<'a>(text: &'a str, item: &Item, layout: Layout) -> (Range<usize>, &'a str) {
    let end = item.value.span.end;
    match layout {
        Layout::Flow => (item.span(), ""),
        Layout::Block => (text.with_comments_above(item.start)..text.line_end(end), ""),
        Layout::FlowLines => (
            text.with_comments_above(item.start)..end,
            text.part(end..text.line_end(end)).trim_start_matches(','),
        ),
    }
}

pub(super) fn arrange(text: &str, collection: &Collection, rows: &[Row], style: &Style) -> Vec<Splice> {
    let mut spans: Vec<_> = collection.items.iter().map(Item::span).collect();
    let mut is_kept = vec![false; spans.len()];
    for row in rows {
        match *row {
            Row::Kept(at) => is_kept[at] = true,
            Row::New { from: Some((at, start)), .. } => spans[at].start = start,
            Row::New { .. } => {}
        }
    }
    if rows.len() == spans.len() && is_kept.iter().all(|kept| *kept) {
        return Vec::new();
    }
    let arrangement = Arrangement { text, collection, rows, spans, is_kept };
    match style.layout {
        Layout::Flow => arrangement.in_one_line(style),
        _ => arrangement.in_lines(),
    }
}

struct Arrangement<'a> {
    text: &'a str,
    collection: &'a Collection,
    rows: &'a [Row],
    /// Of the old items.
    spans: Vec<Range<usize>>,
    is_kept: Vec<bool>,
}

impl Arrangement<'_> {
    fn in_lines(&self) -> Vec<Splice> {
        let (text, mut splices) = (self.text, Vec::new());
        let indent = text.indentation(self.spans[0].start);
        let has_last_comma = self.comma_after(self.spans.len() - 1).is_some();
        let (mut first_rows, mut previous_end) = (Vec::new(), None);
        for (position, row) in self.rows.iter().enumerate() {
            let needs_comma = self.collection.is_flow && (has_last_comma || position + 1 < self.rows.len());
            match row {
                Row::Kept(at) => {
                    let end = self.spans[*at].end;
                    match self.comma_after(*at) {
                        Some(comma) if !needs_comma => splices.push(Splice::removal(comma..comma + 1)),
                        None if needs_comma => splices.push(Splice::insertion(end, ",".to_owned())),
                        _ => {}
                    }
                    previous_end = Some(text.line_end(end));
                }
                Row::New { text, comment, .. } => {
                    let line = format!("{text}{}{comment}", if needs_comma { "," } else { "" });
                    match previous_end {
                        Some(end) => splices.push(Splice::insertion(end, format!("\n{indent}{line}"))),
                        None => first_rows.push(line),
                    }
                }
            }
        }
        let first_kept = self.is_kept.iter().position(|kept| *kept).unwrap_or(self.spans.len());
        splices.extend(self.head(&first_rows, first_kept, &indent));
        for at in (first_kept..self.spans.len()).filter(|at| !self.is_kept[*at]) {
            let Range { start, end } = self.spans[at];
            splices.push(Splice::removal(text.line_start(start).saturating_sub(1)..text.line_end(end)));
        }
        splices
    }

    /// Writes `rows` in the place of the items before the first that is kept. The comments between those stay.
    /// The first item may share its line with a dash.
    fn head(&self, rows: &[String], first_kept: usize, indent: &str) -> Option<Splice> {
        let (text, first) = (self.text, self.spans[0].start);
        let line_after = |at: usize| text.line_end(self.spans[at].end) + 1;
        let gap = |at: usize| Some(text.part(line_after(at)..text.line_start(self.spans.get(at + 1)?.start)));
        let mut lines: String = rows.iter().map(|row| format!("{indent}{row}\n")).collect();
        lines.extend((0..first_kept).filter_map(gap));
        let (next, start) = (self.spans.get(first_kept), text.line_start(first));
        let span = match next {
            Some(_) if first_kept == 0 && rows.is_empty() => return None,
            // A comment above an item is about that item.
            Some(_) if first_kept == 0 && text.starts_line(first) && !self.collection.is_map => {
                return Some(Splice::insertion(text.line_start(text.with_comments_above(first)), lines));
            }
            Some(next) => {
                lines += indent;
                start..next.start
            }
            None => {
                lines.pop();
                start..line_after(first_kept - 1) - 1
            }
        };
        Some(match text.starts_line(first) {
            true => Splice { span, text: lines },
            false => Splice { span: first..span.end, text: lines.trim_start().to_owned() },
        })
    }

    fn in_one_line(&self, style: &Style) -> Vec<Splice> {
        let (text, spans) = (self.text, &self.spans);
        let own =
            spans.get(1).map(|second| text.part(spans[0].end..second.start)).filter(|gap| gap.trim() == ",");
        let separator = own.map_or_else(|| format!(",{}", style.space), str::to_owned);
        let last_kept = self.is_kept.iter().rposition(|kept| *kept);
        let (mut splices, mut previous_end) = (Vec::new(), None);
        for (position, row) in self.rows.iter().enumerate() {
            match (row, previous_end) {
                (Row::Kept(at), _) => previous_end = Some(spans[*at].end),
                (Row::New { text, .. }, Some(end)) => {
                    splices.push(Splice::insertion(end, separator.clone() + text))
                }
                (Row::New { text, .. }, None) => {
                    let after = if position + 1 < self.rows.len() { separator.as_str() } else { "" };
                    splices.push(Splice::insertion(spans[0].start, format!("{text}{after}")));
                }
            }
        }
        for at in (0..spans.len()).filter(|at| !self.is_kept[*at]) {
            splices.push(Splice::removal(spans[at].clone()));
            // It takes the comma after it along or, at the end of the collection, the one before it.
            let Some(before_comma) = (if Some(at) < last_kept { Some(at) } else { at.checked_sub(1) }) else {
                continue;
            };
            let gap = spans[before_comma].end..spans[before_comma + 1].start;
            let comma = self.comma_after(before_comma).filter(|_| text.part(gap.clone()).contains('#'));
            splices.push(Splice::removal(comma.map_or(gap, |comma| comma..comma + 1)));
        }
        splices
    }

    fn comma_after(&self, at: usize) -> Option<usize> {
        let next = self.collection.is_flow.then(|| self.text.next_token(self.spans[at].end));
        next.filter(|next| self.text.byte(*next) == Some(b','))
    }
}
