//! Explains the field at the cursor.

use super::document::Document;
use super::outline::Role;
use super::{Cursor, Hover, facts};
use crate::schema::Schemas;

/// Explains the field whose key or value is at the cursor. On the value of `kind`, it explains the kind.
pub fn hover(text: &str, cursor: Cursor, schemas: &Schemas) -> Option<Hover> {
    let document = Document::at(text, cursor, schemas)?;
    let (outline, spot) = (&document.outline, &document.spot);
    let span = Some(spot.word.span.clone()).filter(|span| !span.is_empty())?;
    let place = match spot.role {
        // An item's own schema says less than its list's.
        Role::Value(id) if outline.key(id).is_none() => document.place(outline.parent(id))?,
        Role::Value(id) if outline.key(id) == Some("kind") => {
            let owner = document.place(outline.parent(id))?;
            if owner.path.is_root() { owner } else { owner.field("kind")? }
        }
        // The key of an embedded object is a field of the outer one.
        Role::Key(id) | Role::Value(id) => document.place(outline.parent(id))?.field(outline.key(id)?)?,
        Role::Bare(id) => {
            let owner = document.place(id)?;
            let is_scalar_item =
                owner.name().is_none() && !owner.path.is_root() && !owner.node.has_properties();
            if is_scalar_item {
                document.place(outline.parent(id))?
            } else {
                owner.field(&outline.line[span.clone()])?
            }
        }
    };
    let [column, end_column] = [span.start, span.end].map(|offset| cursor.column_at(outline.line, offset));
    let explanation = (!place.kind.is_empty()).then(|| facts::explanation(&place))?;
    Some(Hover { line: cursor.line(), column, end_line: cursor.line(), end_column, explanation })
}
