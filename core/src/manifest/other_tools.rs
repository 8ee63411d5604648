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
        let object = self.object();
        let metadata = object.key("metadata");
        if GROUPS.contains(&object.group())
            || metadata.key("annotations").key("config.kubernetes.io/local-config") == "true"
        {
            return true;
        }
        // An object that has lost its `metadata` is still an object.
        let is_of_object = |key: &String| {
            suggest::nearest(key, ["metadata", "spec", "data", "stringData"].into_iter()).is_some()
        };
        metadata.is_null()
            && !object.entries().any(|(key, _)| is_of_object(key))
            && Schemas::default().resources_named(object.kind()).all(|known| known.group() != object.group())
    }
}
