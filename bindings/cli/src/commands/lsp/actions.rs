//! Quick fixes, and the action that makes all safe ones.

use std::collections::HashMap;

use gen_lsp_types::{CodeAction, CodeActionKind, Range, TextEdit, Uri, WorkspaceEdit};
use kmanifest::Diagnostic;
use serde::Deserialize;

use super::document::Document;
use super::findings::to_protocol;
use super::survey::Survey;
use super::text::Text;

pub(super) const QUICK_FIX: &str = "quickfix";
pub(super) const FIX_ALL: &str = "source.fixAll.kmanifest";
/// A fix may bring the next fault to light.
const MOST_ROUNDS: usize = 10;

/// The request, less the diagnostics of other servers that come with it.
#[derive(Deserialize)]
pub(super) struct Wanted {
    range: Range,
    context: Context,
}

#[derive(Deserialize)]
struct Context {
    only: Option<Vec<String>>,
}

impl Wanted {
    fn includes(&self, kind: &str) -> bool {
        let covers = |wanted: &String| kind == wanted || kind.starts_with(&format!("{wanted}."));
        self.context.only.as_ref().is_none_or(|only| only.iter().any(covers))
    }
}

pub(super) fn offer(wanted: &Wanted, uri: &Uri, document: &Document, survey: &Survey) -> Vec<CodeAction> {
    let (text, mut actions) = (&document.text, Vec::new());
    let action = |title: &str, kind: &'static str, edits| CodeAction {
        title: title.to_owned(),
        kind: Some(CodeActionKind::new(kind)),
        edit: Some(WorkspaceEdit {
            changes: Some(HashMap::from([(uri.clone(), edits)])),
            ..Default::default()
        }),
        ..Default::default()
    };
    let findings = document.findings(text, survey);
    for finding in findings.iter().filter(|_| wanted.includes(QUICK_FIX)) {
        let Some(fix) = &finding.fix else { continue };
        let shown = to_protocol(finding, text);
        // By lines, since the cursor is seldom right on the word.
        if shown.range.start.line <= wanted.range.end.line && wanted.range.start.line <= shown.range.end.line
        {
            let plain = action(&fix.title, QUICK_FIX, fix.edits.iter().map(|edit| text.edit(edit)).collect());
            actions.push(CodeAction {
                diagnostics: Some(vec![shown]),
                is_preferred: Some(fix.safe),
                ..plain
            });
        }
    }
    if wanted.includes(FIX_ALL) {
        let edits = fix_all(&findings, document, survey);
        actions.extend((!edits.is_empty()).then(|| action("Make all safe fixes", FIX_ALL, edits)));
    }
    actions
}

fn fix_all(findings: &[Diagnostic], document: &Document, survey: &Survey) -> Vec<TextEdit> {
    let first = safe_edits(findings, &document.text);
    if first.is_empty() {
        return first;
    }
    let next = |text: &Text| {
        let edits = safe_edits(&document.findings(text, survey), text);
        (!edits.is_empty()).then(|| text.edited(&edits))
    };
    let later = std::iter::successors(next(&document.text.edited(&first)), next).take(MOST_ROUNDS).last();
    later.map_or(first, |fixed| vec![document.text.edit_into(&fixed)])
}

/// A fix that touches an earlier one waits for the next round.
fn safe_edits(findings: &[Diagnostic], text: &Text) -> Vec<TextEdit> {
    let mut all: Vec<TextEdit> = Vec::new();
    for fix in findings.iter().filter_map(|finding| finding.fix.as_ref()).filter(|fix| fix.safe) {
        let edits: Vec<_> = fix.edits.iter().map(|edit| text.edit(edit)).collect();
        let touches = |new: &TextEdit| {
            all.iter().any(|it| it.range.start <= new.range.end && new.range.start <= it.range.end)
        };
        if !edits.iter().any(touches) {
            all.extend(edits);
        }
    }
    all.sort_by_key(|edit| edit.range.start);
    all
}
