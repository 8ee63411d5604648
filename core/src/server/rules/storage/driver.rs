//! CSI drivers: in the cluster, on a node, and attaching a volume.
//! As `ValidateCSIDriver`, `ValidateCSINode` and `ValidateVolumeAttachment`.

use std::collections::{HashMap, HashSet};

use super::volume;
use crate::diagnostic::Code;
use crate::format::{DNS_SUBDOMAIN, Format, QUALIFIED_NAME};
use crate::server::Gate;
use crate::server::checks::unique;
use crate::server::field::Field;
use crate::server::rules::pod::drivers::CSI_DRIVER;

const TOKEN_SECONDS: std::ops::RangeInclusive<i64> = 600..=1 << 32;
const LONGEST_NODE_ID: usize = 256;

pub(in crate::server::rules) const DRIVER_NAME: Format = Format {
    name: "a driver's name",
    rule: "use at most 63 letters, digits, `-` and `.`, with a letter or digit at each end and beside each `.`",
    accepts: |text| text.len() <= 63 && (CSI_DRIVER.accepts)(text),
};

pub(super) fn driver(driver: Field) {
    let spec = driver.at("spec");
    spec.at("fsGroupPolicy").one_of(&["File", "None", "ReadWriteOnceWithFSType"]);
    for mode in spec.at("volumeLifecycleModes").items() {
        mode.one_of(&["Persistent", "Ephemeral"]);
    }
    let mut audiences = HashSet::new();
    for request in spec.at("tokenRequests").items() {
        if !audiences.insert(request.at("audience").text()) {
            request.at("audience").fail(Code::DuplicateValue, "an earlier request has the same audience");
        }
        request.at("expirationSeconds").within(TOKEN_SECONDS);
    }
    if spec.enabled(Gate::CSIServiceAccountTokenSecrets) && spec.at("tokenRequests").is_zero() {
        spec.at("serviceAccountTokenInSecrets").forbidden("without `tokenRequests`");
    }
    if spec.enabled(Gate::MutableCSINodeAllocatableCount) {
        spec.at("nodeAllocatableUpdatePeriodSeconds").at_least(10);
    }
    spec.at("attachRequired").immutable();
    spec.at("volumeLifecycleModes").immutable();
}

pub(super) fn node(node: Field) {
    let drivers = node.at("spec.drivers");
    drivers.unique_by("name");
    for driver in drivers.items() {
        driver.at("name").required().format(DRIVER_NAME);
        driver.at("nodeID").required().max_len(LONGEST_NODE_ID);
        driver.at("allocatable.count").at_least(0);
        unique(driver.at("topologyKeys").items().map(|key| key.required().format(QUALIFIED_NAME)));
    }
    if let Some(old) = drivers.old() {
        node_update(drivers, old);
    }
}

/// Drivers may come, go and change places, but each stays as it is.
fn node_update<'a>(drivers: Field<'a>, old: Field<'a>) {
    let old: HashMap<_, _> = old.items().map(|driver| (driver.at("name").text(), driver)).collect();
    for driver in drivers.items() {
        let Some(old) = old.get(driver.at("name").text()) else { continue };
        for name in ["nodeID", "topologyKeys", "allocatable.count"] {
            let (new, old) = (driver.at(name), old.at(name));
            let is_kept = (!new.is_set() && new.old_is_live())
                || (name == "allocatable.count" && new.enabled(Gate::MutableCSINodeAllocatableCount))
                || (name == "topologyKeys" && new.len() + old.len() == 0);
            if new.value != old.value && !is_kept {
                new.fail(Code::Immutable, "this field cannot be changed").help("remove the driver first");
            }
        }
    }
}

pub(super) fn attachment(attachment: Field) {
    let spec = attachment.at("spec");
    spec.at("attacher").required().format(DRIVER_NAME);
    spec.at("nodeName").required().format(DNS_SUBDOMAIN);
    let source = spec.at("source");
    match source.exactly_one_of(&["persistentVolumeName", "inlineVolumeSpec"]) {
        Some("inlineVolumeSpec") => volume::inline_spec(source.at("inlineVolumeSpec")),
        _ => drop(source.at("persistentVolumeName").format(DNS_SUBDOMAIN)),
    }
    // Here `volumeMode` gets no default, so even `Filesystem` is a change.
    let mode = source.at("inlineVolumeSpec.volumeMode");
    if spec.changed() || mode.old().is_some_and(|old| mode.is_set() && !old.is_set()) {
        spec.refuse_change();
    }
}
