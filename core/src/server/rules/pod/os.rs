//! The fields that belong to one operating system. As `validateOS`, `validateLinux` and `validateWindows`.

use super::scope::{Scope, given};
use crate::server::Gate;
use crate::server::field::Field;

pub(super) fn check(os: Field, scope: &Scope) {
    let contexts = [scope.spec].into_iter().chain(scope.containers()).map(|it| it.at("securityContext"));
    match os.at("name").required().one_of(&["linux", "windows"]).text() {
        "linux" => contexts.for_each(|context| context.at("windowsOptions").forbidden("on a Linux pod")),
        "windows" => {
            for (name, field) in [scope.spec].into_iter().chain(contexts).flat_map(given) {
                if is_for_linux(name, field) {
                    field.forbidden("on a Windows pod");
                }
            }
        }
        _ => {}
    }
}

/// Of a PodSpec or a security context.
fn is_for_linux(name: &str, field: Field) -> bool {
    match name {
        "hostIPC" | "hostPID" | "sysctls" => !field.is_zero(),
        "hostUsers" => field.enabled(Gate::UserNamespacesSupport),
        "seLinuxChangePolicy" => field.enabled(Gate::SELinuxChangePolicy),
        "supplementalGroupsPolicy" => field.enabled(Gate::SupplementalGroupsPolicy),
        "allowPrivilegeEscalation"
        | "appArmorProfile"
        | "capabilities"
        | "fsGroup"
        | "fsGroupChangePolicy" => true,
        "privileged" | "procMount" | "readOnlyRootFilesystem" | "runAsGroup" | "runAsUser" => true,
        "seccompProfile" | "seLinuxOptions" | "shareProcessNamespace" | "supplementalGroups" => true,
        _ => false,
    }
}
