//! Security contexts. As `validatePodSpecSecurityContext`, `ValidateSecurityContext` and `validateHostUsers`.

use std::ops::RangeInclusive;

use super::scope::{Scope, given, unless_kept};
use super::{profiles, windows};
use crate::diagnostic::Code;
use crate::format::Format;
use crate::server::Gate;
use crate::server::field::Field;

const IDS: RangeInclusive<i64> = 0..=i32::MAX as i64;

const SYSCTL: Format = Format {
    name: "the name of a sysctl",
    rule: "use at most 253 lowercase letters, digits, `-` and `_`, in parts with `.` or `/` between them",
    accepts: |name| name.len() <= 253 && name.split(['.', '/']).all(is_lowercase_word),
};

/// The sysctls of the IPC namespace, besides those in `fs.mqueue`.
const IPC_SYSCTLS: &[&str] = &[
    "kernel.msg",
    "kernel.msgmax",
    "kernel.msgmnb",
    "kernel.msgmni",
    "kernel.sem",
    "kernel.shm",
    "kernel.shm_rmid_forced",
    "kernel.shmall",
    "kernel.shmmax",
    "kernel.shmmni",
];

pub(super) fn of_pod(context: Field, scope: &Scope) {
    for (name, field) in given(context) {
        match name {
            "fsGroup" => _ = field.within(IDS),
            "fsGroupChangePolicy" => _ = field.one_of(&["Always", "OnRootMismatch"]),
            "seLinuxChangePolicy" if field.enabled(Gate::SELinuxMount) => {
                _ = field.one_of(&["MountOption", "Recursive"])
            }
            "seLinuxChangePolicy" if field.enabled(Gate::SELinuxChangePolicy) => {
                _ = unless_kept(field).one_of(&["Recursive"])
            }
            "supplementalGroups" => field.items().for_each(|group| _ = group.within(IDS)),
            "supplementalGroupsPolicy" if field.enabled(Gate::SupplementalGroupsPolicy) => {
                _ = field.one_of(&["Merge", "Strict"])
            }
            "sysctls" => sysctls(field, scope),
            _ => of_either(name, field),
        }
    }
}

pub(super) fn of_container(context: Field, scope: &Scope) {
    for (name, field) in given(context) {
        match name {
            "allowPrivilegeEscalation" if field.is_false() => no_escalation(field, context),
            "procMount" if field.enabled(Gate::ProcMountType) => proc_mount(field, scope),
            _ => of_either(name, field),
        }
    }
}

/// A pod with a user namespace of its own.
pub(super) fn own_users(scope: &Scope) {
    let when = "when `hostUsers` is false";
    for name in ["hostNetwork", "hostPID", "hostIPC"] {
        scope.spec.at(name).filled().forbidden(when);
    }
    if scope.spec.enabled(Gate::UserNamespacesRefuseVolumeDevices) {
        scope.containers().for_each(|it| unless_kept(it.at("volumeDevices")).filled().forbidden(when));
    }
}

fn of_either(name: &str, field: Field) {
    match name {
        "appArmorProfile" => profiles::app_armor(field),
        "runAsGroup" | "runAsUser" => _ = field.within(IDS),
        "seccompProfile" => profiles::seccomp(field),
        "windowsOptions" => windows::options(field),
        _ => {}
    }
}

fn no_escalation(field: Field, context: Field) {
    if context.at("privileged").is_true() {
        field.fail(Code::Forbidden, "this cannot be false for a privileged container");
    } else if context.at("capabilities.add").items().any(|added| added.text() == "CAP_SYS_ADMIN") {
        field.fail(Code::Forbidden, "this cannot be false for a container that adds `CAP_SYS_ADMIN`");
    }
}

fn proc_mount(mode: Field, scope: &Scope) {
    if mode.one_of(&["Default", "Unmasked"]).text() == "Unmasked" && !scope.has_own_users() {
        mode.fail(Code::Forbidden, "`Unmasked` needs `hostUsers` to be false");
    }
}

fn sysctls(sysctls: Field, scope: &Scope) {
    sysctls.unique_by("name");
    for sysctl in sysctls.items() {
        let name = sysctl.at("name").required().format(SYSCTL);
        let Some(switch) = namespace_of(name.text()) else { continue };
        let is_shared = scope.spec.at(switch);
        if is_shared.is_true() && (unless_kept(name).is_set() || unless_kept(is_shared).is_set()) {
            name.fail(Code::Forbidden, format!("this sysctl cannot be set when `{switch}` is true"));
        }
    }
}

/// The field that shares a sysctl's namespace with the host.
fn namespace_of(sysctl: &str) -> Option<&'static str> {
    let separator = sysctl.chars().find(|c| matches!(c, '.' | '/'))?;
    match sysctl.split(separator).collect::<Vec<_>>().as_slice() {
        ["net", _, ..] => Some("hostNetwork"),
        ["fs", "mqueue", _, ..] => Some("hostIPC"),
        parts => IPC_SYSCTLS.contains(&parts.join(".").as_str()).then_some("hostIPC"),
    }
}

/// Lowercase letters and digits, with `-` and `_` between them.
pub(super) fn is_lowercase_word(word: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    word.starts_with(is_plain)
        && word.ends_with(is_plain)
        && word.chars().all(|c| is_plain(c) || "-_".contains(c))
}
