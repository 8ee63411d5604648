//! Probes and lifecycle hooks. As `validateProbe` and `validateLifecycle`.

use super::scope::{Scope, given};
use crate::diagnostic::Code;
use crate::format::{Format, PORT_NAME, PORT_NUMBERS};
use crate::server::Gate;
use crate::server::field::Field;

const HEADER_NAME: Format = Format {
    name: "the name of an HTTP header",
    rule: "use letters, digits and `-`",
    accepts: |text| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-'),
};

/// A liveness or startup probe, whose failure stops the container.
pub(super) fn fatal(probe: Field) {
    any_probe(probe);
    probe.at("successThreshold").filled().within(1..=1);
    probe.at("terminationGracePeriodSeconds").at_least(1);
}

pub(super) fn readiness(probe: Field) {
    any_probe(probe);
    probe.at("successThreshold").at_least(0);
    probe.at("terminationGracePeriodSeconds").forbidden("on a readiness probe");
}

pub(super) fn lifecycle(lifecycle: Field, scope: &Scope) {
    for (_, hook) in given(lifecycle).filter(|(name, _)| matches!(*name, "postStart" | "preStop")) {
        match hook.exactly_one_of(&["exec", "httpGet", "tcpSocket", "sleep"]) {
            Some("sleep") => sleep(hook.at("sleep.seconds"), scope),
            Some(name) => action(name, hook.at(name)),
            None => {}
        }
    }
}

/// `stopSignal` is switched off, and the server drops a lifecycle that has nothing else.
pub(super) fn is_dropped(lifecycle: Field) -> bool {
    lifecycle.at("stopSignal").is_set() && given(lifecycle).count() == 1
}

fn any_probe(probe: Field) {
    if let Some(name) = probe.exactly_one_of(&["exec", "httpGet", "tcpSocket", "grpc"]) {
        action(name, probe.at(name));
    }
    for name in ["initialDelaySeconds", "timeoutSeconds", "periodSeconds", "failureThreshold"] {
        probe.at(name).at_least(0);
    }
}

fn action(name: &str, action: Field) {
    if name == "exec" {
        action.at("command").required();
        return;
    }
    action.at("port").required().within(PORT_NUMBERS).format(PORT_NAME);
    if name == "httpGet" {
        action.at("scheme").filled().one_of(&["HTTP", "HTTPS"]);
        for header in action.at("httpHeaders").items() {
            header.at("name").required().format(HEADER_NAME);
        }
    }
}

fn sleep(seconds: Field, scope: &Scope) {
    let grace = match scope.spec.at("terminationGracePeriodSeconds").or_default().integer() {
        Some(..0) if scope.is_pod => 1,
        grace => grace.unwrap_or_default(),
    };
    let seconds = if seconds.enabled(Gate::PodLifecycleSleepActionAllowZero) {
        seconds.at_least(0)
    } else {
        seconds.required().at_least(1)
    };
    if seconds.integer().unwrap_or(0) > grace {
        seconds.expected(Code::OutOfRange, "no more than the pod's `terminationGracePeriodSeconds`");
    }
}
