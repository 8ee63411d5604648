//! Finds the line of a template, a helper or a values file that became a rendered line. Helm keeps no record of that, so
//! of the lines that could have printed it, this takes the one whose surroundings fit best.

use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::{Location, Source};
use crate::manifest::{Manifest, Trace};
use crate::object::Read;
use crate::path::Path;

/// How many lines on each side are compared, and how far apart their sources may be.
const NEIGHBOURS: usize = 8;
const LONGEST_GAP: usize = 6;
/// Bounds the work in a file that has one line very often.
const MOST_CANDIDATES: usize = 500;

pub(super) struct Sources {
    pub(super) rendered: Manifest,
    /// The object's template comes first.
    pub(super) sources: Vec<Arc<Source>>,
}

impl Sources {
    /// Where the object starts in its template, if the template has its kind.
    pub(super) fn first_line(&self) -> Option<usize> {
        let template = self.sources.first()?;
        let is_kind = |line: &&str| {
            line.strip_prefix("kind:").is_some_and(|it| it.trim() == self.rendered.object().kind())
        };
        let mut starts = template.text.lines().enumerate().filter(|(_, line)| is_kind(line));
        match (starts.next(), starts.next()) {
            (Some((only, _)), None) => Some(only + 1),
            _ => self
                .locate(&Path::of_keys(&["kind"]), true)
                .filter(|it| Arc::ptr_eq(&it.source, template))
                .map(|it| it.start().line),
        }
    }
}

impl Trace for Sources {
    fn locate(&self, path: &Path, wants_key: bool) -> Option<Location> {
        let own = if wants_key { self.rendered.locate_key(path) } else { self.rendered.locate(path) };
        let found = own.and_then(|rendered| in_sources(&rendered, &self.sources)).or_else(|| {
            let mut parent = path.clone();
            match parent.pop() {
                Some(_) => self.locate(&parent, true),
                None => Some(Location::new(self.sources.first()?, 0..0)),
            }
        })?;
        // A template or a values file does not show that its line ends up in a Secret.
        Some(Location { is_private: self.rendered.object().kind() == "Secret", ..found })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// Where `text` starts.
    start: usize,
    indent: usize,
    /// Without its indentation and its dashes.
    text: &'a str,
}

pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    text.split_inclusive('\n').scan(0, |end, line| {
        let mut text = line.trim_start();
        while let Some(item) = text.strip_prefix("- ") {
            text = item.trim_start();
        }
        *end += line.len();
        Some(Line { start: *end - text.len(), indent: line.len() - text.len(), text: text.trim_end() })
    })
}

impl Line<'_> {
    pub(super) fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    fn key(&self) -> &str {
        self.text.split(':').next().unwrap_or_default().trim_matches(['"', '\''])
    }

    /// The text around its actions, without quotes, spaces and a comment.
    fn literals(&self) -> Vec<String> {
        let text = self.text.split(" #").next().unwrap_or_default();
        let pieces = text
            .split("{{")
            .enumerate()
            .map(|(at, it)| if at == 0 { it } else { it.split_once("}}").map_or("", |it| it.1) });
        pieces.map(plain).collect()
    }

    fn has_content(&self) -> bool {
        !self.text.starts_with('#')
            && self.literals().iter().any(|piece| piece.contains(char::is_alphanumeric))
    }

    fn can_print(&self, rendered: &Line) -> bool {
        let (pieces, rendered) =
            (self.literals(), plain(rendered.text.split(" #").next().unwrap_or_default()));
        let Some(mut rest) = pieces.first().and_then(|first| rendered.strip_prefix(first.as_str())) else {
            return false;
        };
        for piece in &pieces[1..] {
            let Some(at) = rest.find(piece.as_str()) else { return false };
            rest = &rest[at + piece.len()..];
        }
        pieces.len() > 1 || rest.is_empty()
    }

    /// Whether it has the rendered line in flow style, which `toYaml` turns into lines.
    fn holds(&self, rendered: &Line) -> bool {
        let (own, wanted) = (plain(self.text), plain(rendered.text));
        ["{", "[", ","].iter().any(|before| own.contains(&format!("{before}{wanted}")))
            || own.starts_with(&format!("{wanted}{{"))
    }
}

fn plain(text: &str) -> String {
    text.replace(['"', '\'', ' '], "")
}

pub(super) fn in_sources(rendered: &Location, sources: &[Arc<Source>]) -> Option<Location> {
    let content = |text| lines(text).filter(Line::has_content).collect::<Vec<_>>();
    let output = content(&rendered.source.text);
    let at = output.iter().rposition(|line| line.start - line.indent <= rendered.span.start)?;
    let wanted = output[at];
    let mut best = None;
    for (position, source) in sources.iter().enumerate() {
        let own = content(&source.text);
        let candidates = (0..own.len()).filter(|it| own[*it].can_print(&wanted) || own[*it].holds(&wanted));
        for candidate in candidates.take(MOST_CANDIDATES) {
            let line = own[candidate];
            let is_literal = line.literals().len() == 1 && !wanted.text.ends_with(':');
            let score = 3 * shared_parents(&own[..=candidate], &output[..=at])
                + shared_run(own[..candidate].iter().rev(), output[..at].iter().rev())
                + shared_run(own[candidate + 1..].iter(), output[at + 1..].iter())
                + 3 * usize::from(is_literal)
                + 2 * usize::from(line.key() == wanted.key())
                + 2 * usize::from(position == 0 && line.indent == wanted.indent);
            if best.as_ref().is_none_or(|(most, _, _)| score > *most) {
                best = Some((score, source, line));
            }
        }
    }
    let (_, source, line) = best?;
    let marked = rendered.source.text.get(rendered.span.clone()).filter(|it| !it.is_empty());
    let is_key = rendered.span.start == wanted.start;
    let within = marked
        .and_then(|it| Some((if is_key { line.text.find(it) } else { line.text.rfind(it) }?, it.len())));
    let value = line.text.find(": ").filter(|_| !is_key).map_or(0, |colon| colon + 2);
    let (offset, length) = within.unwrap_or((value, line.text.len() - value));
    Some(Location::new(source, line.start + offset..line.start + offset + length))
}

/// How many of the keys above the last lines agree, from the inside out.
fn shared_parents(source: &[Line], output: &[Line]) -> usize {
    fn parents<'a>(lines: &'a [Line]) -> impl Iterator<Item = &'a str> {
        let mut indent = usize::MAX;
        let outer = lines.iter().rev().filter(move |line| {
            let is_outer = line.indent < indent;
            indent = indent.min(line.indent);
            is_outer
        });
        outer.skip(1).map(Line::key)
    }
    parents(source).zip(parents(output)).take_while(|(one, other)| one == other).count()
}

/// How many of the next rendered lines the next source lines can print, in order.
fn shared_run<'a>(
    mut source: impl Iterator<Item = &'a Line<'a>> + Clone,
    output: impl Iterator<Item = &'a Line<'a>>,
) -> usize {
    let is_printed = |rendered: &&Line| {
        let found = source.clone().take(LONGEST_GAP).position(|line| line.can_print(rendered));
        found.and_then(|skipped| source.nth(skipped)).is_some()
    };
    output.take(NEIGHBOURS).filter(is_printed).count()
}
