//! Finds the name that was probably meant.

/// No field or kind has a name this long, and the comparison is quadratic.
const LONGEST: usize = 80;

/// The nearest of `known`, if it is near enough to be a slip. Case, `_` and `-` count for nothing.
pub(crate) fn nearest<'a>(written: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let written = letters(written)?;
    let allowed = (written.len() / 3).min(3);
    let near = known.filter_map(|name| {
        let letters = letters(name).filter(|letters| letters.len().abs_diff(written.len()) <= allowed)?;
        Some((edits(&written, &letters), name)).filter(|(edits, _)| *edits <= allowed)
    });
    near.min_by_key(|(edits, _)| *edits).map(|(_, name)| name)
}

/// The help that offers a name in place of a misspelt one.
pub(crate) fn did_you_mean(name: &str) -> String {
    format!("did you mean {}?", super::quote(name))
}

/// How many slips lie between two names, counted in the same way.
pub(crate) fn distance(written: &str, name: &str) -> Option<usize> {
    Some(edits(&letters(written)?, &letters(name)?))
}

fn letters(name: &str) -> Option<Vec<u8>> {
    let letters = name.bytes().filter(|byte| !b"_-".contains(byte)).map(|byte| byte.to_ascii_lowercase());
    (name.len() <= LONGEST).then(|| letters.collect())
}

/// How many letters must be added, dropped, replaced or swapped with their neighbour.
fn edits(from: &[u8], to: &[u8]) -> usize {
    let mut above: Vec<usize> = (0..=to.len()).collect();
    let (mut two_above, mut row) = (above.clone(), above.clone());
    for i in 0..from.len() {
        row[0] = i + 1;
        for j in 0..to.len() {
            let mut best = (above[j] + usize::from(from[i] != to[j])).min(above[j + 1] + 1).min(row[j] + 1);
            if i > 0 && j > 0 && from[i] == to[j - 1] && from[i - 1] == to[j] {
                best = best.min(two_above[j - 1] + 1);
            }
            row[j + 1] = best;
        }
        (two_above, above, row) = (above, row, two_above);
    }
    above[to.len()]
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn slips_are_recognised_and_other_words_are_not() {
        let meant = |written| nearest(written, ["name", "image", "imagePullPolicy", "env", "ip"].into_iter());
        assert_eq!(meant("nmae"), Some("name"));
        assert_eq!(meant("images"), Some("image"));
        assert_eq!(meant("IMAGE_PULL_POLICY"), Some("imagePullPolicy"));
        assert_eq!(meant("IP"), Some("ip"));
        for other in ["id", "", "colour", "nämé"] {
            assert_eq!(meant(other), None, "{other}");
        }
    }
}
