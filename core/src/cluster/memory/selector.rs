//! Label and field selectors.

use serde_json::Value;

use super::call::Call;
use super::discovery::defined_version;
use super::json::{at, items, text};
use super::refusal::{Outcome, Refusal};
use super::store::Store;
use crate::diagnostic::quote;

pub(super) struct Selector {
    labels: Vec<Term>,
    fields: Vec<Term>,
}

struct Term {
    key: String,
    test: Test,
    is_negated: bool,
}

enum Test {
    Exists,
    OneOf(Vec<String>),
    Above(i64),
    Below(i64),
}

impl Selector {
    pub(super) fn of(store: &Store, call: &Call) -> Outcome<Self> {
        let read = |name: &str, term: fn(&str) -> Option<Term>| {
            let terms = split(call.parameter(name), name == "labelSelector").into_iter().map(term);
            let refusal = || Refusal::new(400, format!("the {} is malformed", quote(name)));
            terms.collect::<Option<Vec<_>>>().ok_or_else(refusal)
        };
        let selector =
            Self { labels: read("labelSelector", label_term)?, fields: read("fieldSelector", field_term)? };
        match selector.fields.iter().find(|term| !is_selectable(store, call, &term.key)) {
            Some(term) => {
                Err(Refusal::new(400, format!("this kind cannot be selected by {}", quote(&term.key))))
            }
            None => Ok(selector),
        }
    }

    pub(super) fn picks(&self, object: &Value) -> bool {
        let labels = at(object, "metadata.labels");
        self.labels.iter().all(|term| term.holds(labels[&term.key].as_str()))
            && self.fields.iter().all(|term| term.holds(Some(&field(object, &term.key))))
    }
}

impl Term {
    fn holds(&self, value: Option<&str>) -> bool {
        let passes = |value: &str| match &self.test {
            Test::Exists => true,
            Test::OneOf(values) => values.iter().any(|known| known == value),
            Test::Above(bound) => value.parse().is_ok_and(|number: i64| number > *bound),
            Test::Below(bound) => value.parse().is_ok_and(|number: i64| number < *bound),
        };
        value.is_some_and(passes) != self.is_negated
    }
}

/// At the commas that are neither escaped nor in a set.
fn split(selector: &str, has_sets: bool) -> Vec<&str> {
    let (mut is_in_set, mut is_escaped) = (false, false);
    let is_separator = |letter| {
        is_in_set = has_sets && (letter == '(' || (is_in_set && letter != ')'));
        let separates = letter == ',' && !is_in_set && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        separates
    };
    if selector.trim().is_empty() { Vec::new() } else { selector.split(is_separator).collect() }
}

fn label_term(term: &str) -> Option<Term> {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_./".contains(letter);
    let word = |word: &str| word.trim().chars().all(is_plain).then(|| word.trim().to_owned());
    let (term, is_absent) = term.trim().strip_prefix('!').map_or((term, false), |rest| (rest, true));
    let term = term.trim();
    let (key, rest) = term.split_at_checked(term.find(|letter| !is_plain(letter)).unwrap_or(term.len()))?;
    let rest = rest.trim();
    let operator = ["==", "!=", "=", ">", "<", "notin", "in"].into_iter().find(|it| rest.starts_with(it));
    let operand = rest.strip_prefix(operator.unwrap_or_default())?.trim();
    let test = match operator {
        None if operand.is_empty() => Test::Exists,
        None => return None,
        Some(_) if is_absent => return None,
        Some(">") => Test::Above(operand.parse().ok()?),
        Some("<") => Test::Below(operand.parse().ok()?),
        Some("in" | "notin") => Test::OneOf(
            operand.strip_prefix('(')?.strip_suffix(')')?.split(',').map(word).collect::<Option<_>>()?,
        ),
        Some(_) => Test::OneOf(vec![word(operand)?]),
    };
    let is_negated = is_absent || matches!(operator, Some("!=" | "notin"));
    (!key.is_empty()).then(|| Term { key: key.to_owned(), test, is_negated })
}

fn field_term(term: &str) -> Option<Term> {
    let (key, escaped) = term.split_once('=')?;
    let (mut letters, mut value) = (escaped.strip_prefix('=').unwrap_or(escaped).chars(), String::new());
    while let Some(letter) = letters.next() {
        value.push(if letter == '\\' { letters.next()? } else { letter });
    }
    let (key, is_negated) = key.strip_suffix('!').map_or((key, false), |key| (key, true));
    Some(Term { key: key.to_owned(), test: Test::OneOf(vec![value]), is_negated })
}

fn field(object: &Value, name: &str) -> String {
    let (path, absent) = match (text(object, "kind"), name) {
        ("Event", "source") => ("source.component", ""),
        ("Job", "status.successful") => ("status.succeeded", "0"),
        ("Node", "spec.unschedulable") | ("Pod", "spec.hostNetwork") => (name, "false"),
        ("ReplicaSet" | "ReplicationController", "status.replicas") => (name, "0"),
        _ => (name, ""),
    };
    match at(object, path) {
        Value::Null => absent.to_owned(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn is_selectable(store: &Store, call: &Call, name: &str) -> bool {
    let of_kind = match call.key.collection.as_str() {
        "certificatesigningrequests.certificates.k8s.io" => "spec.signerName",
        "events" => {
            "involvedObject.apiVersion involvedObject.fieldPath involvedObject.kind involvedObject.name \
             involvedObject.namespace involvedObject.resourceVersion involvedObject.uid reason \
             reportingComponent source type"
        }
        "events.events.k8s.io" => {
            "regarding.apiVersion regarding.fieldPath regarding.kind regarding.name regarding.namespace \
             regarding.resourceVersion regarding.uid reason reportingController type"
        }
        "jobs.batch" => "status.successful",
        "namespaces" => "status.phase",
        "nodes" => "spec.unschedulable",
        "pods" => {
            "spec.hostNetwork spec.nodeName spec.restartPolicy spec.schedulerName spec.serviceAccountName \
             status.nominatedNodeName status.phase status.podIP"
        }
        "replicasets.apps" | "replicationcontrollers" => "status.replicas",
        "secrets" => "type",
        "services" => "spec.clusterIP spec.type",
        _ => "",
    };
    let declared = defined_version(store, &call.resource).map_or(&[][..], |it| items(it, "selectableFields"));
    let declared = declared.iter().map(|field| text(field, "jsonPath").trim_start_matches('.'));
    let mut known = of_kind.split_whitespace().chain(["metadata.name", "metadata.namespace"]).chain(declared);
    known.any(|known| known == name)
}
