//! The core's completion and hover, in the protocol's terms.

use gen_lsp_types::{
    CompletionItem, CompletionItemKind, CompletionItemTextEdit, Contents, Documentation, Hover,
    InsertTextMode, MarkupContent, MarkupKind, Position,
};
use kmanifest::diagnostic::ColumnUnit;
use kmanifest::editor::{self, Completion, CompletionKind, Cursor, Explanation};
use kmanifest::manifest::{LoadOptions, RawDocument, Reader};
use kmanifest::schema::Schemas;

use super::text::Text;

pub(super) fn complete(text: &Text, position: Position, schemas: Schemas) -> Vec<CompletionItem> {
    let item = |(rank, completion): (usize, Completion)| CompletionItem {
        kind: Some(match completion.kind {
            CompletionKind::ApiVersion => CompletionItemKind::Module,
            CompletionKind::Kind => CompletionItemKind::Class,
            CompletionKind::Field => CompletionItemKind::Field,
            _ => CompletionItemKind::Value,
        }),
        text_edit: Some(CompletionItemTextEdit::TextEdit(text.edit(&completion.edit))),
        insert_text_mode: Some(InsertTextMode::AsIs),
        sort_text: Some(format!("{rank:05}")),
        label: completion.label,
        detail: Some(completion.detail),
        // Some clients take a bare string for Markdown.
        documentation: (completion.description)
            .map(|value| Documentation::MarkupContent(MarkupContent { kind: MarkupKind::PlainText, value })),
        ..Default::default()
    };
    let completions = editor::complete(text.as_str(), cursor(text, position), &with_own_kinds(text, schemas));
    completions.into_iter().enumerate().map(item).collect()
}

pub(super) fn hover(text: &Text, position: Position, schemas: Schemas) -> Option<Hover> {
    let found = editor::hover(text.as_str(), cursor(text, position), &with_own_kinds(text, schemas))?;
    let range = text.range((found.line, found.column), (found.end_line, found.end_column));
    let markdown = MarkupContent { kind: MarkupKind::Markdown, value: fenced(found.explanation) };
    Some(Hover { contents: Contents::MarkupContent(markdown), range: Some(range) })
}

/// Whoever wrote the CRD wrote most of it. In a fenced block, no link, image or HTML has an effect.
fn fenced(mut explanation: Explanation) -> String {
    explanation.fields.clear();
    let text = explanation.to_string();
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{}\n{fence}", text.trim_end())
}

fn cursor(text: &Text, position: Position) -> Cursor {
    let (line, column) = text.place(position);
    Cursor::new(line, column, ColumnUnit::Characters)
}

/// A CRD counts in its own file before it is saved.
fn with_own_kinds(text: &Text, mut schemas: Schemas) -> Schemas {
    let options = LoadOptions::default();
    let mut reader = Reader::new(None, &options);
    let documents = reader.push(text.as_str().as_bytes()).into_iter().chain(reader.finish());
    for entry in documents.filter(RawDocument::may_define_kinds).flat_map(|it| it.load(&options)) {
        // One that is faulty has its findings.
        let _ = entry.manifest().map(|manifest| schemas.add(manifest.object()));
    }
    schemas
}
