//! Regular, init and sidecar containers.
//! As `validateContainers`, `validateInitContainers` and `validateContainerCommon`.

use super::scope::{Scope, given, is_sidecar, unless_kept};
use super::{env, mounts, ports, probes, resources, restart, security, windows};
use crate::diagnostic::Code;
use crate::format::{DNS_LABEL, Format};
use crate::server::Gate;
use crate::server::checks::unique;
use crate::server::field::Field;

pub(super) const TRIMMED: Format =
    Format { name: "a name with no space at either end", rule: "", accepts: |text| text.trim() == text };

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Regular,
    Init,
    Sidecar,
}

pub(super) fn all(scope: &Scope) {
    let (regular, init) = (scope.spec.at("containers").required(), scope.spec.at("initContainers"));
    regular.items().for_each(|container| check(container, Role::Regular, scope));
    ports::on_host(regular.items(), scope);
    for container in init.items() {
        check(container, if is_sidecar(container) { Role::Sidecar } else { Role::Init }, scope);
        ports::on_host([container].into_iter(), scope);
    }
    if regular.len() + init.len() > 1 {
        unique(scope.containers().map(|container| container.at("name")));
    }
    if scope.spec.at("hostNetwork").is_true() {
        regular.items().for_each(ports::of_host_network);
    }
    windows::host_processes(scope);
}

fn check(container: Field, role: Role, scope: &Scope) {
    container.at("name").required().format(DNS_LABEL);
    let image = container.at("image").required();
    if scope.is_pod {
        image.format(TRIMMED);
    }
    if container.enabled(Gate::ContainerRestartRules) {
        restart::check(container, role);
    }
    for (name, field) in given(container) {
        match name {
            "env" => env::variables(field, scope),
            "envFrom" => env::sources(field),
            "imagePullPolicy" => _ = field.filled().one_of(&["Always", "IfNotPresent", "Never"]),
            "lifecycle" if probes::is_dropped(field) => {}
            "lifecycle" | "livenessProbe" | "readinessProbe" | "startupProbe" if role == Role::Init => {
                field.forbidden("on an init container, unless its `restartPolicy` is `Always`");
            }
            "lifecycle" => probes::lifecycle(field, scope),
            "livenessProbe" | "startupProbe" => probes::fatal(field),
            "readinessProbe" => probes::readiness(field),
            "ports" => ports::check(field),
            "resizePolicy" if field.enabled(Gate::InPlacePodVerticalScaling) => {
                resize_policies(field, role, scope)
            }
            "resources" => resources::of_container(field, scope),
            "restartPolicy" if field.enabled(Gate::ContainerRestartPolicyDropped) => {}
            "restartPolicy" if role == Role::Regular => field.forbidden("except on an init container"),
            "restartPolicy" => _ = field.one_of(&["Always"]),
            "securityContext" => security::of_container(field, scope),
            "terminationMessagePolicy" => _ = field.filled().one_of(&["File", "FallbackToLogsOnError"]),
            "volumeDevices" => mounts::devices(field, container.at("volumeMounts"), scope),
            "volumeMounts" => mounts::check(field, container, scope),
            _ => {}
        }
    }
}

fn resize_policies(policies: Field, role: Role, scope: &Scope) {
    policies.unique_by("resourceName");
    for policy in policies.items() {
        policy.at("resourceName").required().one_of(&["cpu", "memory"]);
        let restart = policy.at("restartPolicy").required().one_of(&["NotRequired", "RestartContainer"]);
        if restart.text() == "RestartContainer" && scope.spec.at("restartPolicy").text() == "Never" {
            restart.expected(Code::Forbidden, "`NotRequired` when the pod's `restartPolicy` is `Never`");
        } else if role == Role::Init
            && policy.enabled(Gate::InitContainerResizeRestartRefused)
            && unless_kept(restart).text() == "RestartContainer"
        {
            restart.expected(Code::Forbidden, "`NotRequired` on an init container that is no sidecar");
        }
    }
}
