//! Seccomp and AppArmor profiles, as fields and as the annotations that came before them.
//! As `validateSeccompProfileField`, `ValidateAppArmorProfileField` and `validateSeccompAnnotationsAndFields`.

use super::container::TRIMMED;
use super::paths::{DESCENDING, is_descending};
use super::scope::Scope;
use crate::diagnostic::Code;
use crate::format::Format;
use crate::object::Read;
use crate::server::annotation_keys::{CONTAINER_APP_ARMOR, CONTAINER_SECCOMP, POD_SECCOMP};
use crate::server::field::Field;

const LONGEST_APP_ARMOR_NAME: usize = 4095;

pub(super) const SECCOMP_ANNOTATION: Format = Format {
    name: "a seccomp profile",
    rule: "use `runtime/default`, `unconfined`, or `localhost/` and a relative path",
    accepts: |text| match text.strip_prefix("localhost/") {
        Some(path) => is_descending(path),
        None => matches!(text, "runtime/default" | "docker/default" | "unconfined"),
    },
};

pub(super) const APP_ARMOR_ANNOTATION: Format = Format {
    name: "an AppArmor profile",
    rule: "use `runtime/default`, `unconfined`, or `localhost/` and a name",
    accepts: |text| matches!(text, "" | "runtime/default" | "unconfined") || text.starts_with("localhost/"),
};

pub(super) fn seccomp(profile: Field) {
    if let Some(path) = local_name(profile) {
        if path.is_set() {
            path.format(DESCENDING)
        } else {
            path.required()
        };
    }
}

pub(super) fn app_armor(profile: Field) {
    if let Some(name) = local_name(profile) {
        name.required().format(TRIMMED).max_len(LONGEST_APP_ARMOR_NAME);
    }
}

/// Gives `localhostProfile` if the profile's type calls for it.
fn local_name(profile: Field) -> Option<Field> {
    let name = profile.at("localhostProfile");
    match profile.at("type").required().one_of(&["Localhost", "RuntimeDefault", "Unconfined"]).text() {
        "Localhost" => return Some(name),
        "" => {}
        _ => name.forbidden("unless `type` is `Localhost`"),
    }
    None
}

/// Where a profile is given both ways, the two must say the same.
pub(super) fn agree_with(annotations: Field, scope: &Scope) {
    let annotation = |key: &str| annotations.value.get(key).map(|text| text.text());
    let of_pod = scope.spec.at("securityContext");
    agree(of_pod.at("seccompProfile"), annotation(POD_SECCOMP));
    for container in scope.containers() {
        let (name, context) = (container.at("name").text(), container.at("securityContext"));
        agree(context.at("seccompProfile"), annotation(&format!("{CONTAINER_SECCOMP}{name}")));

        let app_armor = annotation(&format!("{CONTAINER_APP_ARMOR}{name}")).filter(|_| !scope.is_windows());
        let own = context.at("appArmorProfile");
        if own.is_set() {
            agree(own, app_armor);
        } else if let Some(text) = app_armor.filter(|text| !(scope.is_pod && becomes_field(text))) {
            let inherited = of_pod.at("appArmorProfile");
            if let Some(name) = disagreement(inherited, text) {
                own.at(name).fail(
                    Code::InvalidValue,
                    "the pod's AppArmor profile differs from this container's annotation",
                );
            }
        }
    }
}

/// Whether the server copies an AppArmor annotation of a Pod to its container.
fn becomes_field(annotation: &str) -> bool {
    match annotation.strip_prefix("localhost/") {
        Some(name) => (1..=LONGEST_APP_ARMOR_NAME).contains(&name.len()) && name.trim() == name,
        None => !annotation.is_empty(),
    }
}

fn agree(profile: Field, annotation: Option<&str>) {
    if let Some(name) = annotation.and_then(|text| disagreement(profile, text)) {
        profile.at(name).expected(Code::InvalidValue, "the profile that the annotation names");
    }
}

/// The field of a profile that says something else than the annotation.
pub(super) fn disagreement(profile: Field, annotation: &str) -> Option<&'static str> {
    let has_type = match (profile.at("type").text(), annotation.strip_prefix("localhost/")) {
        ("Localhost", Some(name)) => {
            return (profile.at("localhostProfile").text() != name).then_some("localhostProfile");
        }
        ("Localhost", None) => false,
        ("RuntimeDefault", _) => matches!(annotation, "runtime/default" | "docker/default"),
        ("Unconfined", _) => annotation == "unconfined",
        _ => true,
    };
    (!has_type).then_some("type")
}
