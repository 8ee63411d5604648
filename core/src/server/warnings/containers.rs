//! The containers of a pod. As the visitors in `warningsForPodSpecAndMeta`.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::object::{Quantity, Read};
use crate::server::Gate;
use crate::server::field::Field;

/// In the order in which the server visits them.
pub(super) const LISTS: [&str; 2] = ["initContainers", "containers"];
const IN_BYTES: [&str; 2] = ["ephemeral-storage", "memory"];

/// A Pod gets defaults that a template does not.
pub(super) fn check(spec: Field, is_pod: bool) {
    let mut ports =
        Ports { are_on_host: is_pod && spec.value.key("hostNetwork") == true, ..Ports::default() };
    for container in LISTS.into_iter().flat_map(|list| spec.each(list)) {
        hidden_variables(container);
        resources(container, is_pod);
        container.each("ports").for_each(|port| ports.add(port));
    }
}

fn hidden_variables(container: Field) {
    let mut seen = BTreeSet::new();
    for (index, variable) in container.value.key("env").items().iter().enumerate() {
        if !seen.insert(variable.key("name").text()) && !extends_itself(variable) {
            let variable = container.at("env").item(index);
            variable
                .warn(format!("this hides an earlier variable named {}", variable.at("name").named()))
                .help("remove one of them; an apply may drop either");
        }
    }
}

/// As in `PATH: $(PATH):/opt/bin`.
fn extends_itself(variable: &Value) -> bool {
    let (reference, value) = (format!("$({})", variable.key("name").text()), variable.key("value").text());
    value != reference && value.contains(&reference)
}

fn resources(container: Field, is_pod: bool) {
    whole_bytes(container, "resources.requests");
    whole_bytes(container, "resources.limits");
    let resources = container.value.key("resources");
    let is_defaulted = |name: &&str| is_pod && resources.key("requests").get(name).is_none();
    for name in IN_BYTES.into_iter().filter(is_defaulted) {
        if is_fraction(resources.key("limits").key(name)) {
            let request = container.at("resources.requests").key(name);
            request.warn("the request defaults to the limit, which is no whole number of bytes");
        }
    }
}

pub(super) fn whole_bytes(owner: Field, list: &'static str) {
    IN_BYTES.into_iter().for_each(|name| whole_bytes_of(owner, list, name));
}

pub(super) fn whole_bytes_of(owner: Field, list: &'static str, name: &str) {
    if is_fraction(owner.value.at(list).key(name)) {
        let amount = owner.at(list).key(name);
        let help = match amount.text().ends_with('m') {
            true => "`m` means thousandths; write `Mi` or `M` for megabytes",
            false => "write a whole number of a smaller unit",
        };
        amount.warn(format!("{} is no whole number of bytes", amount.named())).help(help);
    }
}

fn is_fraction(amount: &Value) -> bool {
    let may_be = amount.is_f64() || amount.text().contains(['.', '-', 'm', 'n', 'u']);
    let thousandths = may_be.then(|| Quantity::from_value(amount)).flatten().map(|it| it.round_up(-3));
    thousandths.is_some_and(|amount| amount.clone().round_up(0) != amount)
}

/// The ports of the containers so far.
#[derive(Default)]
struct Ports<'a> {
    are_on_host: bool,
    /// The number and the protocol, then the port and the address on the host.
    seen: BTreeSet<(i64, &'a str, i64, &'a str)>,
    names: BTreeSet<&'a str>,
}

impl<'a> Ports<'a> {
    fn add(&mut self, port: Field<'a>) {
        let fields: &'a Value = port.value;
        let integer = |name| fields.key(name).as_f64().unwrap_or_default() as i64;
        let (number, address, name) =
            (integer("containerPort"), fields.key("hostIP").text(), fields.key("name").text());
        let protocol = Some(fields.key("protocol").text()).filter(|it| !it.is_empty()).unwrap_or("TCP");
        let on_host = if self.are_on_host && integer("hostPort") == 0 { number } else { integer("hostPort") };
        if !address.is_empty() && on_host == 0 {
            port.warn("`hostIP` has no effect without `hostPort`");
        }
        // An absent port or address sorts first.
        let first_from = |on_host| {
            let mut later = self.seen.range((number, protocol, on_host, "")..);
            later.next().filter(|other| (other.0, other.1) == (number, protocol))
        };
        if self.seen.contains(&(number, protocol, on_host, address)) {
            port.warn("an earlier port of this pod has the same number and protocol");
        } else if first_from(0).is_some_and(|other| on_host == 0 || other.2 == 0) {
            port.warn(
                "an earlier port of this pod has the same number and protocol, and differs only on the host",
            );
        } else if first_from(on_host)
            .is_some_and(|other| other.2 == on_host && (other.3.is_empty() || address.is_empty()))
        {
            port.warn("an earlier port takes the same `hostPort`, and only one of the two names a `hostIP`");
        }
        self.seen.insert((number, protocol, on_host, address));
        if !name.is_empty() && !self.names.insert(name) && port.enabled(Gate::PortNamesWarned) {
            port.warn(format!("a port of an earlier container is named {} too", port.at("name").named()))
                .help("Services and probes that use the name get the earlier port");
        }
    }
}
