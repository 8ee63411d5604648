//! How containers use volumes: as mounts, and as block devices.
//! As `ValidateVolumeMounts` and `ValidateVolumeDevices`.

use std::collections::HashSet;

use super::paths::{DESCENDING, NO_BACKSTEP};
use super::scope::{Backing, Scope, given};
use crate::diagnostic::{Code, suggest};
use crate::server::Gate;
use crate::server::checks::unique;
use crate::server::field::Field;

/// With more volumes than this, looking for a similar name for each faulty mount would take too long.
const MOST_CANDIDATES: usize = 64;

pub(super) fn check(mounts: Field, container: Field, scope: &Scope) {
    for mount in scope.kept(mounts) {
        volume(mount.at("name"), scope);
        mount.at("mountPath").required();
        for (name, field) in given(mount) {
            match name {
                "mountPropagation" => propagation(field, container),
                "recursiveReadOnly" if field.enabled(Gate::RecursiveReadOnlyMounts) => {
                    recursive_read_only(field, mount)
                }
                "subPathExpr" if !mount.at("subPath").is_zero() => {
                    field.filled().forbidden("together with `subPath`");
                }
                "subPath" | "subPathExpr" => _ = field.format(DESCENDING),
                _ => {}
            }
        }
    }
    if mounts.len() > 1 {
        unique(scope.kept(mounts).map(|mount| mount.at("mountPath")));
    }
}

pub(super) fn devices(devices: Field, mounts: Field, scope: &Scope) {
    for device in devices.items() {
        if volume(device.at("name"), scope) == Some(false) {
            let what = "the name of a `persistentVolumeClaim` or `ephemeral` volume";
            device.at("name").expected(Code::InvalidValue, what);
        }
        device.at("devicePath").required().format(NO_BACKSTEP);
    }
    for (of_device, of_mount) in [("name", "name"), ("devicePath", "mountPath")] {
        devices.unique_by(of_device);
        let mounted: HashSet<_> = scope.kept(mounts).map(|mount| mount.at(of_mount).text()).collect();
        for field in devices.items().map(|device| device.at(of_device)) {
            if !field.is_zero() && mounted.contains(field.text()) {
                field.fail(Code::DuplicateValue, format!("{} is in `volumeMounts` too", field.named()));
            }
        }
    }
}

/// Whether a claim backs the volume, or `None` if there is no such volume.
fn volume(name: Field, scope: &Scope) -> Option<bool> {
    let text = name.required().given_text()?;
    let found = scope.volumes.get(text).map(|backing| *backing == Backing::Claim);
    if found.is_none() {
        let finding = name.expected(Code::UnresolvedName, "the name of one of the pod's `volumes`");
        if let Some(meant) = similar_volume(name, scope) {
            finding.help(suggest::did_you_mean(meant));
        }
    }
    found
}

fn similar_volume<'a>(name: Field, scope: &Scope<'a>) -> Option<&'a str> {
    let names = scope.spec.at("volumes").items().take(MOST_CANDIDATES).map(|volume| volume.at("name"));
    let meant = suggest::nearest(name.text(), names.clone().map(Field::text))?;
    let meant = names.into_iter().find(|name| name.text() == meant)?;
    name.shown().and(meant.shown()).map(|_| meant.text())
}

fn propagation(propagation: Field, container: Field) {
    let mode = propagation.one_of(&["None", "HostToContainer", "Bidirectional"]).text();
    if mode == "Bidirectional" && !container.at("securityContext.privileged").is_true() {
        propagation.fail(Code::Forbidden, "`Bidirectional` is only for privileged containers");
    }
}

fn recursive_read_only(mode: Field, mount: Field) {
    if matches!(mode.one_of(&["Disabled", "IfPossible", "Enabled"]).text(), "" | "Disabled") {
        return;
    }
    if !mount.at("readOnly").is_true() {
        mode.forbidden("unless `readOnly` is true");
    } else if !matches!(mount.at("mountPropagation").text(), "" | "None") {
        mode.forbidden("unless `mountPropagation` is `None`");
    }
}
