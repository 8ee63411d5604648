//! What the API server does to an object given other objects: its default plugins, Pod Security and policies.

mod existing;
mod limit_range;
mod plugins;
mod pod_security;
mod policy;
pub(crate) mod workload;

use serde_json::Value;

use crate::diagnostic::Diagnostic;
use crate::manifest::Manifest;
use crate::object::Read;
use crate::redact::Redactor;
use crate::server::Pipeline;

pub(crate) use existing::Existing;
pub(crate) use plugins::DEFAULTING_KINDS;
#[cfg(feature = "cluster")]
pub(crate) use plugins::protection;
pub use pod_security::PodSecurityLevel;
pub(crate) use policy::{BINDING, Expressions, POLICY};

/// An API group and a kind.
pub(crate) type Kind<'a> = (&'a str, &'a str);

pub(crate) const NAMESPACE: Kind = ("", "Namespace");

/// The kinds that can refuse an object by themselves.
pub(crate) const RULING_KINDS: [Kind; 6] =
    [NAMESPACE, limit_range::KIND, POLICY, BINDING, plugins::PRIORITY_CLASS, plugins::RUNTIME_CLASS];

/// The stored objects that admission looks up.
pub(crate) trait Objects {
    /// In the order of their names. The namespace of a cluster-scoped kind is empty.
    fn list(&self, kind: Kind, namespace: &str) -> Vec<&Value>;

    fn get(&self, kind: Kind, namespace: &str, name: &str) -> Option<&Value>;

    /// Where the expressions of policies are kept once they are compiled.
    fn expressions(&self) -> &Expressions;
}

/// One write, and the cluster that it goes to.
#[derive(Clone, Copy)]
pub(crate) struct Admission<'a> {
    pub(crate) pipeline: Pipeline<'a>,
    pub(crate) objects: &'a dyn Objects,
    /// Empty for a cluster-scoped kind.
    pub(crate) namespace: &'a str,
    /// What is enforced where no label of a Namespace says so.
    pub(crate) pod_security: Option<PodSecurityLevel>,
    /// Also reports the Pods that a workload would fail to make, of which a server at most warns.
    pub(crate) foresees_pods: bool,
    /// `None` if messages may show everything.
    pub(crate) redactor: Option<&'a Redactor>,
}

impl Admission<'_> {
    /// Whether the object can be changed or refused in a way that matters to its verdict.
    pub(crate) fn concerns(self, object: &Value) -> bool {
        let has_pods = workload::template_path(object).is_some();
        (has_pods && pod_security::applies(self))
            || ((has_pods || object.kind() == "PersistentVolumeClaim")
                && !self.objects.list(limit_range::KIND, self.namespace).is_empty())
            || plugins::may_contradict_a_class(object)
            || policy::may_match(self)
    }

    /// The mutating plugins, for a decoded object. Gives the reasons for which they refuse it.
    pub(crate) fn mutate(self, object: &mut Value) -> Vec<Diagnostic> {
        if self.pipeline.writes_status || !self.pipeline.root.is_builtin {
            return Vec::new();
        }
        plugins::run(self, object)
    }

    /// Pod Security and LimitRanges, for an object in its stored form.
    pub(crate) fn check_limits(self, stored: &Manifest) -> Vec<Diagnostic> {
        if self.pipeline.writes_status || !self.pipeline.root.is_builtin {
            return Vec::new();
        }
        let mut found = self.pipeline.inspect(stored, |object| pod_security::check(self, object));
        found.extend(limit_range::check(self, stored));
        found
    }

    /// The policies, for an object in its stored form.
    pub(crate) fn check_policies(self, stored: &Value) -> Vec<Diagnostic> {
        policy::check(self, stored)
    }

    fn namespace_object(&self) -> Option<&Value> {
        self.objects.get(NAMESPACE, "", self.namespace)
    }
}
