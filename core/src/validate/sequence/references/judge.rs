//! Decides whether the input gives reason to warn of a reference that it does not meet, and words the warning.

use super::inventory::Inventory;
use super::makers::{is_system_namespace, well_known};
use super::offers::Target;
use super::pods::{Label, Pods};
use super::wants::Want;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::suggest::nearest;
use crate::path::Path;
use crate::validate::sequence::names::{Wording, is_slip};

/// The length of the hash that kustomize appends to a generated name.
const KUSTOMIZE_HASH: usize = 10;
const MOST_PORT_CHOICES: usize = 50;
const ELSEWHERE: &str = "if it is made elsewhere, give it with `--existing`";

pub(super) struct Fault {
    warning: Diagnostic,
    /// The label of a selector that is at fault.
    label: Option<String>,
}

impl Fault {
    pub(super) fn at(&self, place: &str) -> Option<Diagnostic> {
        let path: Path = place.parse().ok()?;
        Some(self.warning.clone().with_path(self.label.iter().fold(path, |path, key| path.key(key))))
    }
}

struct Words {
    message: String,
    help: Option<String>,
    label: Option<String>,
}

pub(super) struct Judge<'a> {
    pub(super) inventory: &'a Inventory,
    pub(super) wording: Wording<'a>,
}

