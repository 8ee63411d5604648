//! Finds the line of a template, a helper or a values file that became a rendered line. Helm keeps no record of that, so
//! of the lines that could have printed it, this takes the one whose surroundings fit best.

use std::cmp::Reverse;
use std::collections::HashSet;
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

fn content(text: &str) -> Vec<Line<'_>> {
    lines(text).filter(Line::has_content).collect()
}

pub(super) fn in_sources(rendered: &Location, sources: &[Arc<Source>]) -> Option<Location> {
    let output = content(&rendered.source.text);
    let at = output.iter().rposition(|line| line.start - line.indent <= rendered.span.start)?;
    let (wanted, template) = (output[at], sources.first()?);
    let own_part = own_document(&template.text, &output);
    let hints = values_printed_near(&template.text, &own_part, &output, at);
    let fits = sources.iter().enumerate().filter_map(|(position, source)| {
        let (score, line) = match position {
            0 => best_fit(&own_part, &output, at, |line| {
                2 * usize::from(line.last().is_some_and(|it| it.indent == wanted.indent))
            }),
            _ => best_fit(&content(&source.text), &output, at, |line| weight_of_hints(line, &hints)),
        }?;
        Some((score, Reverse(position), source, line))
    });
    let (_, _, source, line) = fits.max_by_key(|(score, position, ..)| (*score, *position))?;
    let marked = rendered.source.text.get(rendered.span.clone()).filter(|it| !it.is_empty());
    let is_key = rendered.span.start == wanted.start;
    let within = marked
        .and_then(|it| Some((if is_key { line.text.find(it) } else { line.text.rfind(it) }?, it.len())));
    let value = line.text.find(": ").filter(|_| !is_key).map_or(0, |colon| colon + 2);
    let (offset, length) = within.unwrap_or((value, line.text.len() - value));
    Some(Location::new(source, line.start + offset..line.start + offset + length))
}

/// Of a template with several documents, the lines of the one that has most in common with the output.
fn own_document<'a>(template: &'a str, output: &[Line]) -> Vec<Line<'a>> {
    let printed: HashSet<_> = output.iter().map(|line| plain(line.text)).collect();
    let all: Vec<_> = lines(template).collect();
    let shared = |part: &&[Line]| {
        let literals = part.iter().filter(|line| line.has_content() && !line.text.contains("{{"));
        let (found, absent): (Vec<&Line>, Vec<_>) =
            literals.partition(|line| printed.contains(&plain(line.text)));
        (found.iter().map(|line| line.text).collect::<HashSet<_>>().len(), Reverse(absent.len()))
    };
    let part =
        all.split(|line| line.text == "---" && line.indent == 0).rev().max_by_key(shared).unwrap_or_default();
    part.iter().copied().filter(Line::has_content).collect()
}

/// The score and the line of `source` that most likely printed `output[at]`. `bonus` gets the lines up to a candidate.
fn best_fit<'a>(
    source: &[Line<'a>],
    output: &[Line],
    at: usize,
    bonus: impl Fn(&[Line]) -> usize,
) -> Option<(usize, Line<'a>)> {
    let wanted = &output[at];
    let candidates =
        source.iter().enumerate().filter(|(_, line)| line.can_print(wanted) || line.holds(wanted));
    let scored = candidates.take(MOST_CANDIDATES).map(|(own, line)| {
        let is_literal = line.literals().len() == 1 && !wanted.text.ends_with(':');
        let shared_parents = parents(&source[..=own])
            .zip(parents(&output[..=at]))
            .take_while(|(one, other)| one.key() == other.key());
        let score = 3 * shared_parents.count()
            + shared_run(source[..own].iter().rev(), output[..at].iter().rev())
            + shared_run(source[own + 1..].iter(), output[at + 1..].iter())
            + 3 * usize::from(is_literal)
            + 2 * usize::from(line.key() == wanted.key())
            + bonus(&source[..=own]);
        (score, *line)
    });
    scored.max_by_key(|(score, line)| (*score, Reverse(line.start)))
}

/// What follows `.Values.` in the template, around the innermost key above `output[at]` that it has.
fn values_printed_near<'a>(template: &'a str, own_part: &[Line], output: &[Line], at: usize) -> Vec<&'a str> {
    let position = |parent: &Line| output.iter().position(|line| line.start == parent.start);
    let found =
        parents(&output[..=at]).find_map(|parent| best_fit(own_part, output, position(parent)?, |_| 0));
    let Some((_, parent)) = found else { return Vec::new() };
    let (before, after) = template.split_at(parent.start);
    let near = before.lines().rev().take(2).chain(after.lines().take(4));
    let references = near.flat_map(|line| line.split(".Values.").skip(1));
    references.filter_map(|it| it.split(|c: char| !c.is_alphanumeric() && !"._".contains(c)).next()).collect()
}

/// Outweighs the surroundings if the last line is within one of the values that the template prints there.
fn weight_of_hints(lines: &[Line], hints: &[&str]) -> usize {
    let mut keys: Vec<_> = lines.last().into_iter().chain(parents(lines)).map(Line::key).collect();
    keys.reverse();
    let is_within = |hint: &&str| {
        hint.split('.').count() <= keys.len() && hint.split('.').zip(&keys).all(|(one, other)| one == *other)
    };
    if hints.iter().any(is_within) { 2 * NEIGHBOURS } else { 0 }
}

/// The lines that hold the last one, from the inside out.
fn parents<'a>(lines: &'a [Line<'a>]) -> impl Iterator<Item = &'a Line<'a>> {
    let mut indent = usize::MAX;
    let is_outer = move |line: &&Line| {
        let is_outer = line.indent < indent;
        indent = indent.min(line.indent);
        is_outer
    };
    lines.iter().rev().filter(is_outer).skip(1)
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
