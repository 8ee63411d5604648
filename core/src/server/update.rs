//! Whether applying a manifest would change a field of a built-in kind.

use serde_json::Value;

use super::defaults;
use super::field::Field;
use crate::diagnostic::Code;
use crate::object::{Quantity, Read, is_zero};
use crate::schema::{Node, Shape};

impl Field<'_> {
    /// Refuses a change.
    pub(super) fn immutable(self) {
        if self.changed() {
            self.refuse_change();
        }
    }

    /// Reports a change that the caller has found.
    pub(super) fn refuse_change(self) {
        self.fail(Code::Immutable, "this field cannot be changed")
            .help("delete the object and create it again");
    }

    /// Absent if an update empties this struct, since an apply then removes it.
    pub(super) fn unless_emptied(self) -> Self {
        if self.is_zero() && self.old().is_some_and(|old| !old.is_zero()) { self.absent() } else { self }
    }

    /// False unless this is an update. Defaults, dropped zeros and the spelling of quantities are no change.
    pub(super) fn changed(self) -> bool {
        self.changed_except(&[])
    }

    /// As [`Field::changed`], but blind to some fields, each given as a struct's name and the field's name.
    pub(super) fn changed_except(self, ignored: &[(&str, &str)]) -> bool {
        let Some(old) = self.old() else { return false };
        let comparison = Comparison { keeps_omitted: self.old_is_live(), ignored };
        let differ = |[new, old]: [&Value; 2]| match self.owner() {
            Some((owner, name)) => comparison.field_differs(owner, &name, new, old),
            None => comparison.differs(self.schema(), new, old),
        };
        // Some defaults depend on other fields, and show only in the decoded objects.
        differ([self.value, old.value]) && (self.old_is_live() || self.decoded_pair().is_none_or(differ))
    }
}

#[derive(Clone, Copy)]
struct Comparison<'c> {
    keeps_omitted: bool,
    ignored: &'c [(&'c str, &'c str)],
}

impl Comparison<'_> {
    fn field_differs(self, owner: &Node, name: &str, new: &Value, old: &Value) -> bool {
        let (type_name, node) = (owner.type_name().unwrap_or_default(), owner.field(name));
        if self.ignored.contains(&(type_name, name)) || (self.keeps_omitted && new.is_null()) {
            return false;
        }
        let keeps_zero = node.is_some_and(|node| !node.drops_zero);
        let is_absent = |value: &Value| value.is_null() || (!keeps_zero && is_zero(value));
        let default = match defaults::of(owner, name) {
            _ if is_absent(new) == is_absent(old) => return !is_absent(new) && self.differs(node, new, old),
            // It varies, so no change can be proved.
            Some(Value::Null) => return false,
            default => default.unwrap_or(&Value::Null),
        };
        let given = if is_absent(new) { old } else { new };
        // A pointer to an empty struct is not the same as none.
        let adds_struct =
            keeps_zero && default.is_null() && node.is_some_and(|node| node.shape == Shape::Struct);
        adds_struct || Self { keeps_omitted: false, ..self }.differs(node, given, default)
    }

    fn differs(self, node: Option<&Node>, new: &Value, old: &Value) -> bool {
        let Some(node) = node else { return new != old };
        let within = Self { keeps_omitted: self.keeps_omitted && !is_replaced_whole(node), ..self };
        let keys = || [new, old].into_iter().filter_map(Value::as_object).flat_map(|map| map.keys());
        match node.shape {
            Shape::Struct => keys().any(|key| within.field_differs(node, key, &new[key], &old[key])),
            Shape::Map => keys().any(|key| match (new.get(key), old.get(key)) {
                (Some(new), Some(old)) => {
                    !(is_zero(new) && is_zero(old)) && self.differs(node.field(key), new, old)
                }
                (None, _) => !within.keeps_omitted,
                (_, None) => true,
            }),
            Shape::List => {
                let [new, old] = [new, old].map(|list| list.items());
                self.lists_differ(node, new, old)
            }
            Shape::Quantity => Quantity::from_value(new) != Quantity::from_value(old),
            _ => new != old,
        }
    }

    fn lists_differ(self, list: &Node, new: &[Value], old: &[Value]) -> bool {
        let item_differs = |new, old| self.differs(list.item(), new, old);
        match list.list_keys.as_slice() {
            // An apply merges such a list, so a live one keeps the items of other writers.
            [key, ..] if self.keeps_omitted && new.len() < old.len() => {
                new.iter().any(|new| !old.iter().any(|old| old[key] == new[key] && !item_differs(new, old)))
            }
            _ => new.len() != old.len() || new.iter().zip(old).any(|(new, old)| item_differs(new, old)),
        }
    }
}

fn is_replaced_whole(node: &Node) -> bool {
    node.is_atomic_map || node.type_name() == Some("LabelSelector")
}
