//! Leads from a function's result to its line in the Composition.

use super::InputError;
use crate::diagnostic::{Diagnostic, Location};
use crate::manifest::Manifest;
use crate::path::Path;

/// `step` is the path of the step.
pub(super) fn in_step(
    composition: &Manifest,
    step: &Path,
    fault: Option<&InputError>,
    mut finding: Diagnostic,
) -> Diagnostic {
    let Some(fault) = fault else { return composition.place(finding.with_path(step.key("step"))) };
    if let Some(file) = &fault.file {
        return Diagnostic { line: fault.line, column: fault.line.map(|_| 1), ..finding.in_file(file) };
    }
    let path = step.key("input").join(&fault.path);
    let exact = fault.line.and_then(|line| line_of_text(composition, &path, line));
    if let (Some(line), None) = (fault.line, &exact) {
        finding.message = format!("{}, in line {line} of this text", finding.message);
    }
    composition.place(finding.with_path(path)).at(exact)
}

/// `None` unless the text is written line by line, as in a block after `|`.
fn line_of_text(composition: &Manifest, path: &Path, line: usize) -> Option<Location> {
    let wanted = path.get(composition.object())?.as_str()?.lines().nth(line.checked_sub(1)?)?.trim();
    let Location { source, span, .. } = composition.locate(path)?;
    let before = source.text.get(..span.start)?;
    // The text starts on the line after its key, wherever its span does.
    let has_header = source.text.get(span.clone())?.starts_with(['|', '>']);
    let mut start = before.rfind('\n').map_or(0, |end| end + 1);
    let leading_blanks =
        path.get(composition.object())?.as_str()?.lines().take_while(|it| it.trim().is_empty()).count();
    let skipped = if has_header { line } else { (line - 1).checked_sub(leading_blanks)? };
    let mut lines = source.text.get(start..)?.split_inclusive('\n');
    start += lines.by_ref().take(skipped).map(str::len).sum::<usize>();
    let written = lines.next().filter(|written| written.trim() == wanted)?;
    start += written.len() - written.trim_start_matches([' ', '\t']).len();
    Some(Location::new(&source, start..start + wanted.len()))
}
