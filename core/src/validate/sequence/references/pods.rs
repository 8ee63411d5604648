//! The Pods that a build describes, as a Service sees them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde_json::Value;

use super::makers::gets_sidecars;
use crate::admission::workload::{CONTAINER_LISTS, template_path};
use crate::object::Read;
use crate::validate::sequence::names::{is_known, known};
use crate::validate::sequence::probes::port_names;

/// One selector is compared with no more templates than this, so that the work stays linear.
const MOST_CANDIDATES: usize = 200;

pub(super) type Label = (String, String);

/// The Pods of one template.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Pods {
    /// Sorted.
    labels: Vec<Label>,
    /// The labels whose values are not known, sorted. `None` if the Pods may have any label.
    vague: Option<Vec<String>>,
    /// The names of their ports, sorted. `None` if they may have any.
    pub(super) ports: Option<Vec<String>>,
}

impl Pods {
    pub(super) fn of(object: &Value, is_garbled: bool) -> Option<Self> {
        let path = template_path(object).filter(|_| object.kind() != "PodTemplate")?;
        let template = if path.is_empty() { object } else { object.at(path) };
        let written = match template.key("metadata").key("labels") {
            // The misspelt field may be the one that has the labels.
            Value::Null if is_garbled => return Some(Self { labels: Vec::new(), vague: None, ports: None }),
            written => written,
        };
        let (mut labels, mut vague) = (Vec::new(), Vec::new());
        for (key, value) in written.entries() {
            match known(value).or((value == "").then_some("")) {
                Some(value) => labels.push((key.clone(), value.to_owned())),
                None => vague.push(key.clone()),
            }
        }
        labels.sort_unstable();
        vague.sort_unstable();
        let has_known_keys = !written.is_string() && written.entries().all(|(key, _)| is_known(key));
        let has_known_ports = !is_garbled && !gets_sidecars(template.key("metadata"));
        let ports = has_known_ports.then(|| ports(template.key("spec"))).flatten();
        Some(Self { labels, vague: has_known_keys.then_some(vague), ports })
    }

    /// The keys that have this value, of the first few labels.
    pub(super) fn keys_with<'a>(&'a self, value: &'a str) -> impl Iterator<Item = &'a str> {
        self.labels.iter().take(MOST_CANDIDATES).filter(move |it| it.1 == value).map(|it| it.0.as_str())
    }

    pub(super) fn label(&self, key: &str) -> Option<&str> {
        let index = self.labels.binary_search_by(|(own, _)| own.as_str().cmp(key)).ok()?;
        self.labels.get(index).map(|(_, value)| value.as_str())
    }

    pub(super) fn may_have(&self, (key, value): &Label) -> bool {
        self.label(key) == Some(value)
            || self.vague.as_ref().is_none_or(|keys| keys.binary_search(key).is_ok())
    }
}

fn ports(spec: &Value) -> Option<Vec<String>> {
    let mut names = Vec::new();
    for container in CONTAINER_LISTS.into_iter().flat_map(|list| spec.key(list).items()) {
        names.extend(port_names(container)?.into_iter().map(str::to_owned));
    }
    names.sort_unstable();
    Some(names)
}

/// Finds templates by their labels.
#[derive(Default)]
pub(super) struct PodIndex {
    seen: HashSet<Arc<Pods>>,
    all: Vec<Arc<Pods>>,
    by_label: HashMap<Label, Vec<Arc<Pods>>>,
    vague: Vec<Arc<Pods>>,
}

impl PodIndex {
    /// Says whether they are unlike all earlier ones.
    pub(super) fn add(&mut self, pods: &Arc<Pods>) -> bool {
        if !self.seen.insert(Arc::clone(pods)) {
            return false;
        }
        self.all.push(Arc::clone(pods));
        if pods.vague.as_ref().is_none_or(|keys| !keys.is_empty()) {
            self.vague.push(Arc::clone(pods));
            return true;
        }
        for label in &pods.labels {
            self.by_label
                .entry(label.clone())
                .or_insert_with(|| Vec::with_capacity(1))
                .push(Arc::clone(pods));
        }
        true
    }

    pub(super) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Templates that have the selector's rarest label, and so include those that it selects.
    pub(super) fn candidates(&self, selector: &[Label]) -> impl Iterator<Item = &Pods> + use<'_> {
        let [exact, vague] = self.lists(selector);
        exact.iter().chain(vague).take(MOST_CANDIDATES).map(Arc::as_ref)
    }

    /// Whether [`PodIndex::candidates`] leaves some out.
    pub(super) fn has_too_many(&self, selector: &[Label]) -> bool {
        self.lists(selector).iter().map(|list| list.len()).sum::<usize>() > MOST_CANDIDATES
    }

    /// Templates that have at least one of the selector's labels, or are among the first few.
    pub(super) fn related(&self, selector: &[Label]) -> impl Iterator<Item = &Pods> + use<'_> {
        let mut lists: Vec<_> = selector.iter().filter_map(|label| self.by_label.get(label)).collect();
        lists.sort_by_key(|list| list.len());
        lists.into_iter().chain([&self.all]).flatten().take(MOST_CANDIDATES).map(Arc::as_ref)
    }

    fn lists(&self, selector: &[Label]) -> [&[Arc<Pods>]; 2] {
        let lists = selector.iter().map(|label| self.by_label.get(label).map_or(&[][..], Vec::as_slice));
        lists.min_by_key(|list| list.len()).map_or([&self.all, &[]], |rarest| [rarest, &self.vague])
    }
}
