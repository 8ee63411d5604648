//! The references that an object makes.

use std::fmt::Arguments;
use std::sync::Arc;

use serde_json::Value;

use super::makers::{MESH_PORTS, is_label_of_controller};
use super::offers::{RBAC, Target};
use super::pods::Label;
use crate::admission::workload::{CONTAINER_LISTS, template_path};
use crate::diagnostic::Code;
use crate::object::{Read, group};
use crate::server::is_live;
use crate::validate::sequence::names::{is_known, known};

/// A selector with more labels is not checked, as it is compared anew for each port.
const MOST_LABELS: usize = 32;

/// What a reference needs to find in its namespace.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Want {
    Object {
        target: Target,
        name: String,
    },
    /// A key or a port, if the object is there.
    Part {
        target: Target,
        name: String,
        part: String,
    },
    Pods {
        selector: Arc<[Label]>,
    },
    /// A port's name, if the Pods are there.
    PodPort {
        selector: Arc<[Label]>,
        port: String,
    },
}

impl Want {
    pub(super) fn code(&self) -> Code {
        match self {
            Self::Object { .. } => Code::MissingObject,
            Self::Part { target: Target::Service, .. } | Self::PodPort { .. } => Code::MissingPort,
            Self::Part { .. } => Code::MissingKey,
            Self::Pods { .. } => Code::UnmatchedSelector,
        }
    }
}

pub(super) struct Reference {
    pub(super) want: Want,
    /// A path as text, which is much cheaper to make.
    pub(super) place: String,
}

pub(super) fn references(object: &Value) -> Vec<Reference> {
    let mut found = Found(Vec::new());
    match object.group_kind() {
        ("", "Service") => found.service(object.key("spec")),
        ("networking.k8s.io", "Ingress") => found.ingress(object.key("spec")),
        ("autoscaling", "HorizontalPodAutoscaler") => found.autoscaler(object.at("spec.scaleTargetRef")),
        (RBAC, "RoleBinding" | "ClusterRoleBinding") => found.binding(object.key("roleRef")),
        _ => match template_path(object) {
            Some("") => found.pod(object.key("spec"), "spec"),
            Some(path) => found.pod(object.at(path).key("spec"), &format!("{path}.spec")),
            None => {}
        },
    }
    // What comes from a cluster or a controller is an excerpt, so nothing follows from an absence.
    if !found.0.is_empty() && (is_live(object) || !object.at("metadata.ownerReferences").items().is_empty()) {
        found.0.retain(|it| matches!(it.want, Want::Part { .. } | Want::PodPort { .. }));
    }
    found.0
}

struct Found(Vec<Reference>);

impl Found {
    fn add(&mut self, want: Want, place: Arguments) {
        self.0.push(Reference { want, place: place.to_string() });
    }

    fn object(&mut self, target: Target, name: &Value, place: Arguments) {
        // Secrets are kept out of repositories on purpose.
        if let Some(name) = known(name).filter(|_| target != Target::Secret) {
            self.add(Want::Object { target, name: name.to_owned() }, place);
        }
    }

    fn part(&mut self, target: Target, name: &Value, part: Option<&str>, place: Arguments) {
        if let Some((name, part)) = known(name).zip(part) {
            self.add(Want::Part { target, name: name.to_owned(), part: part.to_owned() }, place);
        }
    }

    fn service(&mut self, spec: &Value) {
        let labels =
            spec.key("selector").entries().filter(|(key, _)| is_known(key) && !is_label_of_controller(key));
        let selector: Arc<[Label]> =
            labels.filter_map(|(key, value)| Some((key.clone(), known(value)?.to_owned()))).collect();
        if !(1..=MOST_LABELS).contains(&selector.len()) || spec.key("type") == "ExternalName" {
            return;
        }
        // A number needs no declaration in the Pod, so only names are checked.
        for (index, port) in spec.key("ports").items().iter().enumerate() {
            if let Some(name) = known(port.key("targetPort")).filter(|name| !MESH_PORTS.contains(name)) {
                let want = Want::PodPort { selector: Arc::clone(&selector), port: name.to_owned() };
                self.add(want, format_args!("spec.ports[{index}].targetPort"));
            }
        }
        self.add(Want::Pods { selector }, format_args!("spec.selector"));
    }

