//! Remembers which numbers were given in octal, so that a file mode is written as it was typed.

use std::collections::HashMap;
use std::rc::Rc;

use serde_json::Value;

use super::Written;
use super::lines::Lines;
use super::tree::Node;

/// The spelling of each such number, by the key of its field and its value.
#[derive(Clone, Default)]
pub(crate) struct Octals(Rc<HashMap<(String, u64), String>>);

impl Octals {
    /// Notes the octal numbers in a text that the new values come from.
    pub(crate) fn learn(&mut self, given: &Written) {
        self.learn_within(given.text, &given.root);
    }

    fn learn_within(&mut self, text: &str, node: &Node) {
        for item in node.collection().into_iter().flat_map(|collection| &collection.items) {
            let spelling = text.part(item.value.span.clone());
            if let Some((key, (_, number))) = item.name().zip(parse(spelling)) {
                Rc::make_mut(&mut self.0).insert((key.to_owned(), number), spelling.to_owned());
            }
            self.learn_within(text, &item.value);
        }
    }

    pub(super) fn spelling(&self, key: &str, value: &Value) -> Option<&str> {
        let number = value.as_u64()?;
        self.0.get(&(key.to_owned(), number)).map(String::as_str)
    }
}

/// A number that replaces an octal one is octal too.
pub(super) fn in_place_of(old: &str, new: &Value) -> Option<String> {
    Some(format!("{}{:o}", parse(old)?.0, new.as_u64()?))
}

/// The prefix and the value.
fn parse(text: &str) -> Option<(&'static str, u64)> {
    let prefix = ["0o", "0"].into_iter().find(|prefix| text.starts_with(prefix))?;
    Some((prefix, u64::from_str_radix(text.strip_prefix(prefix)?, 8).ok()?))
}
