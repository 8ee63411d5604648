//! The kinds that run Pods, scale them and protect them.

mod autoscaler;
mod budget;
mod cron_job;
mod job;
mod job_policies;
mod job_update;
mod metrics;
mod replicas;
mod rollout;
mod schedule;
mod stateful_set;
mod time_zone;

use super::Rules;
use crate::format::{DNS_LABEL, DNS_SUBDOMAIN, PATH_SEGMENT_START};

pub(super) const KINDS: &[Rules] = &[
    Rules { group: "", kind: "ReplicationController", name: DNS_SUBDOMAIN, check: replicas::controller },
    Rules { group: "apps", kind: "ReplicaSet", name: DNS_SUBDOMAIN, check: replicas::set },
    Rules { group: "apps", kind: "Deployment", name: DNS_SUBDOMAIN, check: rollout::deployment },
    Rules { group: "apps", kind: "DaemonSet", name: DNS_SUBDOMAIN, check: rollout::daemon_set },
    Rules { group: "apps", kind: "ControllerRevision", name: DNS_SUBDOMAIN, check: rollout::revision },
    Rules { group: "apps", kind: "StatefulSet", name: DNS_LABEL, check: stateful_set::check },
    Rules { group: "batch", kind: "Job", name: DNS_SUBDOMAIN, check: job::check },
    Rules { group: "batch", kind: "CronJob", name: DNS_SUBDOMAIN, check: cron_job::check },
    Rules {
        group: "autoscaling",
        kind: "HorizontalPodAutoscaler",
        name: DNS_SUBDOMAIN,
        check: autoscaler::check,
    },
    Rules { group: "policy", kind: "PodDisruptionBudget", name: PATH_SEGMENT_START, check: budget::check },
];
