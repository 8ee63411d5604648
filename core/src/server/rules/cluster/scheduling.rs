//! PriorityClasses and RuntimeClasses. As `ValidatePriorityClass` and `ValidateRuntimeClass`.

use std::collections::HashSet;

use crate::diagnostic::Code;
use crate::format::DNS_LABEL;
use crate::server::field::Field;
use crate::server::metadata;
use crate::server::rules::pod;

const HIGHEST_PRIORITY: i64 = 1_000_000_000;
const SYSTEM_CLASSES: [(&str, i64); 2] =
    [("system-cluster-critical", 2_000_000_000), ("system-node-critical", 2_000_001_000)];

pub(super) fn priority_class(class: Field) {
    let (name, value) = (metadata::name_of(class), class.at("value"));
    if let Some((_, fixed)) = SYSTEM_CLASSES.into_iter().find(|(known, _)| *known == name) {
        value.required().within(fixed..=fixed);
        class.at("globalDefault").filled().forbidden("in a class of the system");
    } else if name.starts_with("system-") {
        class.at("metadata.name").fail(Code::Forbidden, "names that start with `system-` are reserved");
    } else if value.integer().is_some_and(|value| value > HIGHEST_PRIORITY) {
        value.expected(Code::OutOfRange, &format!("at most {HIGHEST_PRIORITY}"));
    }
    value.immutable();
    class.at("preemptionPolicy").one_of(&["PreemptLowerPriority", "Never"]).immutable();
}

pub(super) fn runtime_class(class: Field) {
    class.at("handler").required().format(DNS_LABEL);
    class.at("handler").immutable();
    pod::container_resource_list(class.at("overhead.podFixed"));
    metadata::labels(class.at("scheduling.nodeSelector"));
    let tolerations = class.at("scheduling.tolerations");
    pod::tolerations(tolerations);
    let mut seen = HashSet::new();
    for toleration in tolerations.items() {
        if !seen.insert(["key", "operator", "value", "effect"].map(|name| toleration.at(name).text())) {
            toleration.fail(Code::DuplicateValue, "an earlier toleration is for the same taints");
        }
    }
}
