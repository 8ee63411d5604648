//! The functions that function-go-templating adds.

use std::rc::Rc;

use super::call::{Call, string};
use super::encoding::{PARSED_GROWTH, decode_base64};
use super::values::deep_copy;
use super::{Function, dates};
use crate::gostd::time::Time;
use crate::render::go::value::{ANY_LIST, ANY_MAP, Outcome, Struct, Val};
use crate::render::go::yaml;

const BYTES_MAP: &str = "map[string][]uint8";

pub(super) const FUNCTIONS: &[Function] = &[
    // The evaluator runs it.
    Function("include", "sa", |_| Ok(Val::Nil)),
    Function("setResourceNameAnnotation", "s", |call| {
        string([b"gotemplating.fn.crossplane.io/composition-resource-name: ", call.bytes(0)].concat())
    }),
    Function("toYaml", "a", |call| {
        let value = call.any(0);
        string(call.written(|out| yaml::write(out, value))?)
    }),
    Function("fromYaml", "s", |call| {
        call.runtime.has_room(call.bytes(0).len().saturating_mul(2 * PARSED_GROWTH))?;
        call.runtime.work(50 + call.bytes(0).len())?;
        yaml::read(call.bytes(0))
    }),
    Function("getCompositeResource", "m", |call| map_at(call, &["observed", "composite", "resource"])),
    Function("getComposedResource", "ms", |call| {
        map_at(call, &["observed", "resources", &call.str(1), "resource"])
    }),
    Function("getComposedConnectionDetails", "ms", |call| {
        map_at(call, &["observed", "resources", &call.str(1), "connectionDetails"])
    }),
    Function("getExtraResources", "ms", |call| {
        let under = |field| find(call.any(0), &[field, &call.str(1), "items"]);
        let items = under("requiredResources").or_else(|| under("extraResources"));
        copy_or(call, items, Val::nil_list(ANY_LIST))
    }),
    Function("getExtraResourcesFromContext", "ms", |call| {
        let items = find(
            call.any(0),
            &["context", "apiextensions.crossplane.io/extra-resources", &call.str(1), "items"],
        );
        copy_or(call, items, Val::nil_list(ANY_LIST))
    }),
    Function("getCredentialData", "ms", credential),
    Function("getResourceCondition", "sm", condition),
];

fn find(value: &Val, keys: &[&str]) -> Option<Val> {
    keys.iter().try_fold(value.clone(), |value, key| value.get(key))
}

fn map_at(call: &mut Call, keys: &[&str]) -> Outcome {
    copy_or(call, find(call.any(0), keys), Val::nil_map(ANY_MAP))
}

/// A copy, so that `set` on it leaves the request alone.
fn copy_or(call: &mut Call, found: Option<Val>, nil: Val) -> Outcome {
    match found.filter(|found| found.kind() == nil.kind()) {
        Some(found) => deep_copy(call.runtime, &found, 0),
        None => Ok(nil),
    }
}

fn credential(call: &mut Call) -> Outcome {
    let Some(Val::Map(data)) = find(call.any(0), &["credentials", &call.str(1), "credentialData", "data"])
    else {
        return Ok(Val::nil_map(BYTES_MAP));
    };
    let mut entries = data.entries.borrow().clone();
    for value in entries.values_mut() {
        *value = Val::Bytes(decode_base64(&String::from_utf8_lossy(&call.text(value)?)).into());
    }
    Ok(Val::map_of(BYTES_MAP, entries))
}

fn condition(call: &mut Call) -> Outcome {
    let status = find(call.any(1), &["resource", "status"]).or_else(|| call.any(1).get("status"));
    let conditions = status.and_then(|status| status.get("conditions"));
    let conditions = if let Some(Val::List(list)) = &conditions { &list.items[..] } else { &[] };
    call.runtime.work(50 + conditions.len())?;
    let found = conditions
        .iter()
        .find(|one| matches!(one.get("type"), Some(Val::Str(name)) if *name == *call.bytes(0)));
    let field = |key, default: Val| {
        found
            .and_then(|found| found.get(key))
            .filter(|value| value.kind() == default.kind())
            .unwrap_or(default)
    };
    let changed =
        Time::parse(&String::from_utf8_lossy(&call.text(&field("lastTransitionTime", Val::str("")))?));
    let time = dates::of_type("v1.Time", changed.map_or(dates::ZERO, |time| Time { offset: 0, ..time }));
    let fields = vec![
        ("Type", call.any(0).clone()),
        ("Status", field("status", Val::str(if found.is_some() { "" } else { "Unknown" }))),
        ("LastTransitionTime", time),
        ("Reason", field("reason", Val::str(""))),
        ("Message", field("message", Val::str(""))),
        ("ObservedGeneration", field("observedGeneration", Val::int64(0))),
    ];
    let keys = ["type", "status", "lastTransitionTime", "reason", "message", "observedGeneration"];
    let json = keys.into_iter().zip(&fields).filter_map(|(key, (_, value))| match key {
        "message" | "observedGeneration" if !value.is_true() => None,
        "lastTransitionTime" if changed.is_none() => Some([Val::str(key), Val::Nil]),
        _ => Some([Val::str(key), value.clone()]),
    });
    let json = Val::list(json.flatten());
    Ok(Val::Struct(Rc::new(Struct { type_name: "v1.Condition", fields, text: None, json })))
}
