//! StatefulSets. As `ValidateStatefulSetSpec` and `ValidateStatefulSetUpdate`.

use super::{budget, replicas};
use crate::diagnostic::Code;
use crate::format::DNS_LABEL;
use crate::server::Gate;
use crate::server::field::Field;
use crate::server::rules::{pod, storage};

pub(super) fn check(set: Field) {
    let spec = set.at("spec");
    replicas::long_running(spec);
    replicas::own_selector(spec);
    spec.at("replicas").at_least(0);
    spec.at("ordinals.start").at_least(0);
    spec.at("podManagementPolicy").filled().one_of(&["OrderedReady", "Parallel"]);
    for event in ["whenDeleted", "whenScaled"] {
        spec.at("persistentVolumeClaimRetentionPolicy").at(event).filled().one_of(&["Delete", "Retain"]);
    }
    update_strategy(spec.at("updateStrategy"));
    if spec.enabled(Gate::StatefulSetServiceNameChecked) {
        spec.at("serviceName").filled().format(DNS_LABEL);
    }
    templates(spec);
    update(spec);
}

/// Earlier servers leave the faults of these to be found when a Pod or a claim is made.
fn templates(spec: Field) {
    let template = spec.at("template");
    if !spec.enabled(Gate::StatefulSetTemplatesChecked) {
        pod::template_metadata(template);
        template.at("spec.restartPolicy").filled().one_of(&["Always", "Never", "OnFailure"]);
        return;
    }
    pod::template(template);
    for claim in spec.at("volumeClaimTemplates").items() {
        claim.at("metadata.name").required().format(DNS_LABEL);
        storage::claim_spec(claim.at("spec"));
    }
}

fn update_strategy(strategy: Field) {
    if strategy.at("type").filled().one_of(&["OnDelete", "RollingUpdate"]).text() == "OnDelete" {
        strategy.at("rollingUpdate").unless_emptied().forbidden("when `type` is `OnDelete`");
    } else {
        strategy.at("rollingUpdate.partition").at_least(0);
        let unavailable = strategy.at("rollingUpdate.maxUnavailable");
        if strategy.enabled(Gate::MaxUnavailableStatefulSet) && budget::part(unavailable) == Some(true) {
            unavailable.expected(Code::OutOfRange, "more than zero");
        }
    }
}

fn update(spec: Field) {
    spec.at("serviceName").immutable();
    spec.at("podManagementPolicy").immutable();
    if !spec.enabled(Gate::StatefulSetHistoryLimitMutable) {
        spec.at("revisionHistoryLimit").immutable();
    }
    // The server fills these in.
    let ignored = [("PersistentVolumeClaim", "apiVersion"), ("PersistentVolumeClaim", "kind")];
    let claims = spec.at("volumeClaimTemplates");
    if claims.changed_except(&ignored) || claims.items().any(class_changed) {
        claims.fail(Code::Immutable, "this field cannot be changed").help(
            "delete the StatefulSet with `--cascade=orphan`, which keeps its Pods, and create it again",
        );
    }
}

/// Unlike a claim, a template is given no default class. An apply replaces the whole list of them.
fn class_changed(claim: Field) -> bool {
    let class = claim.at("spec.storageClassName");
    class.old().is_some_and(|old| old.value != class.value)
}
