//! Carries out the fixes of findings.

use std::collections::BTreeMap;

use super::final_block::{self, FinalBlock};
use crate::diagnostic::{Fix, TextEdit};
use crate::yaml::with_edits;

/// Returns the fixed file, and the indexes of the fixes that were applied. Their columns count characters.
///
/// A fix that touches an earlier one is left out: validate the result to get it again.
pub fn apply_fixes(file: &[u8], fixes: &[&Fix]) -> (Vec<u8>, Vec<usize>) {
    // Only a fix that moves lines can put something after a final block scalar.
    let keeps_lines =
        |fix: &Fix| fix.edits.iter().all(|it| it.line == it.end_line && !it.text.contains('\n'));
    let fixed = apply_those(file, fixes, |_| true).or_else(|| apply_those(file, fixes, keeps_lines));
    fixed.unwrap_or_else(|| (file.to_vec(), Vec::new()))
}

fn apply_those(
    file: &[u8],
    fixes: &[&Fix],
    is_wanted: impl Fn(&Fix) -> bool,
) -> Option<(Vec<u8>, Vec<usize>)> {
    let (start, end) = (|it: &TextEdit| (it.line, it.column), |it: &TextEdit| (it.end_line, it.end_column));
    let (mut ends, mut edits, mut made) = (BTreeMap::new(), Vec::new(), Vec::new());
    for (position, fix) in fixes.iter().enumerate() {
        let is_free =
            |edit| ends.range(..=end(edit)).next_back().is_none_or(|(_, taken)| *taken < start(edit));
        if is_wanted(fix) && fix.edits.iter().all(is_free) {
            ends.extend(fix.edits.iter().map(|edit| (start(edit), end(edit))));
            edits.extend(&fix.edits);
            made.push(position);
        }
    }
    edits.sort_by_key(|edit| start(edit));
    let fixed = final_block::guard(FinalBlock::of(file).as_ref(), with_edits(file, &edits)?);
    Some((fixed.ok()?, made))
}
