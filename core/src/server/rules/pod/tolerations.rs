//! Tolerations. As `ValidateTolerations`.

use serde_json::{Map, Value};

use crate::diagnostic::Code;
use crate::format::{Format, LABEL_VALUE, QUALIFIED_NAME, is_qualified_name};
use crate::server::field::Field;

const EFFECTS: &[&str] = &["", "NoSchedule", "PreferNoSchedule", "NoExecute"];

/// The annotation that came before the field.
pub(super) const AS_JSON: Format = Format {
    name: "a JSON list of valid tolerations",
    rule: "use the field `tolerations` instead",
    accepts: |text| {
        let list = serde_json::from_str::<Option<Vec<Map<String, Value>>>>(text);
        list.is_ok_and(|list| list.iter().flatten().all(|it| is_valid(it) == Some(true)))
    },
};

/// A list of tolerations.
pub(in crate::server::rules) fn tolerations(tolerations: Field) {
    for toleration in tolerations.items() {
        let (key, operator) = (toleration.at("key").filled(), toleration.at("operator"));
        key.format(QUALIFIED_NAME);
        match operator.text() {
            "Exists" if !toleration.at("value").is_zero() => {
                operator.fail(Code::Forbidden, "`Exists` cannot go with a `value`");
            }
            "" | "Equal" if !key.is_set() => {
                operator.expected(Code::InvalidValue, "`Exists` when there is no `key`");
            }
            "" | "Equal" => _ = toleration.at("value").format(LABEL_VALUE),
            _ => _ = operator.one_of(&["Equal", "Exists"]),
        }
        let effect = toleration.at("effect");
        if toleration.at("tolerationSeconds").is_set() && effect.text() != "NoExecute" {
            effect.expected(Code::InvalidValue, "`NoExecute` when `tolerationSeconds` is set");
        } else {
            effect.one_of(EFFECTS);
        }
    }
}

/// `None` for a wrong type. Here the server reads field names in any case.
fn is_valid(toleration: &Map<String, Value>) -> Option<bool> {
    let field = |name: &str| {
        let mut given = toleration.iter().filter(|(_, value)| !value.is_null());
        given.rfind(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    };
    let text = |name| field(name).map_or(Some(""), Value::as_str);
    let (key, value, effect) = (text("key")?, text("value")?, text("effect")?);
    let fits_operator = match text("operator")? {
        "Exists" => value.is_empty(),
        "" | "Equal" => !key.is_empty() && (LABEL_VALUE.accepts)(value),
        _ => false,
    };
    let fits_seconds = field("tolerationSeconds").is_none_or(|it| it.is_i64() && effect == "NoExecute");
    Some(
        fits_operator
            && fits_seconds
            && EFFECTS.contains(&effect)
            && (key.is_empty() || is_qualified_name(key)),
    )
}
