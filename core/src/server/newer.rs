//! Lets a cluster that is newer than the bundled versions say which fields and values its built-in kinds have.
//!
//! The bundled kind stays in use, since OpenAPI has none of the server's rules.

use std::collections::HashSet;

use serde_json::Value;

use crate::diagnostic::{Code, Diagnostic};
use crate::path::{Path, Segment};
use crate::schema::Node;

/// Corrects the `findings` of the bundled kind by `theirs`, those of decoding with the cluster's `root`.
pub(super) fn overrule(findings: &mut Vec<Diagnostic>, theirs: Vec<Diagnostic>, object: &Value, root: &Node) {
    let unknown = |findings: &[Diagnostic]| -> HashSet<Path> {
        findings.iter().filter(|it| it.code == Code::UnknownField).filter_map(|it| it.path.clone()).collect()
    };
    let new: HashSet<_> = unknown(findings).difference(&unknown(&theirs)).cloned().collect();
    // A new field may be one more choice where the rules demand one of those that they know.
    let parents: HashSet<_> = new.iter().cloned().filter_map(|mut path| path.pop().map(|_| path)).collect();
    let is_outdated = |finding: &Diagnostic, path: &Path| {
        let is_listed =
            node_at(root, path).zip(path.get(object)).is_some_and(|(node, it)| node.checks.lists(it));
        parents.contains(path) || (is_listed && finding.code == Code::UnsupportedValue)
    };
    findings.retain(|it| {
        it.code != Code::UnknownField && !it.path.as_ref().is_some_and(|path| is_outdated(it, path))
    });
    let is_in_new = |finding: &Diagnostic| {
        let mut around = finding.path.clone().unwrap_or_default();
        while !new.contains(&around) && around.pop().is_some() {}
        !around.is_root()
    };
    let has_limit = findings.iter().any(|it| it.code == Code::LimitExceeded && it.is_error());
    let is_kept = |it: &Diagnostic| match it.code {
        Code::UnknownField => true,
        Code::LimitExceeded => !has_limit,
        _ => is_in_new(it),
    };
    findings.extend(theirs.into_iter().filter(is_kept));
}

fn node_at<'a>(root: &'a Node, path: &Path) -> Option<&'a Node> {
    path.segments().iter().try_fold(root, |node, step| match step {
        Segment::Key(name) => node.field(name),
        _ => node.item(),
    })
}
