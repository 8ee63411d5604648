//! What can be checked in a file of a repository without a build.

use std::path::Path;

use super::{CHART_FILE, helm, is_kustomization};

/// What a file holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Whole objects.
    Objects,
    /// Patches, or objects that a patch may add to.
    Parts,
    /// YAML that is no object, such as a chart's values.
    Data,
    /// A text that need not be YAML.
    Template,
}

/// The role that a file has by its name and its place in a chart. `None` if that depends on what uses it.
pub fn role_by_name(file: &Path, is_file: &dyn Fn(&Path) -> bool) -> Option<Role> {
    let mut charts = file.ancestors().skip(1).filter(|folder| is_file(&folder.join(CHART_FILE)));
    let in_chart = charts.find_map(|chart| helm::role(file.strip_prefix(chart).ok()?));
    in_chart.or(is_kustomization(file).then_some(Role::Data))
}

/// The outermost chart around a file, or else the folder of a kustomization that may use it.
pub fn enclosing_build<'a>(file: &'a Path, is_file: &dyn Fn(&Path) -> bool) -> Option<&'a Path> {
    let owns = |folder: &&Path| {
        is_file(&folder.join(CHART_FILE)) && file.strip_prefix(folder).ok().and_then(helm::role).is_some()
    };
    let is_built = |folder: &&Path| super::KUSTOMIZATION_FILES.iter().any(|name| is_file(&folder.join(name)));
    let folders = || file.ancestors().skip(1);
    folders().filter(owns).last().or_else(|| folders().take(super::kustomize::NEARBY).find(is_built))
}
