//! The defaults among amounts of resources. As `SetDefaults_ResourceList`, `SetDefaults_LimitRangeItem` and
//! `SetDefaults_Pod`.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::object::{Edit, Quantity, Read, canonical_quantity};
use crate::server::in_thousandths;

/// Rounds up the lists of a struct to thousandths.
pub(super) fn round(type_name: &str, value: &mut Value) {
    let lists: &[&str] = match type_name {
        "LimitRangeItem" => &["default", "defaultRequest", "max", "maxLimitRequestRatio", "min"],
        "NodeStatus" => &["allocatable", "capacity"],
        "PersistentVolumeClaimStatus" => &["allocatedResources", "capacity"],
        "PersistentVolumeSpec" => &["capacity"],
        "PodSpec" => &["overhead"],
        "ResourceQuotaSpec" | "ResourceQuotaStatus" => &["hard", "used"],
        "ResourceRequirements" | "VolumeResourceRequirements" => &["limits", "requests"],
        _ => return,
    };
    for list in lists {
        for (_, amount) in value.at_mut(list).and_then(Value::as_object_mut).into_iter().flatten() {
            let rounded = Quantity::from_value(amount).map(|exact| (exact.clone().round_up(-3), exact));
            if let Some(thousandths) =
                rounded.filter(|(it, exact)| it != exact).and_then(|it| in_thousandths(it.0))
            {
                *amount = spelt_like(amount, thousandths);
            }
        }
    }
}

pub(super) fn of_limit_range(limit: &mut Value) {
    if limit["type"] == "Container" {
        for (from, to) in [("max", "default"), ("default", "defaultRequest"), ("min", "defaultRequest")] {
            fill_from(limit, from, to, |_| true);
        }
    }
}

pub(super) fn of_container(container: &mut Value) {
    fill_from(container, "resources.limits", "resources.requests", |_| true);
}

/// As `defaultHugePagePodLimits` and `defaultPodRequests`.
pub(super) fn of_pod(spec: &mut Value) {
    let has = |spec: &Value, list| spec.key("resources").key(list).entries().next().is_some();
    let is_huge_pages = |name: &str| name.starts_with("hugepages-");
    let is_compute = |name: &str| matches!(name, "cpu" | "memory");
    if has(spec, "limits") || has(spec, "requests") {
        for (name, total) in totals(spec, "limits") {
            if is_huge_pages(&name) && spec.at("resources.requests").get(&name).is_none() {
                spec.map_at("resources.limits").map(|limits| limits.entry(name).or_insert(total));
            }
        }
    }
    if has(spec, "limits") {
        for (name, total) in totals(spec, "requests").into_iter().filter(|(name, _)| is_compute(name)) {
            spec.map_at("resources.requests").map(|requests| requests.entry(name).or_insert(total));
        }
        fill_from(spec, "resources.limits", "resources.requests", |name| {
            is_compute(name) || is_huge_pages(name)
        });
    }
}

fn fill_from(owner: &mut Value, from: &str, to: &str, takes: impl Fn(&str) -> bool) {
    for (name, amount) in owner.at(from).as_object().cloned().unwrap_or_default() {
        if takes(&name) {
            owner.map_at(to).map(|list| list.entry(name).or_insert(amount));
        }
    }
}

/// The most that the containers take at one time. A sum is spelt like its first part that is not zero.
fn totals(spec: &Value, list: &str) -> Vec<(String, Value)> {
    let (mut sidecars, mut sums, mut peaks) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
    let regular = spec.key("containers").items().iter().map(|it| (it, false));
    for (container, is_init) in regular.chain(spec.key("initContainers").items().iter().map(|it| (it, true)))
    {
        for (name, given) in container.key("resources").key(list).entries() {
            let amount =
                Quantity::from_value(given).and_then(|it| in_thousandths(it.round_up(-3))).unwrap_or(0);
            if is_init && container["restartPolicy"] != "Always" {
                let needed = amount.saturating_add(sidecars.get(name).copied().unwrap_or(0));
                let peak = peaks.entry(name).or_insert((needed, given));
                *peak = if needed > peak.0 { (needed, given) } else { *peak };
                continue;
            }
            let sum = sums.entry(name).or_insert((0i128, given));
            *sum = (sum.0.saturating_add(amount), if sum.0 == 0 { given } else { sum.1 });
            if is_init {
                let running = sidecars.entry(name).or_insert(0i128);
                *running = running.saturating_add(amount);
            }
        }
    }
    for (name, peak) in peaks {
        let sum = sums.entry(name).or_insert(peak);
        *sum = if peak.0 > sum.0 { peak } else { *sum };
    }
    sums.into_iter().map(|(name, (total, first))| (name.clone(), spelt_like(first, total))).collect()
}

fn spelt_like(model: &Value, thousandths: i128) -> Value {
    let text = model.text();
    let given = if text.ends_with('i') && thousandths % 1_024_000 == 0 {
        format!("{}Ki", thousandths / 1_024_000)
    } else if text.contains('e') {
        format!("{thousandths}e-3")
    } else {
        format!("{thousandths}m")
    };
    canonical_quantity(&given.as_str().into()).unwrap_or(given).into()
}
