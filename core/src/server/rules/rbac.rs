//! Roles and their bindings.
//! As `ValidateRole`, `ValidateClusterRole`, `ValidateRoleBinding` and `ValidateClusterRoleBinding`.

use super::Rules;
use crate::diagnostic::Code;
use crate::format::{DNS_SUBDOMAIN, PATH_SEGMENT};
use crate::server::field::Field;
use crate::server::selector;

const GROUP: &str = "rbac.authorization.k8s.io";

pub(super) const KINDS: &[Rules] = &[
    Rules { group: GROUP, kind: "Role", name: PATH_SEGMENT, check: role },
    Rules { group: GROUP, kind: "ClusterRole", name: PATH_SEGMENT, check: cluster_role },
    Rules { group: GROUP, kind: "RoleBinding", name: PATH_SEGMENT, check: role_binding },
    Rules { group: GROUP, kind: "ClusterRoleBinding", name: PATH_SEGMENT, check: cluster_role_binding },
];

fn role(role: Field) {
    for rule in role.at("rules").items() {
        policy_rule(rule);
        rule.at("nonResourceURLs").filled().forbidden("in a Role; it needs a ClusterRole");
    }
}

fn cluster_role(role: Field) {
    role.at("rules").items().for_each(policy_rule);
    if role.at("aggregationRule").is_set() {
        role.at("aggregationRule.clusterRoleSelectors").required().items().for_each(selector::check);
    }
}

fn policy_rule(rule: Field) {
    rule.at("verbs").required();
    let urls = rule.at("nonResourceURLs");
    if urls.is_zero() {
        if rule.at("apiGroups").is_zero() {
            rule.at("apiGroups").missing().help(r#"write `[""]` for the core group"#);
        }
        rule.at("resources").required();
    } else if ["apiGroups", "resources", "resourceNames"].iter().any(|field| !rule.at(field).is_zero()) {
        urls.fail_key(Code::Forbidden, "one rule cannot be for both resources and URLs");
    }
}

fn role_binding(binding: Field) {
    any_binding(binding, &["Role", "ClusterRole"]);
}

fn cluster_role_binding(binding: Field) {
    any_binding(binding, &["ClusterRole"]);
    for subject in
        binding.at("subjects").items().filter(|subject| subject.at("kind").text() == "ServiceAccount")
    {
        subject.at("namespace").required();
    }
}

fn any_binding(binding: Field, role_kinds: &[&str]) {
    let role = binding.at("roleRef");
    role.at("apiGroup").filled().one_of(&[GROUP]);
    role.at("kind").required().one_of(role_kinds);
    role.at("name").required().format(PATH_SEGMENT);
    role.immutable();

    for subject in binding.at("subjects").items() {
        let name = subject.at("name").required();
        match subject.at("kind").required().one_of(&["ServiceAccount", "User", "Group"]).text() {
            "ServiceAccount" => {
                name.format(DNS_SUBDOMAIN);
                subject.at("apiGroup").filled().forbidden("for a ServiceAccount");
            }
            "User" | "Group" => _ = subject.at("apiGroup").filled().one_of(&[GROUP]),
            _ => {}
        }
    }
}
