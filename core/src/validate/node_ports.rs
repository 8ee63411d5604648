//! Notices a node port that two Services claim. As the server's `portallocator`.

use std::collections::HashMap;

use serde_json::Value;

use crate::diagnostic::{Code, Diagnostic, quote};
use crate::object::Read;
use crate::path::Path;
use crate::server::service::has_node_ports;

/// The node ports that one Service asks for.
pub(super) struct Claim {
    /// Its namespace and name.
    service: String,
    ports: Vec<(u64, Path)>,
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
        })
    }
}

/// The Service that has each port.
#[derive(Default)]
pub(super) struct NodePorts(HashMap<u64, String>);

impl NodePorts {
    /// A Service that gets all its ports gives up those that it had. Otherwise there is an error for each that is taken.
    pub(super) fn allocate(&mut self, Claim { service, ports }: Claim) -> Vec<Diagnostic> {
        let taken = ports.iter().filter_map(|(port, path)| {
            let owner = self.0.get(port).filter(|owner| **owner != service)?;
            let message = format!("the Service {} has the node port {port} already", quote(owner));
            Some(Diagnostic::error(Code::DuplicateValue, message).with_path(path.clone()))
        });
        let errors: Vec<_> = taken.collect();
        if errors.is_empty() {
            self.0.retain(|_, owner| *owner != service);
            self.0.extend(ports.into_iter().map(|(port, _)| (port, service.clone())));
        }
        errors
    }
}
