//! The Windows options of security contexts.
//! As `validateWindowsSecurityContextOptions` and `validateWindowsHostProcessPod`.

use super::scope::Scope;
use crate::diagnostic::Code;
use crate::format::{DNS_SUBDOMAIN, Format, is_dns_label};
use crate::server::field::Field;

const LONGEST_CREDENTIAL_SPEC: usize = 64 << 10;

const ACCOUNT: Format = Format {
    name: "a Windows account",
    rule: r#"write `user` or `domain\user`, where the user has at most 104 characters and none of `"/:;|=,+*?<>@[]`"#,
    accepts: |text| {
        let (domain, user) =
            text.split_once('\\').map_or((None, text), |(domain, user)| (Some(domain), user));
        !text.contains(|c: char| c.is_ascii_control()) && domain.is_none_or(is_domain) && is_user(user)
    },
};

pub(super) fn options(options: Field) {
    options.at("gmsaCredentialSpecName").format(DNS_SUBDOMAIN);
    options.at("runAsUserName").format(ACCOUNT);
    let credentials = options.at("gmsaCredentialSpec");
    if credentials.is_set() {
        credentials.required().max_len(LONGEST_CREDENTIAL_SPEC);
    }
}

/// Either all containers are host processes, on the host's network, or none is.
pub(super) fn host_processes<'a>(scope: &Scope<'a>) {
    let switch = |owner: Field<'a>| owner.at("securityContext.windowsOptions.hostProcess");
    let of_pod = switch(scope.spec);
    if !of_pod.is_true() && !scope.containers().any(|container| switch(container).is_true()) {
        return;
    }
    for own in scope.containers().map(switch) {
        if of_pod.is_set() && own.is_set() && own.value != of_pod.value {
            own.expected(Code::InvalidValue, "the same as in the pod's `securityContext`");
        } else if !of_pod.is_set() && !own.is_true() {
            own.fail(Code::InvalidValue, "this must be true, since another container is a host process");
        }
    }
    if !scope.spec.at("hostNetwork").is_true() {
        scope.spec.at("hostNetwork").fail(Code::InvalidValue, "this must be true for host processes");
    }
}

fn is_domain(domain: &str) -> bool {
    let is_netbios = (1..=15).contains(&domain.chars().count())
        && !domain.starts_with('.')
        && !domain.contains(['/', ':', '*', '?', '"', '<', '>', '|']);
    is_netbios || (domain.len() < 256 && domain.to_ascii_lowercase().split('.').all(is_dns_label))
}

fn is_user(user: &str) -> bool {
    user.len() <= 104
        && user.contains(|c| c != '.' && c != ' ')
        && !user.contains(|c| r#""/\:;|=,+*?<>@[]"#.contains(c))
}
