//! How a pod resolves names. As `validateDNSPolicy`, `validatePodDNSConfig`, `validatePodHostName` and `ValidateHostAliases`.

use super::scope::unless_kept;
use super::security::is_lowercase_word;
use crate::diagnostic::Code;
use crate::format::{DNS_SUBDOMAIN, Format, IP_ADDRESS, is_dns_subdomain};
use crate::server::Gate;
use crate::server::field::Field;
use crate::server::rules::network::strict;

const MOST_HOSTNAME_BYTES: usize = 64;
const MOST_SEARCH_BYTES: usize = 2048;

const SEARCH_DOMAIN: Format = Format {
    name: "a domain to search",
    rule: "use `.`, or at most 253 lowercase letters, digits, `-`, `_` and `.`",
    accepts: |text| {
        let name = text.strip_suffix('.').unwrap_or(text);
        let is_part = |part: &str| is_lowercase_word(part.strip_prefix('_').unwrap_or(part));
        text == "." || (name.len() <= 253 && name.split('.').all(is_part))
    },
};

const STRICT_SEARCH_DOMAIN: Format =
    Format { accepts: |text| is_dns_subdomain(text.strip_suffix('.').unwrap_or(text)), ..DNS_SUBDOMAIN };

pub(super) fn policy(policy: Field, config: Field) {
    let policy = policy.filled().one_of(&["ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"]);
    if policy.text() == "None" && config.at("nameservers").is_zero() {
        config.at("nameservers").missing().help("a pod whose `dnsPolicy` is `None` needs a name server");
    }
}

pub(super) fn config(config: Field) {
    for server in config.at("nameservers").max_len(3).items() {
        strict::check(server.format(IP_ADDRESS), strict::IP);
    }
    searches(config.at("searches").max_len(32));
    for option in config.at("options").items() {
        option.at("name").required();
    }
}

pub(super) fn host_aliases(aliases: Field) {
    for alias in aliases.items() {
        strict::check(alias.at("ip").required().format(IP_ADDRESS), strict::IP);
        alias.at("hostnames").items().for_each(|name| _ = name.format(DNS_SUBDOMAIN));
    }
}

pub(super) fn hostname_override(name: Field, spec: Field) {
    name.max_len(MOST_HOSTNAME_BYTES).format(DNS_SUBDOMAIN);
    if let Some(other) = ["setHostnameAsFQDN", "hostNetwork"].into_iter().find(|it| spec.at(it).is_true()) {
        name.forbidden(&format!("together with `{other}`"));
    }
}

fn searches(searches: Field) {
    for domain in searches.items() {
        match domain.enabled(Gate::RelaxedDNSSearchValidation) {
            true => domain.format(SEARCH_DOMAIN),
            false => unless_kept(domain).format(STRICT_SEARCH_DOMAIN),
        };
    }
    let bytes = searches.items().map(|domain| domain.len() + 1).sum::<usize>().saturating_sub(1);
    if bytes > MOST_SEARCH_BYTES {
        let limit = format!("at most {MOST_SEARCH_BYTES} bytes with a space between the domains");
        searches.fail(Code::TooLong, format!("expected {limit}, found {bytes}"));
    }
}
