//! Carries out the fixes of findings.

use std::collections::BTreeMap;

use crate::diagnostic::{Fix, TextEdit};
use crate::yaml::with_edits;

/// Gives the file with the fixes, and the positions of those that were made. Their columns count characters.
///
/// One that touches an earlier one is left out: validate the result to get it again.
pub fn apply_fixes(file: &[u8], fixes: &[&Fix]) -> (Vec<u8>, Vec<usize>) {
    let (start, end) = (|it: &TextEdit| (it.line, it.column), |it: &TextEdit| (it.end_line, it.end_column));
    let (mut ends, mut edits, mut made) = (BTreeMap::new(), Vec::new(), Vec::new());
    for (position, fix) in fixes.iter().enumerate() {
        let is_free =
            |edit| ends.range(..=end(edit)).next_back().is_none_or(|(_, taken)| *taken < start(edit));
        if fix.edits.iter().all(is_free) {
            ends.extend(fix.edits.iter().map(|edit| (start(edit), end(edit))));
            edits.extend(&fix.edits);
            made.push(position);
        }
    }
    edits.sort_by_key(|edit| start(edit));
    with_edits(file, &edits).map_or_else(|| (file.to_vec(), Vec::new()), |fixed| (fixed, made))
}
