//! Draws a finding with its source line.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use kmanifest::manifest::ObjectId;
use kmanifest::redact::Snippets;
use kmanifest::{Diagnostic, Severity};

use crate::console::printable;

/// Styled text, which the console strips where colour is not wanted.
pub(crate) fn render(finding: &Diagnostic, object: Option<&ObjectId>, snippets: &mut Snippets) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        _ => Level::NOTE,
    };
    let mut group = Group::with_title(level.primary_title(&finding.message).id(finding.code.as_str()));
    let subject = subject(finding, object);
    let snippet = snippets.of(finding);
    if let Some(file) = &finding.file {
        // The place is given apart from the snippet, whose columns masking may have moved.
        let mut origin = Origin::path(printable(file));
        if let Some((line, column)) = finding.line.zip(finding.column) {
            origin = origin.line(line).char_column(column);
        }
        group = group.element(origin);
    }
    if let Some(snippet) = &snippet {
        let mark = AnnotationKind::Primary.span(snippet.highlight.clone()).label(subject);
        group = group.element(Snippet::source(&snippet.text).line_start(snippet.line).annotation(mark));
    } else if let Some(subject) = subject {
        group = group.element(Level::NOTE.with_name("at").message(subject));
    }
    if let Some(help) = &finding.help {
        group = group.element(Level::HELP.message(help));
    }
    Renderer::styled().render(&[group]) + "\n"
}

fn subject(finding: &Diagnostic, object: Option<&ObjectId>) -> Option<String> {
    match (&finding.path, object.filter(|id| id.kind.is_some())) {
        (Some(path), Some(id)) => Some(printable(&format!("{path} of {id}"))),
        (Some(path), None) => Some(printable(&path.to_string())),
        (None, id) => id.map(ObjectId::to_string),
    }
}
