//! A container's own restart policy and its rules.
//! As `validateContainerRestartPolicy` and `validateInitContainerRestartPolicy`.

use super::container::Role;
use crate::server::Gate;
use crate::server::field::Field;

const MOST_RULES: usize = 20;
const MOST_EXIT_CODES: usize = 255;

pub(super) fn check(container: Field, role: Role) {
    if ["restartPolicy", "restartPolicyRules"].iter().all(|name| container.value[name].is_null()) {
        return;
    }
    let (policy, rules) = (container.at("restartPolicy"), container.at("restartPolicyRules").filled());
    policy.one_of(&["Always", "OnFailure", "Never"]);
    let can_restart_all = container.enabled(Gate::RestartAllContainersOnContainerExits);
    if role == Role::Sidecar && !can_restart_all {
        return rules.forbidden("on an init container whose `restartPolicy` is `Always`");
    }
    // Servers differ on the rules of an init container that has no policy, and 1.34 lets them pass.
    if role == Role::Init && !policy.is_set() {
        return;
    }
    if rules.is_set() && !policy.is_set() {
        policy.missing().help("a container with `restartPolicyRules` needs a policy of its own");
    }
    let actions: &[&str] = if can_restart_all { &["Restart", "RestartAllContainers"] } else { &["Restart"] };
    for rule in rules.max_len(MOST_RULES).items() {
        rule.at("action").required().one_of(actions);
        let codes = rule.at("exitCodes").required();
        if codes.is_set() {
            codes.at("operator").required().one_of(&["In", "NotIn"]);
            codes.at("values").max_len(MOST_EXIT_CODES);
        }
    }
}
