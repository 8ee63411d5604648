//! function-sequencer: holds resources back until those before them are ready.

mod condition;
mod usage;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::Surroundings;
use super::budget::{Budget, STEP};
use super::input::Shape::{self, Flag, List, Text};
use super::input::{Fields, Input, Node};
use super::object::set_ttl;
use crate::render::protocol::{FunctionRequest, FunctionResponse, Ready, Resource, ResultSeverity};
use crate::render::{InputError, go};
use condition::Conditions;
use usage::Usages;

const INPUT: Fields = &[
    ("rules", List(&Shape::Fields(RULE))),
    ("resetCompositeReadiness", Flag),
    ("enableDeletionSequencing", Flag),
    ("replayDeletion", Flag),
    ("usageVersion", Text),
    ("cacheTTL", Text),
];
const RULE: Fields =
    &[("sequence", List(&Text)), ("condition", Text), ("createOnly", Flag), ("deleteOnly", Flag)];

pub(super) fn run(
    request: &FunctionRequest,
    response: &mut FunctionResponse,
    _: Surroundings,
) -> Result<(), InputError> {
    let input = Input::read(request.input.as_ref(), INPUT)?;
    let input = input.root();
    set_ttl(response, &input.get("cacheTTL"))?;
    let mut sequencer = Sequencer::new(request);
    let (mut conditions, mut usages) = (Conditions::new(request), Usages::new(&input));
    for rule in input.get("rules").items() {
        let (create_only, delete_only) = (rule.get("createOnly").is_true(), rule.get("deleteOnly").is_true());
        if create_only && delete_only {
            return Err(rule.get("deleteOnly").fault("a rule cannot be both `createOnly` and `deleteOnly`"));
        }
        let (sequence, condition) = (rule.get("sequence"), rule.get("condition"));
        let applies = conditions.holds(&condition)?;
        if !applies {
            let (items, condition) = (sequence.items().map(|it| it.text()), quoted(&condition));
            let items = items.collect::<Vec<_>>().join(" ");
            let remark = format!("Skipping sequence [{items}]: condition {condition} evaluated to false");
            response.report(ResultSeverity::Normal, remark);
        }
        let items: Vec<Node> = sequence.items().collect();
        if input.get("enableDeletionSequencing").is_true() && !create_only {
            sequencer.order_deletion(&items, &mut usages)?;
        }
        if applies && !delete_only {
            sequencer.order_creation(&items, response)?;
        }
    }
    if input.get("resetCompositeReadiness").is_true() && !sequencer.withheld.is_empty() {
        response.desired.composite.ready = Ready::False;
    }
    response.desired.resources.retain(|name, _| !sequencer.withheld.contains(name.as_str()));
    response.desired.resources.extend(usages.made);
    Ok(())
}

struct Sequencer<'a> {
    request: &'a FunctionRequest,
    /// Of all resources, desired or observed.
    names: BTreeSet<&'a str>,
    matches: BTreeMap<&'a str, Vec<&'a str>>,
    withheld: BTreeSet<&'a str>,
    budget: Budget,
}

impl<'a> Sequencer<'a> {
    fn new(request: &'a FunctionRequest) -> Self {
        let names = request.desired.resources.keys().chain(request.observed.resources.keys());
        let (matches, withheld, budget) = Default::default();
        Self { request, names: names.map(String::as_str).collect(), matches, withheld, budget }
    }

    fn order_creation(
        &mut self,
        items: &[Node<'a>],
        response: &mut FunctionResponse,
    ) -> Result<(), InputError> {
        let observed = &self.request.observed.resources;
        for (position, item) in items.iter().enumerate().filter(|(_, it)| !observed.contains_key(it.text())) {
            for earlier in items.iter().take(position) {
                let awaited = self.desired(earlier)?;
                let held = self.desired(item)?;
                let ready = awaited.iter().filter(|(_, resource)| resource.ready == Ready::True).count();
                let state = match awaited.len() {
                    0 => "does not exist yet".to_owned(),
                    all if ready < all => format!("is not fully ready ({ready} of {all})"),
                    _ => continue,
                };
                let (item, awaited) = (quoted(item), quoted(earlier));
                let remark =
                    format!("Delaying creation of resource(s) matching {item} because {awaited} {state}");
                self.budget.spend(remark.len(), earlier)?;
                response.report(ResultSeverity::Normal, remark);
                self.withheld
                    .extend(held.iter().map(|(name, _)| *name).filter(|it| !observed.contains_key(*it)));
                break;
            }
        }
        Ok(())
    }

    fn order_deletion(&mut self, items: &[Node<'a>], usages: &mut Usages) -> Result<(), InputError> {
        let observed = &self.request.observed.resources;
        let find = |name: &'a str| Some((name, observed.get(name)?));
        for (earlier, later) in items.iter().zip(items.iter().skip(1)) {
            let used: Vec<_> =
                self.desired(earlier)?.into_iter().filter_map(|(name, _)| find(name)).collect();
            for user in self.matching(later)?.into_iter().filter_map(find) {
                used.iter().try_for_each(|used| usages.add(user, *used, &mut self.budget, later))?;
            }
        }
        Ok(())
    }

    /// The resources that an item matches and that are still desired.
    fn desired(&mut self, item: &Node<'a>) -> Result<Vec<(&'a str, &'a Resource)>, InputError> {
        let desired = &self.request.desired.resources;
        let names = self.matching(item)?.into_iter().filter(|name| !self.withheld.contains(name));
        Ok(names.filter_map(|name| Some((name, desired.get(name)?))).collect())
    }

    fn matching(&mut self, item: &Node<'a>) -> Result<Vec<&'a str>, InputError> {
        let names = match self.matches.get(item.text()) {
            Some(names) => names.clone(),
            None => {
                let names = self.search(item)?;
                self.matches.insert(item.text(), names.clone());
                names
            }
        };
        self.budget.spend(STEP * (1 + names.len()) + item.text().len(), item)?;
        Ok(names)
    }

    fn search(&mut self, item: &Node<'a>) -> Result<Vec<&'a str>, InputError> {
        let pattern = item.text();
        if pattern.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte)) {
            return Ok(self.names.get(pattern).copied().into_iter().collect());
        }
        let is_anchored = pattern.starts_with('^') || pattern.ends_with('$');
        let source = if is_anchored { pattern.to_owned() } else { format!("^{pattern}$") };
        let regex = self.budget.regex(&source, item)?;
        let mut found = Vec::new();
        for name in &self.names {
            if regex.on(name, &mut self.budget, item)?.is_match(name) {
                found.push(*name);
            }
        }
        Ok(found)
    }
}

fn quoted(node: &Node) -> String {
    go::sprintf("%q", &[Value::from(node.text())])
}
