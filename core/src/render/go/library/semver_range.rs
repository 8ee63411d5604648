//! Ranges of versions, such as `>=1.2, <2 || ^3.1`.

use super::semver::Version;

/// `None` if it is no range.
pub(super) fn allows(range: &str, version: &Version) -> Option<bool> {
    range.split("||").try_fold(false, |allowed, alternative| {
        let bounds = bounds(alternative)?;
        // A prerelease passes only where a bound names one.
        let is_eligible =
            version.prerelease.is_empty() || bounds.iter().any(|(_, bound)| !bound.prerelease.is_empty());
        let passes = bounds
            .iter()
            .try_fold(true, |all, (operator, bound)| Some(passes(version, operator, bound)? && all))?;
        Some(allowed || (is_eligible && passes))
    })
}

fn bounds(text: &str) -> Option<Vec<(&str, Version)>> {
    let mut words = text.split([' ', '\t', '\n', ',']).filter(|word| !word.is_empty());
    let mut bounds: Vec<(&str, Version)> = Vec::new();
    while let Some(word) = words.next() {
        let rest = word.trim_start_matches(['=', '!', '<', '>', '~', '^']);
        let (operator, rest) = if word == "-" {
            bounds.last_mut()?.0 = ">=";
            ("<=", "")
        } else {
            (word.strip_suffix(rest)?, rest)
        };
        bounds.push((operator, Version::parse(if rest.is_empty() { words.next()? } else { rest }, true)?));
    }
    (!bounds.is_empty()).then_some(bounds)
}

fn passes(version: &Version, operator: &str, bound: &Version) -> Option<bool> {
    let order = version.compare(bound);
    let leading = |count: usize| version.numbers.iter().take(count).cmp(bound.numbers.iter().take(count));
    // A bound with numbers left out stands for all the versions that start as it does.
    let loose = if bound.given == 3 { order } else { leading(bound.given) };
    Some(match operator {
        "" | "=" => order.is_ge() && loose.is_eq(),
        "!=" if bound.given == 0 => order.is_ne(),
        "!=" => loose.is_ne(),
        ">" if bound.given == 0 => order.is_gt(),
        ">" => loose.is_gt(),
        "<" => order.is_lt(),
        ">=" | "=>" => order.is_ge(),
        "<=" | "=<" if bound.given == 0 => leading(2).is_le(),
        "<=" | "=<" => loose.is_le(),
        "~" | "~>" => {
            order.is_ge()
                && ((bound.given == 3 && bound.numbers == [0; 3]) || leading(bound.given.min(2)).is_eq())
        }
        "^" => {
            let fixed = bound.numbers.iter().position(|number| *number > 0).map_or(3, |at| at + 1);
            order.is_ge() && leading(if bound.given == 0 { 3 } else { fixed.min(bound.given) }).is_eq()
        }
        _ => return None,
    })
}
