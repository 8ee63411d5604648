//! The columns of common kinds, beside their name and age. As `printers/internalversion`.

use serde_json::Value;

use super::Cell;
use crate::object::Read;

pub(super) fn cells(group_kind: (&str, &str), object: &Value) -> Vec<Cell> {
    let (spec, status) = (&object["spec"], &object["status"]);
    let count = |path: &str| object.at(path).as_u64().unwrap_or_default();
    let counted = |column, path| Cell::new(column, count(path));
    let text = |column, path| Cell::new(column, or_none(object.at(path).text()));
    let ready =
        || Cell::new("Ready", format!("{}/{}", count("status.readyReplicas"), count("spec.replicas")));
    let keys = || Cell::new("Data", object["data"].entries().chain(object["binaryData"].entries()).count());
    let containers = |column, field| {
        wide(Cell::new(column, joined(spec.at("template.spec.containers"), |it| it[field].text().into())))
    };
    let with_images = |cells: Vec<Cell>| {
        cells.into_iter().chain([containers("Containers", "name"), containers("Images", "image")]).collect()
    };
    match group_kind {
        ("", "ConfigMap") => vec![keys()],
        ("", "Event") => vec![text("Type", "type"), text("Reason", "reason"), text("Message", "message")],
        ("", "Namespace") => vec![text("Status", "status.phase")],
        ("", "PersistentVolumeClaim") => vec![
            text("Status", "status.phase"),
            text("Volume", "spec.volumeName"),
            text("Capacity", "status.capacity.storage"),
            text("StorageClass", "spec.storageClassName"),
        ],
        ("", "Pod") => {
            let states = || status["containerStatuses"].items().iter();
            let running = states().filter(|it| it["ready"] == true).count();
            let trouble = states().find_map(|it| {
                it.at("state.waiting.reason").as_str().or(it.at("state.terminated.reason").as_str())
            });
            let phase = trouble.or(status["reason"].as_str()).unwrap_or(status["phase"].text());
            vec![
                Cell::new("Ready", format!("{running}/{}", spec["containers"].items().len())),
                Cell::new("Status", if object.is_deleting() { "Terminating" } else { phase }),
                Cell::new(
                    "Restarts",
                    states()
                        .filter_map(|it| it["restartCount"].as_u64())
                        .fold(0, u64::saturating_add)
                        .to_string(),
                ),
                wide(text("IP", "status.podIP")),
                wide(text("Node", "spec.nodeName")),
            ]
        }
        ("", "Secret") => vec![text("Type", "type"), keys()],
        ("", "Service") => {
            let port = |it: &Value| match it["nodePort"].as_u64() {
                Some(node_port) => format!("{}:{node_port}/{}", it["port"], it["protocol"].text()),
                None => format!("{}/{}", it["port"], it["protocol"].text()),
            };
            let external = match (spec["type"].text(), addresses(status)) {
                ("ExternalName", _) => spec["externalName"].text().to_owned(),
                ("LoadBalancer", none) if none.is_empty() => "<pending>".to_owned(),
                ("LoadBalancer", addresses) => addresses,
                _ => joined(&spec["externalIPs"], |it| it.text().into()),
            };
            vec![
                text("Type", "spec.type"),
                text("Cluster-IP", "spec.clusterIP"),
                Cell::new("External-IP", or_none(&external)),
                Cell::new("Port(s)", or_none(&joined(&spec["ports"], port))),
            ]
        }
        ("apps", "DaemonSet") => with_images(vec![
            counted("Desired", "status.desiredNumberScheduled"),
            counted("Current", "status.currentNumberScheduled"),
            counted("Ready", "status.numberReady"),
            counted("Up-to-date", "status.updatedNumberScheduled"),
            counted("Available", "status.numberAvailable"),
        ]),
        ("apps", "Deployment") => with_images(vec![
            ready(),
            counted("Up-to-date", "status.updatedReplicas"),
            counted("Available", "status.availableReplicas"),
        ]),
        ("apps", "ReplicaSet") | ("", "ReplicationController") => with_images(vec![
            counted("Desired", "spec.replicas"),
            counted("Current", "status.replicas"),
            counted("Ready", "status.readyReplicas"),
        ]),
        ("apps", "StatefulSet") => with_images(vec![ready()]),
        ("batch", "CronJob") => vec![
            text("Schedule", "spec.schedule"),
            text("Timezone", "spec.timeZone"),
            Cell::new("Suspend", if spec["suspend"] == true { "True" } else { "False" }),
            Cell::new("Active", status["active"].items().len()),
        ],
        ("batch", "Job") => {
            let has = |name: &&str| {
                status["conditions"].items().iter().any(|it| it["type"] == *name && it["status"] == "True")
            };
            with_images(vec![
                Cell::new(
                    "Status",
                    ["Complete", "Failed", "Suspended"].into_iter().find(has).unwrap_or("Running"),
                ),
                Cell::new(
                    "Completions",
                    format!("{}/{}", count("status.succeeded"), spec["completions"].as_u64().unwrap_or(1)),
                ),
            ])
        }
        ("networking.k8s.io", "Ingress") => vec![
            text("Class", "spec.ingressClassName"),
            Cell::new("Hosts", joined(&spec["rules"], |it| it["host"].as_str().unwrap_or("*").into())),
            Cell::new("Address", addresses(status)),
            Cell::new("Ports", if spec["tls"].items().is_empty() { "80" } else { "80, 443" }),
        ],
        _ => Vec::new(),
    }
}

fn wide(cell: Cell) -> Cell {
    Cell { priority: 1, ..cell }
}

fn or_none(text: &str) -> &str {
    if text.is_empty() { "<none>" } else { text }
}

fn joined(list: &Value, text: impl Fn(&Value) -> String) -> String {
    list.items().iter().map(text).collect::<Vec<_>>().join(",")
}

fn addresses(status: &Value) -> String {
    joined(status.at("loadBalancer.ingress"), |it| it["ip"].as_str().unwrap_or(it["hostname"].text()).into())
}
