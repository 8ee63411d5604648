//! The hunks of a unified diff between two texts.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, Hunk, InternedInput};

pub(crate) fn hunks(before: &str, after: &str, context: u32) -> String {
    let input = InternedInput::new(before, after);
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_no_heuristic(&input);
    let edits: Vec<Hunk> = diff.hunks().collect();
    let [before, after] = [before, after].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let line_count = u32::try_from(before.len()).unwrap_or(u32::MAX);

    let mut out = String::new();
    for group in edits.chunk_by(|earlier, later| later.before.start - earlier.before.end <= 2 * context) {
        let (Some(first), Some(last)) = (group.first(), group.last()) else { continue };
        let (lead, trail) = (first.before.start.min(context), (line_count - last.before.end).min(context));
        let old = first.before.start - lead..last.before.end + trail;
        let new = first.after.start - lead..last.after.end + trail;
        out.push_str(&format!("@@ -{} +{} @@\n", span(&old), span(&new)));
        let mut next = old.start;
        for edit in group {
            push_lines(&mut out, " ", &before, next..edit.before.start);
            push_lines(&mut out, "-", &before, edit.before.clone());
            push_lines(&mut out, "+", &after, edit.after.clone());
            next = edit.before.end;
        }
        push_lines(&mut out, " ", &before, next..old.end);
    }
    out
}

/// An empty span is named by the line before it.
fn span(lines: &Range<u32>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => lines.end.to_string(),
        count => format!("{},{count}", lines.start + 1),
    }
}

fn push_lines(out: &mut String, sign: &str, lines: &[&str], range: Range<u32>) {
    for line in lines.get(range.start as usize..range.end as usize).unwrap_or_default() {
        out.push_str(sign);
        out.push_str(line);
        if !line.ends_with('\n') {
            out.push_str("\n\\ No newline at the end\n");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::hunks;

    #[test]
    fn near_edits_share_a_hunk_and_far_ones_do_not() {
        let (before, after) = ("a\nb\nc\nd\ne\nf\ng\nh\n", "A\nb\nc\nD\ne\nf\ng\n");
        let expected = "@@ -1,5 +1,5 @@\n-a\n+A\n b\n c\n-d\n+D\n e\n@@ -7,2 +7 @@\n g\n-h\n";
        assert_eq!(hunks(before, after, 1), expected);
    }

    #[test]
    fn an_empty_side_starts_at_line_zero() {
        assert_eq!(hunks("", "a\nb\n", 3), "@@ -0,0 +1,2 @@\n+a\n+b\n");
        assert_eq!(hunks("a\n", "", 3), "@@ -1 +0,0 @@\n-a\n");
        assert_eq!(hunks("a\n", "a\n", 3), "");
    }
}
