//! Validating and mutating webhooks. As `validateValidatingWebhook` and `validateMutatingWebhook`.

use std::collections::HashSet;

use super::{client, matching};
use crate::format::{Format, LABEL_VALUE, is_dns_subdomain};
use crate::server::field::Field;
use crate::server::selector;

const WEBHOOK_NAME: Format = Format {
    name: "a DNS name of at least three parts",
    rule: "write it like `check.example.com`, in lowercase",
    accepts: |text| is_dns_subdomain(text) && text.split('.').count() >= 3,
};

/// Faults that older APIs let in. If a stored webhook has one, an update may have it in any webhook.
#[derive(Clone, Copy, Default)]
struct Tolerated {
    same_names: bool,
    side_effects: bool,
    unknown_versions: bool,
    label_values: bool,
}

impl Tolerated {
    fn of(old: Field) -> Self {
        let mut names = HashSet::new();
        Self {
            same_names: !old.items().all(|hook| names.insert(hook.at("name").text())),
            side_effects: old.items().any(|hook| matches!(hook.at("sideEffects").text(), "Some" | "Unknown")),
            unknown_versions: old
                .items()
                .any(|hook| client::has_only_unknown_versions(hook.at("admissionReviewVersions"))),
            label_values: old.items().flat_map(selectors).any(has_invalid_value),
        }
    }
}

pub(super) fn check(configuration: Field) {
    let hooks = configuration.at("webhooks");
    let tolerated = hooks.old().map(Tolerated::of).unwrap_or_default();
    if !tolerated.same_names {
        hooks.unique_by("name");
    }
    hooks.items().for_each(|hook| webhook(hook, tolerated));
}

fn webhook(hook: Field, tolerated: Tolerated) {
    hook.at("name").required().format(WEBHOOK_NAME);
    client::config(hook.at("clientConfig"));
    client::review_versions(hook.at("admissionReviewVersions"), tolerated.unknown_versions);
    hook.at("sideEffects").required().one_of(match tolerated.side_effects {
        true => &["None", "NoneOnDryRun", "Some", "Unknown"],
        false => &["None", "NoneOnDryRun"],
    });
    hook.at("failurePolicy").one_of(&["Fail", "Ignore"]);
    hook.at("matchPolicy").one_of(matching::MATCH_POLICIES);
    hook.at("reinvocationPolicy").one_of(&["Never", "IfNeeded"]);
    hook.at("timeoutSeconds").within(1..=30);

    hook.at("rules").items().for_each(matching::rule);
    matching::conditions(hook.at("matchConditions"), false);
    selectors(hook)
        .filter(|it| !(tolerated.label_values && has_invalid_value(*it)))
        .for_each(selector::check);
}

fn selectors(hook: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    matching::SELECTORS.into_iter().map(move |name| hook.at(name))
}

fn has_invalid_value(selector: Field) -> bool {
    let mut values = selector.at("matchExpressions").items().flat_map(|it| it.at("values").items());
    values.any(|value| !(LABEL_VALUE.accepts)(value.text()))
}
