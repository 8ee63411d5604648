//! The objects that a cluster's admission looks up, as pulled schemas keep them.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Client;
use super::schemas::left_out;
use crate::admission::{BINDING, POLICY};
use crate::cluster::Query;
use crate::diagnostic::{Code, Diagnostic, Error, quote};
use crate::object::selector::Selector;
use crate::object::{Edit, Read};
use crate::redact::Redactor;

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

impl Client {
    /// The Namespaces, and each binding with its policy and parameters. They are sorted, and hold no credentials.
    pub(super) async fn pull_admission(&self, warnings: &mut Vec<Diagnostic>) -> Result<Vec<Value>, Error> {
        let mut kept = Vec::new();
        match self.list_all("v1", "Namespace").await {
            Ok(namespaces) => kept.extend(namespaces.into_iter().map(without_credentials)),
            Err(error) => warnings.push(left_out("the labels of Namespaces are left out", error)?),
        }
        let version = format!("{}/v1", POLICY.0);
        let both = async {
            Ok((self.list_all(&version, POLICY.1).await?, self.list_all(&version, BINDING.1).await?))
        };
        let (policies, bindings) = match both.await {
            Ok(both) => both,
            Err(error) => {
                warnings.push(left_out("the policies are left out", error)?);
                Default::default()
            }
        };
        for policy in policies {
            let own: Vec<_> =
                bindings.iter().filter(|it| it.at("spec.policyName") == policy.name()).cloned().collect();
            match self.parameters(&policy, &own).await {
                Ok(parameters) => kept.extend([policy].into_iter().chain(own).chain(parameters)),
                Err(error) => warnings
                    .push(left_out(&format!("the policy {} is left out", quote(policy.name())), error)?),
            }
        }
        let key = |it: &Value| [it.kind(), it.group(), it.namespace(), it.name()].map(str::to_owned);
        Ok(kept.into_iter().map(|it| (key(&it), it)).collect::<BTreeMap<_, _>>().into_values().collect())
    }

    async fn parameters(&self, policy: &Value, bindings: &[Value]) -> Result<Vec<Value>, Error> {
        let kind = policy.at("spec.paramKind");
        let references: Vec<_> =
            bindings.iter().map(|it| it.at("spec.paramRef")).filter(|it| !it.is_null()).collect();
        if kind.is_null() || references.is_empty() {
            return Ok(Vec::new());
        }
        let sensitive =
            || Error::new(Code::Unsupported, "its parameters hold credentials, which are never saved");
        if kind.group_kind() == ("", "Secret") {
            return Err(sensitive());
        }
        let is_meant = |reference: &Value, object: &Value| {
            ["", object.name()].contains(&reference.key("name").text())
                && ["", object.namespace()].contains(&reference.key("namespace").text())
                && Selector::of(reference.key("selector")).matches(object.at("metadata.labels"))
        };
        let mut all = self.list_all(kind.api_version(), kind.kind()).await?;
        all.retain(|object| references.iter().any(|reference| is_meant(reference, object)));
        if all.iter().any(has_credentials) { Err(sensitive()) } else { Ok(all) }
    }

    /// In every namespace, without the metadata that changes from one pull to the next.
    async fn list_all(&self, api_version: &str, kind: &str) -> Result<Vec<Value>, Error> {
        let mut all =
            self.list(&Query { all_namespaces: true, ..Query::new(api_version, kind) }).await?.items;
        for object in &mut all {
            object.remove("metadata.annotations", LAST_APPLIED);
            let mut metadata = json!({});
            for key in ["name", "namespace", "labels", "annotations"] {
                metadata.set(key, object.key("metadata").key(key).clone());
            }
            object.set("metadata", metadata);
            if object.group_kind() == POLICY {
                object.set("status", Value::Null);
            }
        }
        Ok(all)
    }
}

fn has_credentials(object: &Value) -> bool {
    !Redactor::default().sensitive(object).is_empty()
}

fn without_credentials(mut namespace: Value) -> Value {
    if has_credentials(&namespace) {
        namespace.set("metadata.annotations", Value::Null);
    }
    namespace
}
