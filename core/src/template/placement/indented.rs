//! Decides whether a string under `indent`, outside a block scalar, is YAML or a value.

use super::blocks::key_column;
use super::{Misfit, Place};
use crate::template::output::Printed;
use crate::yaml::{Part, layout};

/// Only a map or a list that starts its line is YAML. `line` is what stands before it.
///
/// # Errors
/// YAML would drop a part of it, or would read its lines at different levels.
pub(super) fn is_yaml(value: &Printed, line: &str, is_trusted: bool) -> Result<bool, Misfit> {
    let text = value.text.as_str();
    if text.trim_ascii().is_empty() {
        return Ok(is_trusted && line.trim_ascii().is_empty());
    }
    let parts = (key_column(line) == line.len()).then(|| layout(text)).flatten().unwrap_or_default();
    if parts.first().is_none_or(|root| root.form.is_scalar()) {
        return Ok(false);
    }
    let is_aligned = value.margin == line.len()
        || !text.trim_ascii_end().contains('\n')
        || text.trim_ascii_start().starts_with(['[', '{']);
    let place = match is_aligned {
        false => Place::UnalignedYaml,
        true if !is_trusted || has_comment(text, &parts) => Place::YamlOrText,
        true => return Ok(true),
    };
    Err(Misfit { site: value.site, place })
}

fn has_comment(text: &str, parts: &[Part]) -> bool {
    let mut scalars = parts.iter().filter(|part| part.form.is_scalar()).map(|part| &part.span).peekable();
    text.match_indices('#').any(|(at, _)| {
        while scalars.next_if(|span| span.end <= at).is_some() {}
        scalars.peek().is_none_or(|span| at < span.start)
    })
}