    fn ingress(&mut self, spec: &Value) {
        self.backend(spec.at("defaultBackend.service"), format_args!("spec.defaultBackend.service"));
        for (rule, paths) in spec.key("rules").items().iter().map(|it| it.at("http.paths")).enumerate() {
            for (index, path) in paths.items().iter().enumerate() {
                let service = path.at("backend.service");
                self.backend(service, format_args!("spec.rules[{rule}].http.paths[{index}].backend.service"));
            }
        }
    }

    fn backend(&mut self, service: &Value, place: Arguments) {
        let (name, port) = (service.key("name"), service.key("port"));
        // The AWS load balancer controller takes this for the name of an action.
        if port.key("name") == "use-annotation" {
            return;
        }
        self.object(Target::Service, name, format_args!("{place}.name"));
        let number = port.key("number").as_u64().filter(|number| *number != 0).map(|it| it.to_string());
        self.part(Target::Service, name, number.as_deref(), format_args!("{place}.port.number"));
        self.part(Target::Service, name, known(port.key("name")), format_args!("{place}.port.name"));
    }

    fn autoscaler(&mut self, scaled: &Value) {
        let target = Target::of((group(scaled.api_version()), scaled.kind()));
        if let Some(target) = target.filter(|target| Target::SCALABLE.contains(target)) {
            self.object(target, scaled.key("name"), format_args!("spec.scaleTargetRef.name"));
        }
    }

    fn binding(&mut self, role: &Value) {
        if let Some(target) = Target::of((RBAC, role.kind())) {
            self.object(target, role.key("name"), format_args!("roleRef.name"));
        }
    }

    fn pod(&mut self, spec: &Value, place: &str) {
        for list in CONTAINER_LISTS {
            for (index, container) in spec.key(list).items().iter().enumerate() {
                self.environment(container, format_args!("{place}.{list}[{index}]"));
            }
        }
        for (index, volume) in spec.key("volumes").items().iter().enumerate() {
            self.files(volume, "secretName", format_args!("{place}.volumes[{index}]"));
            for (inner, source) in volume.key("projected").key("sources").items().iter().enumerate() {
                self.files(
                    source,
                    "name",
                    format_args!("{place}.volumes[{index}].projected.sources[{inner}]"),
                );
            }
        }
    }

    fn environment(&mut self, container: &Value, place: Arguments) {
        for (index, variable) in container.key("env").items().iter().enumerate() {
            for (target, field) in [(Target::ConfigMap, "configMapKeyRef"), (Target::Secret, "secretKeyRef")]
            {
                let Some(source) = required(variable.key("valueFrom").key(field)) else { continue };
                let (name, key) = (source.key("name"), known(source.key("key")));
                self.object(target, name, format_args!("{place}.env[{index}].valueFrom.{field}.name"));
                self.part(target, name, key, format_args!("{place}.env[{index}].valueFrom.{field}.key"));
            }
        }
        for (index, source) in container.key("envFrom").items().iter().enumerate() {
            if let Some(name) = required(source.key("configMapRef")).map(|source| source.key("name")) {
                self.object(
                    Target::ConfigMap,
                    name,
                    format_args!("{place}.envFrom[{index}].configMapRef.name"),
                );
            }
        }
    }

    /// A volume, or a source of a projected one. They differ in the field that names a Secret.
    fn files(&mut self, volume: &Value, secret_name: &str, place: Arguments) {
        for (target, field, name_field) in
            [(Target::ConfigMap, "configMap", "name"), (Target::Secret, "secret", secret_name)]
        {
            let Some(source) = required(volume.key(field)) else { continue };
            let name = source.key(name_field);
            self.object(target, name, format_args!("{place}.{field}.{name_field}"));
            for (index, item) in source.key("items").items().iter().enumerate() {
                self.part(
                    target,
                    name,
                    known(item.key("key")),
                    format_args!("{place}.{field}.items[{index}].key"),
                );
            }
        }
    }
}

fn required(source: &Value) -> Option<&Value> {
    Some(source).filter(|it| it.is_object() && matches!(it.key("optional"), Value::Null | Value::Bool(false)))
}