impl Judge<'_> {
    pub(super) fn fault(&self, namespace: &str, want: &Want) -> Option<Fault> {
        let Words { message, help, label } = match want {
            _ if self.inventory.meets(namespace, want) => None,
            Want::Object { target, name } => self.object(namespace, *target, name),
            Want::Part { target, name, part } => self.part(namespace, *target, name, part),
            Want::Pods { selector } => self.selector(namespace, selector),
            Want::PodPort { selector, port } => self.pod_port(namespace, selector, port),
        }?;
        Some(Fault { warning: Diagnostic { help, ..Diagnostic::warning(want.code(), message) }, label })
    }

    /// Whether all that this namespace gets should be in the input.
    fn is_complete(&self, namespace: &str) -> bool {
        !self.inventory.makers.anything && !is_system_namespace(namespace)
    }

    fn object(&self, namespace: &str, target: Target, name: &str) -> Option<Words> {
        let spaces = || self.inventory.seen_from(namespace);
        let near = || {
            spaces()
                .flat_map(|space| space.names_near(target, name))
                .chain(well_known(target).iter().copied())
        };
        let has_any = |targets: &[Target]| spaces().any(|space| targets.iter().any(|it| space.has_any(*it)));
        let kin: &[Target] = match target {
            Target::ConfigMap => &[Target::Secret],
            Target::Role | Target::ClusterRole => &Target::ROLES,
            Target::Secret | Target::Service => &[],
            _ => &Target::SCALABLE,
        };
        let namesake = kin.iter().find(|other| spaces().any(|space| space.has(**other, name)));
        let is_elsewhere = self.inventory.seen_from("").any(|space| space.has(target, name));
        let is_expected = self.is_complete(namespace)
            && match target {
                Target::ConfigMap => !self.inventory.makers.config_maps,
                Target::Role => !name.starts_with("system:"),
                // Every add-on brings ClusterRoles for others to bind.
                Target::ClusterRole | Target::Secret => namesake.is_some(),
                // An Ingress or an autoscaler is often kept apart from all that it refers to.
                Target::Service => is_elsewhere || has_any(&[target]),
                _ => is_elsewhere || has_any(kin),
            };
        let slip = near().find(|meant| is_slip(name, meant) || is_with_hash(name, meant));
        if slip.is_none() && !is_expected {
            return None;
        }
        let help = match (slip, namesake) {
            (Some(meant), _) => self.wording.did_you_mean(meant),
            (None, Some(other)) => Some(format!("there is a {} of that name", other.kind())),
            (None, None) if is_elsewhere => Some("there is one in another namespace".to_owned()),
            (None, None) => nearest(name, near()).and_then(|meant| self.wording.did_you_mean(meant)),
        };
        let message = format!("the input has no {} {}", target.kind(), self.wording.named(name));
        Some(Words { message, help: help.or_else(|| Some(ELSEWHERE.to_owned())), label: None })
    }

    fn part(&self, namespace: &str, target: Target, name: &str, part: &str) -> Option<Words> {
        let spaces = || self.inventory.seen_from(namespace);
        spaces().find(|space| space.has(target, name))?;
        let mut choices = sorted(spaces().flat_map(|space| space.parts_near(target, name, part)));
        let owner = format!("the {} {}", target.kind(), self.wording.named(name));
        let message = match target {
            Target::Service => {
                let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
                choices.retain(|choice| is_number(choice) == is_number(part));
                format!("{owner} has no port {}", self.wording.named(part))
            }
            // People write the value where its key belongs.
            Target::Secret => format!("{owner} has no such key"),
            _ => format!("{owner} has no key {}", self.wording.named(part)),
        };
        Some(Words { message, help: self.wording.choose(part, &choices), label: None })
    }

    fn selector(&self, namespace: &str, selector: &[Label]) -> Option<Words> {
        let spaces = || self.inventory.seen_from(namespace);
        let related = || spaces().flat_map(|space| space.pods.related(selector));
        let message = "this selects none of the Pods that the input describes".to_owned();
        if let Some((key, meant)) = related().find_map(|pods| misspelt_label(selector, pods)) {
            let label = self.wording.quote(key).map(|_| key.to_owned());
            return Some(Words { message, help: self.wording.did_you_mean(meant), label });
        }
        let lacks_only_added_labels = |pods: &Pods| {
            selector.iter().any(|label| pods.may_have(label))
                && selector.iter().all(|label| pods.may_have(label) || pods.label(&label.0).is_none())
        };
        if !self.is_complete(namespace)
            || (self.inventory.makers.pod_labels && related().any(lacks_only_added_labels))
        {
            return None;
        }
        if self.inventory.seen_from("").any(|space| space.selected(selector).next().is_some()) {
            let help = Some("the Pods with these labels are in another namespace".to_owned());
            return Some(Words { message, help, label: None });
        }
        spaces().find(|space| !space.pods.is_empty())?;
        let closest = related().filter(|_| selector.len() > 1).find_map(|pods| only_mismatch(selector, pods));
        let label = closest.map(|(key, _)| key.clone()).filter(|key| self.wording.quote(key).is_some());
        let help = match label {
            Some(_) => "without this label, it would select some",
            None => "if they are made elsewhere, give their workload with `--existing`",
        };
        Some(Words { message, help: Some(help.to_owned()), label })
    }

    fn pod_port(&self, namespace: &str, selector: &[Label], port: &str) -> Option<Words> {
        let mut selected =
            self.inventory.seen_from(namespace).flat_map(|it| it.selected(selector)).peekable();
        selected.peek()?;
        let names = selected.flat_map(|pods| pods.ports.iter().flatten()).map(String::as_str);
        let help = self.wording.choose(port, &sorted(names.take(MOST_PORT_CHOICES)));
        let message = format!("the Pods that this Service selects have no port {}", self.wording.named(port));
        Some(Words { message, help, label: None })
    }
}

fn sorted<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut names: Vec<_> = names.collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// Whether kustomize has renamed the object, and not the reference.
fn is_with_hash(name: &str, generated: &str) -> bool {
    let hash = generated.strip_prefix(name).and_then(|rest| rest.strip_prefix('-')).unwrap_or_default();
    hash.len() == KUSTOMIZE_HASH && hash.bytes().all(|byte| b"2456789bcdfghkmt".contains(&byte))
}

fn only_mismatch<'a>(selector: &'a [Label], pods: &Pods) -> Option<&'a Label> {
    let mut mismatches = selector.iter().filter(|label| !pods.may_have(label));
    mismatches.next().filter(|_| mismatches.next().is_none())
}

/// The key of the one label that keeps these Pods from being selected, and the value or key that was meant.
fn misspelt_label<'a>(selector: &'a [Label], pods: &'a Pods) -> Option<(&'a str, &'a str)> {
    let (key, value) = only_mismatch(selector, pods)?;
    let meant = match pods.label(key) {
        Some(own) => Some(own).filter(|own| is_slip(value, own)),
        None => pods.keys_with(value).find(|own| is_slip(key, own)),
    };
    Some((key, meant?))
}
