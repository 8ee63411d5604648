//! HorizontalPodAutoscalers. Each version has only its own fields, so one set of rules serves both.
//! As `validateHorizontalPodAutoscalerSpec`.

use super::metrics;
use crate::diagnostic::Code;
use crate::object::Quantity;
use crate::server::Gate;
use crate::server::field::Field;

const LONGEST_WINDOW_SECONDS: i64 = 3600;
const LONGEST_PERIOD_SECONDS: i64 = 1800;

pub(super) fn check(autoscaler: Field) {
    let spec = autoscaler.at("spec");
    // Only a cluster that lets autoscalers scale to zero can have stored a zero.
    let was_zero = spec.at("minReplicas").old().and_then(Field::integer) == Some(0);
    let can_be_zero = was_zero || spec.enabled(Gate::HPAScaleToZero);
    let least = spec.at("minReplicas").at_least(if can_be_zero { 0 } else { 1 }).integer();
    if least == Some(0) && !has_metric_without_pods(autoscaler) {
        spec.at("minReplicas")
            .fail(Code::Forbidden, "scaling to zero needs a metric of the type `Object` or `External`");
    }
    spec.at("maxReplicas").required().at_least(least.unwrap_or(1).max(1));
    target(spec.at("scaleTargetRef"));
    spec.at("targetCPUUtilizationPercentage").at_least(1);
    spec.at("metrics").items().for_each(metrics::check);
    scaling_rules(spec.at("behavior.scaleUp"));
    scaling_rules(spec.at("behavior.scaleDown"));
}

/// `autoscaling/v1` keeps such metrics in an annotation.
fn has_metric_without_pods(autoscaler: Field) -> bool {
    let metrics = autoscaler.at("spec.metrics");
    metrics.items().any(|metric| matches!(metric.at("type").text(), "Object" | "External"))
        || (!metrics.is_set() && metrics.old_is_live())
        || autoscaler.at("metadata.annotations").key("autoscaling.alpha.kubernetes.io/metrics").is_set()
}

fn target(target: Field) {
    metrics::reference(target);
    let (api_version, kind) = (target.at("apiVersion"), target.at("kind"));
    let is_left_alone = target.old().is_some() && !api_version.changed() && !kind.changed();
    if !target.enabled(Gate::AutoscalerApiVersionChecked) || is_left_alone {
        return;
    }
    let has_group = api_version.text().split_once('/').is_some_and(|(group, _)| !group.is_empty());
    if api_version.text().matches('/').count() > 1 || !(has_group || kind.text() == "ReplicationController") {
        api_version.expected(Code::InvalidValue, "an API group and version, such as `apps/v1`");
    }
}

fn scaling_rules(rules: Field) {
    rules.at("stabilizationWindowSeconds").within(0..=LONGEST_WINDOW_SECONDS);
    rules.at("selectPolicy").one_of(&["Disabled", "Max", "Min"]);
    let tolerance = rules.at("tolerance");
    if rules.enabled(Gate::HPAConfigurableTolerance)
        && tolerance.quantity().is_some_and(|it| it < Quantity::default())
    {
        tolerance.expected(Code::OutOfRange, "at least 0");
    }
    // Only an absent list gets the default policies.
    if rules.at("policies").is_set() {
        for policy in rules.at("policies").required().items() {
            policy.at("type").required().one_of(&["Percent", "Pods"]);
            policy.at("value").required().at_least(1);
            policy.at("periodSeconds").required().within(1..=LONGEST_PERIOD_SECONDS);
        }
    }
}
