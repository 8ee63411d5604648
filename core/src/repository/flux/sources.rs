//! Tells the GitRepositories that are other repositories, whose paths only happen to exist in this one.

use std::collections::HashSet;

use super::objects_mentioning;
use crate::object::Read;
use crate::repository::files::Files;

/// What `flux bootstrap` calls the source of the repository that it was run on.
pub(super) const OWN_SOURCE: &str = "flux-system";

/// The names of those that are known to be others.
pub(super) fn of_other_repositories(files: &Files) -> HashSet<String> {
    let objects = objects_mentioning(files, "source.toolkit.fluxcd.io");
    let sources = objects.iter().map(|(_, it)| it.object()).filter(|it| it.kind() == "GitRepository");
    let sources: Vec<_> = sources.map(|it| (it.name(), repository_name(it.at("spec.url").text()))).collect();
    let config = files.root.ancestors().find_map(|folder| files.bytes(&folder.join(".git/config")));
    let config = String::from_utf8_lossy(config.as_deref().unwrap_or_default());
    let remotes = config.lines().filter_map(|line| line.trim().strip_prefix("url = "));
    let remotes = remotes.filter(|url| url.contains("://") || url.contains('@')).map(repository_name);
    let own: Vec<_> = sources
        .iter()
        .filter(|(name, _)| *name == OWN_SOURCE)
        .map(|(_, it)| it.clone())
        .chain(remotes)
        .collect();
    let is_other =
        |repository: &String| !own.is_empty() && !own.contains(repository) && !repository.contains("${");
    // Each cluster may have its own source of a name.
    let is_always_other = |name: &str| sources.iter().filter(|it| it.0 == name).all(|it| is_other(&it.1));
    sources.iter().map(|(name, _)| *name).filter(|name| is_always_other(name)).map(str::to_owned).collect()
}

/// A fork or a mirror keeps only this.
fn repository_name(url: &str) -> String {
    let last = url.trim_end_matches('/').rsplit(['/', ':']).next().unwrap_or_default();
    last.trim_end_matches(".git").to_lowercase()
}
