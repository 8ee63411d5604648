//! Which kind the start of a name such as `deploy.apps.spec.replicas` means.
//!
//! The client reads a kind's name as kubectl does. Here a field path may follow, so a group is never cut short.

use std::collections::BTreeSet;

use super::kinds::{preference, version};
use crate::diagnostic::{Code, Error, quote, suggest};
use crate::schema::{Resource, Schemas};

/// Takes `KIND[.VERSION][.GROUP]` off the start of a name, and gives the rest. The kind may be a plural or a short
/// name, in any case, and `api_version` may be only a group.
#[doc(hidden)]
pub fn kind_named<'r, 'n>(
    name: &'n str,
    api_version: Option<&str>,
    known: &[&'r Resource],
) -> Result<(&'r Resource, &'n str), Error> {
    let (word, rest) = name.split_at(name.find(['.', '[']).unwrap_or(name.len()));
    let is = |known: &String| !word.is_empty() && known.eq_ignore_ascii_case(word);
    let mut named = Vec::from_iter(known.iter().copied().filter(|it| names(it).any(is)));
    named.sort_by_key(|resource| (!is(&resource.kind), preference(resource)));
    if named.is_empty() {
        let error = Error::new(Code::UnknownKind, format!("there is no schema for the kind {}", quote(word)));
        let kinds = known.iter().map(|it| it.kind.as_str());
        let plurals = known.iter().map(|it| it.plural.as_str());
        return Err(error.with_help(match suggest::nearest(word, kinds.chain(plurals)) {
            Some(near) => suggest::did_you_mean(near),
            None => "if it is a custom resource, pass its CRD as a schema".to_owned(),
        }));
    }
    let is_wanted =
        |it: &&Resource| api_version.is_none_or(|wanted| [&it.api_version, it.group()].contains(&wanted));
    let fitting =
        Vec::from_iter(named.iter().copied().filter(is_wanted).map(|it| (it, after_group(rest, it))));
    let Some((best, fields)) = fitting.iter().copied().min_by_key(|(_, fields)| fields.len()) else {
        let wanted = quote(api_version.unwrap_or_default());
        let message = format!("there is no schema for {} in {wanted}", quote(word));
        let versions = Vec::from_iter(named.iter().map(|it| quote(&it.api_version)));
        return Err(
            Error::new(Code::UnknownKind, message).with_help(format!("it is in {}", versions.join(", ")))
        );
    };
    // As for kubectl, Kubernetes' own kinds come first. Between two projects there is no such order.
    let is_rival = |it: &Resource| is(&it.kind) == is(&best.kind) && is_custom(it) && is_custom(best);
    let rivals = fitting.iter().filter(|(it, rest)| rest.len() == fields.len() && is_rival(it));
    let groups = BTreeSet::from_iter(rivals.map(|(it, _)| it.group()));
    if groups.len() > 1 {
        let choices = Vec::from_iter(groups.iter().map(|group| quote(&format!("{word}.{group}"))));
        let error =
            Error::new(Code::InvalidArgument, format!("several groups have the kind {}", quote(word)));
        return Err(error.with_help(format!("write {}", choices.join(" or "))));
    }
    let is_builtin_rival = |(it, rest): &(&Resource, &str)| !is_custom(it) && rest.len() == fields.len();
    Ok(fitting.into_iter().find(is_builtin_rival).unwrap_or((best, fields)))
}

fn names(resource: &Resource) -> impl Iterator<Item = &String> {
    [&resource.kind, &resource.plural].into_iter().chain(&resource.short_names)
}

fn is_custom(resource: &Resource) -> bool {
    Schemas::default().builtin_resources().all(|builtin| builtin.group() != resource.group())
}

/// What is left when a kind's own version and group are taken off the start, as far as they are there.
fn after_group<'n>(rest: &'n str, resource: &Resource) -> &'n str {
    let after = |text: &'n str, part: &str| {
        let rest = text.strip_prefix('.')?.strip_prefix(part).filter(|_| !part.is_empty())?;
        (rest.is_empty() || rest.starts_with(['.', '['])).then_some(rest)
    };
    let rest = after(rest, version(resource)).unwrap_or(rest);
    after(rest, resource.group()).unwrap_or(rest)
}
