//! Notices a node port that two Services claim. As the server's `portallocator`.

use std::collections::HashMap;

use serde_json::Value;

use crate::diagnostic::{Code, Diagnostic, quote};
use crate::manifest::Manifest;
use crate::object::Read;
use crate::path::Path;
use crate::server::service::has_node_ports;

/// The node ports that one Service asks for.
pub(super) struct Claim {
    /// Its namespace and name.
    service: String,
    ports: Vec<(u64, Path)>,
    /// Of a file that is in no build. Another folder may be for another cluster.
    folder: Option<String>,
}

impl Claim {
    pub(super) fn of(object: &Value) -> Option<Self> {
        if object.kind() != "Service" || !object.group().is_empty() {
            return None;
        }
        let listed = object.at("spec.ports").items().iter().enumerate().filter_map(|(index, port)| {
            Some((
                port.key("nodePort").as_u64()?,
                Path::of_keys(&["spec", "ports"]).index(index).key("nodePort"),
            ))
        });
        let for_health = object.at("spec.healthCheckNodePort").as_u64();
        let all =
            listed.chain(for_health.map(|port| (port, Path::of_keys(&["spec", "healthCheckNodePort"]))));
        let namespace = Some(object.namespace()).filter(|name| !name.is_empty()).unwrap_or("default");
        Some(Self {
            service: format!("{namespace}/{}", object.name()),
            ports: all.filter(|(port, _)| *port != 0 && has_node_ports(object)).collect(),
            folder: None,
        })
    }

    pub(super) fn in_folder_of(self, manifest: &Manifest) -> Self {
        let file = manifest.file().filter(|_| manifest.built().is_none());
        Self {
            folder: file.map(|file| file.rsplit_once(['/', '\\']).unwrap_or_default().0.to_owned()),
            ..self
        }
    }
}

/// The Service that has each port, and its folder.
#[derive(Default)]
pub(super) struct NodePorts(HashMap<u64, (String, Option<String>)>);

impl NodePorts {
    /// Gives a finding for each port that is taken. Unless one is an error, the Service gives up the ports that it had.
    pub(super) fn allocate(&mut self, Claim { service, ports, folder }: Claim) -> Vec<Diagnostic> {
        let taken = ports.iter().filter_map(|(port, path)| {
            let (owner, own_folder) = self.0.get(port).filter(|(owner, _)| *owner != service)?;
            let message = format!("the Service {} has the node port {port} already", quote(owner));
            let finding =
                match own_folder.as_ref().zip(folder.as_ref()).is_some_and(|(one, other)| one != other) {
                    true => Diagnostic::warning(Code::DuplicateValue, message).with_help(
                        "it is in another folder; the server refuses this if both go to one cluster",
                    ),
                    false => Diagnostic::error(Code::DuplicateValue, message),
                };
            Some(finding.with_path(path.clone()))
        });
        let conflicts: Vec<_> = taken.collect();
        if !conflicts.iter().any(Diagnostic::is_error) {
            self.0.retain(|_, (owner, _)| *owner != service);
            self.0.extend(ports.into_iter().map(|(port, _)| (port, (service.clone(), folder.clone()))));
        }
        conflicts
    }
}
