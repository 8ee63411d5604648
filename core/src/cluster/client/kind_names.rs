//! Which kind a user's word means. As kubectl's `Builder.mappingFor`, over client-go's shortcut expander and
//! priority mapper, but in any letter case, and a short name keeps the version that it is given.

use crate::object;
use crate::schema::Resource;

/// A kind as discovery lists it.
pub(super) struct Listed {
    pub(super) resource: Resource,
    pub(super) singular: String,
}

/// How a word fits a kind, from the best way to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    PluralOrSingular,
    Kind,
    ShortName,
    KindInOtherCase,
    ShortNameInLongerGroup,
    NameInLongerGroup,
}

/// The kind that `NAME`, `NAME.GROUP` or `NAME.VERSION.GROUP` fits best. Of equals, the first that is listed.
pub(super) fn best_fit(word: &str, listed: &[Listed]) -> Option<(Fit, Resource)> {
    let (name, rest) = word.split_once('.').unwrap_or((word, ""));
    let rest = rest.to_lowercase();
    let best = |version: Option<&str>, group| {
        let has_version = |known: &&Listed| {
            version.is_none_or(|version| object::version(&known.resource.api_version) == version)
        };
        let fitting = listed.iter().filter(has_version).filter_map(|it| Some((fit(name, group, it)?, it)));
        fitting.min_by_key(|(fit, _)| *fit).map(|(fit, known)| (fit, known.resource.clone()))
    };
    let with_version = rest.split_once('.').and_then(|(version, group)| best(Some(version), group));
    // Beside a version, only a short name may have its group cut short.
    with_version.filter(|(fit, _)| *fit != Fit::NameInLongerGroup).or_else(|| best(None, &rest))
}

fn fit(name: &str, group: &str, Listed { resource, singular }: &Listed) -> Option<Fit> {
    let is = |known: &String| known.eq_ignore_ascii_case(name);
    let (is_name, is_short_name) =
        (is(&resource.plural) || is(singular), resource.short_names.iter().any(is));
    let is_group = group.is_empty() || group == resource.group();
    let starts_group = resource.group().starts_with(group);
    let ways = [
        (is_group && is_name, Fit::PluralOrSingular),
        (is_group && resource.kind == name, Fit::Kind),
        (is_group && is_short_name, Fit::ShortName),
        (is_group && is(&resource.kind), Fit::KindInOtherCase),
        (starts_group && is_short_name, Fit::ShortNameInLongerGroup),
        (starts_group && is_name, Fit::NameInLongerGroup),
    ];
    ways.into_iter().find_map(|(fits, way)| fits.then_some(way))
}
