//! Notices a probe or hook that names a port which its container lacks. As the kubelet's `ResolveContainerPort`.

use serde_json::Value;

use super::names::{Wording, known};
use crate::admission::workload::{CONTAINER_LISTS, template_path};
use crate::diagnostic::{Code, Diagnostic};
use crate::object::Read;
use crate::path::Path;
use crate::redact::Redactor;

const HANDLERS: [&[&str]; 5] = [
    &["livenessProbe"],
    &["readinessProbe"],
    &["startupProbe"],
    &["lifecycle", "postStart"],
    &["lifecycle", "preStop"],
];

pub(super) fn check(object: &Value, redactor: Option<&Redactor>) -> Vec<Diagnostic> {
    let Some(template) = template_path(object) else { return Vec::new() };
    let spec = if template.is_empty() { object } else { object.at(template) }.key("spec");
    let mut unmatched = Vec::new();
    for list in CONTAINER_LISTS {
        for (index, container) in spec.key(list).items().iter().enumerate() {
            for (handler, action, name) in named_ports(container) {
                if let Some(choices) = port_names(container).filter(|names| !names.contains(&name)) {
                    let handler = handler.join(".");
                    let place = format!("{template}.spec.{list}[{index}].{handler}.{action}.port");
                    unmatched.push((place, name, choices));
                }
            }
        }
    }
    if unmatched.is_empty() {
        return Vec::new();
    }
    let hidden = redactor.into_iter().flat_map(|redactor| redactor.secrets(object)).collect();
    let wording = Wording { redactor, hidden: &hidden };
    let warning = |(place, name, choices): (String, &str, Vec<&str>)| Diagnostic {
        help: wording.choose(name, &choices),
        path: place.trim_start_matches('.').parse::<Path>().ok(),
        ..Diagnostic::warning(Code::MissingPort, format!("the container has no port {}", wording.named(name)))
    };
    unmatched.into_iter().map(warning).collect()
}

fn named_ports(container: &Value) -> impl Iterator<Item = (&'static [&'static str], &'static str, &str)> {
    let handlers = HANDLERS
        .into_iter()
        .map(move |keys| (keys, keys.iter().fold(container, |map, key| map.key(key))))
        .filter(|it| !it.1.is_null());
    handlers.flat_map(|(keys, handler)| {
        ["httpGet", "tcpSocket"]
            .into_iter()
            .filter_map(move |action| Some((keys, action, known(handler.key(action).key("port"))?)))
    })
}

/// `None` if one of them is not known.
pub(super) fn port_names(container: &Value) -> Option<Vec<&str>> {
    let names = container.key("ports").items().iter().map(|port| port.key("name"));
    names.filter(|name| !name.is_null() && *name != "").map(known).collect()
}
