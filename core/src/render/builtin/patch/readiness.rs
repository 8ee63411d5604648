//! The `readinessChecks` of a resource.

use serde_json::Value;

use crate::diagnostic::{quote, type_name};
use crate::render::InputError;
use crate::render::builtin::fieldpath::FieldPath;
use crate::render::builtin::input::Node;
use crate::render::builtin::object::{Object, condition};

const TYPES: &[&str] =
    &["None", "NonEmpty", "MatchString", "MatchInteger", "MatchTrue", "MatchFalse", "MatchCondition"];

pub(super) enum Check<'a> {
    Always,
    Exists(Node<'a>),
    Equals(Node<'a>, &'a Value),
    Condition(&'a str, &'a str),
}

impl<'a> Check<'a> {
    pub(super) fn read(at: &Node<'a>) -> Result<Self, InputError> {
        let kind = at.need("type")?;
        let equals = |wanted| Ok(Self::Equals(at.need("fieldPath")?, wanted));
        match kind.text() {
            "None" => Ok(Self::Always),
            "NonEmpty" => Ok(Self::Exists(at.need("fieldPath")?)),
            "MatchString" => equals(at.need("matchString")?.value),
            "MatchInteger" => equals(at.need("matchInteger")?.value),
            "MatchTrue" => equals(&Value::Bool(true)),
            "MatchFalse" => equals(&Value::Bool(false)),
            "MatchCondition" => {
                let wanted = at.need("matchCondition")?;
                Ok(Self::Condition(wanted.need_filled("type")?.text(), wanted.need_filled("status")?.text()))
            }
            _ => Err(kind.none_of(TYPES)),
        }
    }

    fn passes(&self, observed: &Object) -> Result<bool, InputError> {
        match self {
            Self::Always => Ok(true),
            Self::Exists(path) => Ok(FieldPath::at(path)?.get(observed)?.is_some()),
            Self::Equals(path, wanted) => match FieldPath::at(path)?.get(observed)? {
                Some(found) if type_name(found) != type_name(wanted) => {
                    let (wanted, at, found) = (type_name(wanted), quote(path.text()), type_name(found));
                    Err(path.fault(format!("a readiness check expects {wanted} at {at}, but finds {found}")))
                }
                found => Ok(found == Some(wanted)),
            },
            Self::Condition(name, status) => Ok(condition(observed, name) == *status),
        }
    }
}

pub(super) fn is_ready(checks: &[Check], observed: &Object) -> Result<bool, InputError> {
    if checks.is_empty() {
        return Ok(condition(observed, "Ready") == "True");
    }
    checks.iter().map(|check| check.passes(observed)).find(|passes| *passes != Ok(true)).unwrap_or(Ok(true))
}
