//! The names of the resources that quotas, limit ranges and nodes count.
//! As `validateResourceName`, `ValidateResourceQuotaResourceName` and `ValidateResourceQuantityValue`.

use crate::diagnostic::Code;
use crate::format::{Format, is_qualified_name};
use crate::object::Quantity;
use crate::server::field::Field;
use crate::server::rules::pod::resources::{is_extended, is_huge_pages, is_native, is_whole, rounded};

const COMPUTE: [&str; 3] = ["cpu", "memory", "ephemeral-storage"];
const OBJECT_COUNTS: [&str; 9] = [
    "configmaps",
    "persistentvolumeclaims",
    "pods",
    "replicationcontrollers",
    "resourcequotas",
    "secrets",
    "services",
    "services.loadbalancers",
    "services.nodeports",
];

pub(super) const QUOTA_RESOURCE: Format = Format {
    name: "a resource that a quota can limit",
    rule: "use a name such as `requests.cpu`, `limits.memory`, `requests.storage`, `pods` or `count/jobs.batch`",
    accepts: |name| is_qualified_name(name) && (name.contains('/') || is_of_quota(name)),
};

pub(super) const RESOURCE: Format = Format {
    name: "a resource",
    rule: "use a standard name such as `storage`, or one with a domain",
    accepts: |name| name == "storage" || (QUOTA_RESOURCE.accepts)(name),
};

/// Whether this is one of the quota names that need no domain.
pub(super) fn is_of_quota(name: &str) -> bool {
    let requested = name.strip_prefix("requests.").unwrap_or(name);
    OBJECT_COUNTS.contains(&name)
        || COMPUTE.contains(&name.strip_prefix("limits.").unwrap_or(requested))
        || is_huge_pages(requested)
        || name == "requests.storage"
}

pub(super) fn can_overcommit(name: &str) -> bool {
    is_native(name) && !is_huge_pages(name)
}

pub(super) fn amount(name: &str, field: Field) {
    let Some(amount) = field.quantity().map(rounded) else { return };
    let is_count = OBJECT_COUNTS.contains(&name) || (!is_native(name) && is_extended(name));
    if amount < Quantity::default() {
        field.expected(Code::OutOfRange, "at least 0");
    } else if is_count && !is_whole(&amount) {
        field.expected(Code::InvalidValue, "a whole number");
    }
}
