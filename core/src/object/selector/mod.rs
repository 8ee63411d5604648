//! Label selectors: how they are read and matched. A field selector has the same parts.

mod parse;

use serde_json::Value;

use super::Read;

/// Matches where all its requirements hold.
pub(crate) struct Selector(Vec<Requirement>);

struct Requirement {
    key: String,
    operator: Operator,
    is_negated: bool,
}

enum Operator {
    Exists,
    In(Vec<String>),
    GreaterThan(i64),
    LessThan(i64),
}

impl Selector {
    /// As `metav1.LabelSelectorAsSelector`, except that it skips an unknown operator, which validation reports.
    pub(crate) fn of(selector: &Value) -> Self {
        let requirement = |expression: &Value| {
            let (name, values) = (expression["operator"].text(), expression["values"].items());
            let operator = match name {
                "In" | "NotIn" => Operator::In(values.iter().map(|it| it.text().to_owned()).collect()),
                "Exists" | "DoesNotExist" => Operator::Exists,
                _ => return None,
            };
            let is_negated = matches!(name, "NotIn" | "DoesNotExist");
            Some(Requirement { key: expression["key"].text().to_owned(), operator, is_negated })
        };
        let labels = selector["matchLabels"].entries();
        let mut all = Self::of_labels(labels.map(|(key, value)| (key, value.text())));
        all.0.extend(selector["matchExpressions"].items().iter().filter_map(requirement));
        all
    }

    /// As `labels.SelectorFromSet`.
    pub(crate) fn of_labels<'a>(labels: impl Iterator<Item = (&'a String, impl Into<String>)>) -> Self {
        let each = labels.map(|(key, value)| (key.clone(), Operator::In(vec![value.into()])));
        Self(each.map(|(key, operator)| Requirement { key, operator, is_negated: false }).collect())
    }

    pub(crate) fn matches(&self, labels: &Value) -> bool {
        self.matches_by(|key| label(labels, key))
    }

    /// Whether it matches where only one label is known, or `None` if that depends on others.
    pub(crate) fn decided_by(&self, known: &str, value: &str) -> Option<bool> {
        let fails = |it: &Requirement| it.key == known && it.operator.holds(value) == it.is_negated;
        match self.0.iter().any(fails) {
            true => Some(false),
            false => self.0.iter().all(|it| it.key == known).then_some(true),
        }
    }

    /// As [`Selector::matches`], for values that are looked up by their key.
    pub(crate) fn matches_by<T: AsRef<str>>(&self, value_of: impl Fn(&str) -> Option<T>) -> bool {
        self.0.iter().all(|Requirement { key, operator, is_negated }| {
            value_of(key).is_some_and(|value| operator.holds(value.as_ref())) != *is_negated
        })
    }
}

impl Operator {
    fn holds(&self, value: &str) -> bool {
        match self {
            Self::Exists => true,
            Self::In(values) => values.iter().any(|known| known == value),
            Self::GreaterThan(bound) => value.parse().is_ok_and(|number: i64| number > *bound),
            Self::LessThan(bound) => value.parse().is_ok_and(|number: i64| number < *bound),
        }
    }
}

/// The value of a label. The server reads a null as an empty text.
pub(crate) fn label<'a>(labels: &'a Value, key: &str) -> Option<&'a str> {
    labels.get(key).map(Read::text)
}
