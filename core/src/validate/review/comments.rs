//! Waivers that are written as comments: `# kmanifest: waive CODE, CODE: REASON`.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use super::lexer::{Line, is_separator, lines};
use super::site::Site;
use super::text::{invalid, waivable_code};
use super::waiver::{is_reason, unused};
use crate::diagnostic::{Code, Diagnostic, Error, Location, Source, suggest};

const MARK: &str = "kmanifest:";
const FOR_LINE: &str = "waive";
const FOR_DOCUMENT: &str = "waive-document";
/// What other tools call it. Any other word after the mark is taken for prose.
const FOREIGN_VERBS: [&str; 5] = ["allow", "disable", "ignore", "skip", "suppress"];
const FORM: &str = "write `# kmanifest: waive CODE: REASON`, or `waive-document` for the whole document";

/// A comment's file, line and text. Each overlay reads the file of a base anew.
type Identity = (Option<Arc<str>>, usize, String);

/// The waiver of one code.
pub(super) struct Comment {
    identity: Identity,
    code: Code,
    lines: Range<usize>,
}

/// The comments of every text that was seen.
#[derive(Default)]
pub(super) struct Comments {
    last: Option<(Arc<Source>, Arc<[Comment]>)>,
    malformed: BTreeMap<Identity, Diagnostic>,
    seen: BTreeMap<(Identity, Code), Location>,
    used: BTreeSet<(Identity, Code)>,
}

impl Comments {
    /// The waivers in a text.
    pub(super) fn of(&mut self, source: &Arc<Source>) -> Arc<[Comment]> {
        if let Some((_, comments)) = self.last.as_ref().filter(|(last, _)| Arc::ptr_eq(last, source)) {
            return Arc::clone(comments);
        }
        let comments: Arc<[_]> =
            if source.text.contains(MARK) { self.read(source).into() } else { Arc::default() };
        self.last = Some((Arc::clone(source), Arc::clone(&comments)));
        comments
    }

    fn read(&mut self, source: &Arc<Source>) -> Vec<Comment> {
        let (lines, first, mut comments) = (lines(&source.text), source.position(0).line, Vec::new());
        let mut start = 0;
        for document in lines.chunk_by(|_, next| !is_separator(next.code)) {
            let numbers = first + start..first + start + document.len();
            start += document.len();
            // From the end, so that the line of code which follows a comment is known.
            let mut code_line = 0..0;
            for (line, number) in document.iter().zip(numbers.clone()).rev() {
                if !line.code.trim().is_empty() && !is_separator(line.code) {
                    code_line = number..number + 1;
                }
                let Some(parsed) = instruction(line).and_then(parse) else { continue };
                let identity = (source.file.clone(), number, line.comment.to_owned());
                let comment_start = line.start + line.code.len();
                let location = Location::new(source, comment_start..comment_start + line.comment.len());
                match parsed {
                    Err(fault) => _ = self.malformed.insert(identity, Diagnostic::from(fault).at(location)),
                    Ok((is_for_document, codes)) => {
                        let lines = if is_for_document { &numbers } else { &code_line };
                        for code in codes {
                            self.seen.insert((identity.clone(), code), location.clone());
                            comments.push(Comment { identity: identity.clone(), code, lines: lines.clone() });
                        }
                    }
                }
            }
        }
        comments
    }

    pub(super) fn waive(&mut self, comments: &[Comment], finding: &Diagnostic, site: &Site) -> bool {
        let own_lines = [finding.location.as_ref().map(|at| at.start().line), site.key_line];
        let matching = comments.iter().filter(|comment| {
            comment.code == finding.code
                && own_lines.iter().flatten().any(|line| comment.lines.contains(line))
        });
        let matching: Vec<_> = matching.map(|comment| (comment.identity.clone(), comment.code)).collect();
        let is_waived = !matching.is_empty();
        self.used.extend(matching);
        is_waived
    }

    /// The errors of malformed comments, and the warnings of unused ones.
    pub(super) fn finish(self, is_judged: impl Fn(Code) -> bool) -> (Vec<Diagnostic>, Vec<Diagnostic>) {
        let idle =
            self.seen.into_iter().filter(|(comment, _)| is_judged(comment.1) && !self.used.contains(comment));
        (self.malformed.into_values().collect(), idle.map(|((_, code), at)| unused(code).at(at)).collect())
    }
}

/// What follows the mark. After code it may follow another tool's comment; on a line of its own, that would be
/// the waiver of a line that was commented out.
fn instruction<'a>(line: &Line<'a>) -> Option<&'a str> {
    let (before, rest) = line.comment.split_once(MARK)?;
    let before = before.trim_end().strip_suffix('#')?.trim_end_matches('#');
    (before.is_empty() || !line.code.trim().is_empty()).then_some(rest.trim())
}

/// Whether it is for the whole document, and its codes. No error repeats the text, which may be a secret.
fn parse(instruction: &str) -> Option<Result<(bool, Vec<Code>), Error>> {
    let malformed = |message| Some(Err(invalid(message).with_help(FORM).into()));
    let verb_end = instruction.find(|c: char| !c.is_alphabetic() && c != '-').unwrap_or(instruction.len());
    let (verb, rest) = instruction.split_at(verb_end);
    if verb != FOR_LINE && verb != FOR_DOCUMENT {
        let stem = verb.split('-').next()?;
        suggest::nearest(stem, FOREIGN_VERBS.into_iter().chain([FOR_LINE]))?;
        return malformed("this comment is neither `waive` nor `waive-document`");
    }
    let (codes, reason) = rest.split_once(':').unwrap_or((rest, ""));
    if codes.trim().is_empty() {
        return malformed("this waiver names no code");
    }
    if !is_reason(reason) {
        return malformed("this waiver gives no reason after a colon");
    }
    let codes = codes.split([',', ' ', '\t']).filter(|code| !code.is_empty()).map(waivable_code);
    Some(codes.collect::<Result<_, _>>().map(|codes| (verb == FOR_DOCUMENT, codes)))
}
