//! Ingresses and their classes. As `ValidateIngressSpec` and `ValidateIngressClass`.

use crate::diagnostic::Code;
use crate::format::{
    DNS_LABEL, DNS_SUBDOMAIN, DOMAIN_PATH, Format, PATH_SEGMENT, PORT_NAME, PORT_NUMBERS, is_dns_subdomain,
    parse_ip,
};
use crate::server::annotation_keys::INGRESS_CLASS;
use crate::server::field::Field;

const LONGEST_CONTROLLER: usize = 250;

const HOST: Format = Format {
    name: "a DNS name, which may start with `*.`",
    accepts: |text| text.len() <= 253 && is_dns_subdomain(text.strip_prefix("*.").unwrap_or(text)),
    ..DNS_SUBDOMAIN
};

const NO_IP: Format = Format {
    name: "a DNS name and not an IP address",
    rule: "leave `host` out to match every request",
    accepts: |text| parse_ip(text).is_none(),
};

const ABSOLUTE_PATH: Format =
    Format { name: "a path that starts with `/`", rule: "", accepts: |text| text.starts_with('/') };

const CLEAN_PATH: Format = Format {
    name: "a path in its plain form",
    rule: "it must not contain `//` or `%2F`, nor have `.` or `..` as a part",
    accepts: |text| {
        !["//", "%2f", "%2F"].iter().any(|part| text.contains(part))
            && !text.split('/').any(|part| matches!(part, "." | ".."))
    },
};

pub(super) fn check(ingress: Field) {
    let spec = ingress.at("spec");
    let default = spec.at("defaultBackend").unless_emptied();
    if default.is_set() {
        backend(default);
    } else if spec.at("rules").is_zero() {
        spec.fail(Code::Required, "`defaultBackend` or `rules` is required here");
    }
    for rule in spec.at("rules").items() {
        rule.at("host").filled().format(NO_IP).format(HOST);
        if rule.at("http").is_set() {
            rule.at("http.paths").required().items().for_each(path);
        }
    }
    tls(spec.at("tls"));

    let class = spec.at("ingressClassName").format(DNS_SUBDOMAIN);
    let annotations = ingress.at("metadata.annotations");
    let annotation = annotations.key(INGRESS_CLASS);
    let has_both = class.is_set() && annotations.value.get(INGRESS_CLASS).is_some();
    if has_both && ingress.old().is_none() && annotation.text() != class.text() {
        annotation.expected(Code::InvalidValue, "the same class as in `spec.ingressClassName`");
    }
}

fn tls(list: Field) {
    let is_faulty = |name: Field| !name.is_zero() && !is_dns_subdomain(name.text());
    let takes_any_name = list.old().is_some_and(|old| old.items().any(|tls| is_faulty(tls.at("secretName"))));
    for tls in list.items() {
        for host in tls.at("hosts").items() {
            host.format(HOST);
        }
        if !takes_any_name {
            tls.at("secretName").filled().format(DNS_SUBDOMAIN);
        }
    }
}

fn path(route: Field) {
    let path = route.at("path");
    match route.at("pathType").required().one_of(&["Exact", "Prefix", "ImplementationSpecific"]).text() {
        "Exact" | "Prefix" => path.required().format(ABSOLUTE_PATH).format(CLEAN_PATH),
        _ => path.filled().format(ABSOLUTE_PATH),
    };
    backend(route.at("backend"));
}

fn backend(backend: Field) {
    match backend.exactly_one_of(&["service", "resource"]) {
        Some("service") => service(backend.at("service")),
        Some(_) => reference(backend.at("resource")),
        None => {}
    }
}

fn service(service: Field) {
    service.at("name").required().format(super::service_name(service));
    let (name, number) = (service.at("port.name").filled(), service.at("port.number").filled());
    if name.is_set() {
        name.format(PORT_NAME);
        number.forbidden("together with `name`");
    } else if number.is_set() {
        number.within(PORT_NUMBERS);
    } else {
        service.at("port").fail(Code::Required, "`name` or `number` is required here");
    }
}

fn reference(reference: Field) {
    reference.at("apiGroup").format(DNS_SUBDOMAIN);
    reference.at("kind").required().format(PATH_SEGMENT);
    reference.at("name").required().format(PATH_SEGMENT);
}

pub(super) fn class(class: Field) {
    let controller = class.at("spec.controller").required().max_len(LONGEST_CONTROLLER).format(DOMAIN_PATH);
    if controller.is_set() {
        controller.immutable();
    }
    let parameters = class.at("spec.parameters").unless_emptied();
    if parameters.is_set() {
        reference(parameters);
        match parameters.at("scope").one_of(&["Cluster", "Namespace"]).text() {
            "Namespace" => drop(parameters.at("namespace").required().format(DNS_LABEL)),
            _ => parameters.at("namespace").forbidden("unless `scope` is `Namespace`"),
        }
    }
}
