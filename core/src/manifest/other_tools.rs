//! Many tools keep their own settings in files that have an `apiVersion` and a `kind`.

use super::Manifest;
use crate::diagnostic::suggest;
use crate::object::Read;
use crate::schema::Schemas;

/// No cluster serves these groups, though their documents have `metadata`.
const GROUPS: [&str; 12] = [
    "backstage.io",
    "chainsaw.kyverno.io",
    "cli.kyverno.io",
    "eksctl.io",
    "k0sctl.k0sproject.io",
    "k3d.io",
    "kpt.dev",
    "kubeadm.k8s.io",
    "kuttl.dev",
    "scaffolder.backstage.io",
    "scorecard.operatorframework.io",
    "skaffold",
];

impl Manifest {
    /// Whether it is clearly meant for another tool than the API server, as a kubeconfig or kind's `Cluster` is.
    #[doc(hidden)]
    pub fn is_for_another_tool(&self) -> bool {
        let local = self.text_at(&["metadata", "annotations", "config.kubernetes.io/local-config"]);
        if local == "true" || GROUPS.contains(&crate::object::group(self.text_at(&["apiVersion"]))) {
            return true;
        }
        if self.object.packed().is_some_and(|packed| packed.has_map_at(&["metadata"])) {
            return false;
        }
        let object = self.object();
        // An object that has lost its `metadata` is still an object.
        let is_of_object = |key: &String| {
            suggest::nearest(key, ["metadata", "spec", "data", "stringData"].into_iter()).is_some()
        };
        object.key("metadata").is_null()
            && !object.entries().any(|(key, _)| is_of_object(key))
            && Schemas::default().resources_named(object.kind()).all(|known| known.group() != object.group())
    }
}
