//! Writes the conformance cases as Kotlin calls, so that its compiler checks every name and type.

use std::fs;

use anyhow::{Context, Result, ensure};
use heck::{ToShoutySnakeCase, ToUpperCamelCase};
use kmanifest_testkit::repository;
use serde_json::Value;

use crate::generate::model::{Model, Type};
use crate::generate::uniffi::OPEN_ENUM;
use crate::generate::uniffi::surface::FOR_HANDLES;

pub(super) fn source() -> Result<String> {
    let model = Model::of_core()?;
    let mut tests = String::new();
    for file in fs::read_dir(repository().join("tests/conformance/cases"))? {
        let cases: Vec<Value> = serde_json::from_slice(&fs::read(file?.path())?)?;
        for case in cases.into_iter().filter(|case| case["operation"] != FOR_HANDLES) {
            let check = check(&model, &case).with_context(|| format!("in the case {}", case["name"]))?;
            tests += &format!("Test({}) {{ {check} }},\n", string(text(&case["name"])?));
        }
    }
    ensure!(!tests.is_empty(), "there are no conformance cases");
    Ok(format!("import kmanifest.*\n\nval cases = listOf<Test>(\n{tests})\n"))
}

fn check(model: &Model, case: &Value) -> Result<String> {
    let operation = model.operations.iter().find(|operation| case["operation"] == operation.name);
    let operation = operation.context("there is no such operation")?;
    let mut call = format!("{}({})", operation.name, arguments(model, &operation.request, &case["request"])?);
    if let Some(schemas) = case.get("schemas") {
        call = format!("Schemas({}).{call}", arguments(model, "SchemasRequest", schemas)?);
    }
    let Some(failure) = case.get("failure") else {
        return Ok(format!("same({call}, {})", literal(model, &operation.answer, &case["answer"])?));
    };
    let diagnostic = Type::Record("Diagnostic".into());
    Ok(format!(
        "val thrown = fails<KmanifestException.{}> {{ {call} }}; same(thrown.error, {}); same(thrown.diagnostics, {})",
        text(&failure["class"])?.to_upper_camel_case(),
        literal(model, &diagnostic, &failure["error"])?,
        literal(model, &Type::List(diagnostic.into()), &failure["diagnostics"])?
    ))
}

fn arguments(model: &Model, record: &str, value: &Value) -> Result<String> {
    let record = model.requests.iter().chain(&model.answers).find(|known| known.name == record);
    let fields = &record.context("there is no such record")?.fields;
    let argument = |(name, value): (&String, &Value)| {
        let field = fields.iter().find(|field| field.name == *name).context("there is no such field")?;
        let is_null = field.nullable && value.is_null();
        Ok(format!(
            "`{name}` = {}, ",
            if is_null { "null".into() } else { literal(model, &field.value, value)? }
        ))
    };
    value.as_object().context("expected a map")?.iter().map(argument).collect()
}

fn literal(model: &Model, expected: &Type, value: &Value) -> Result<String> {
    Ok(match expected {
        Type::Bool => value.to_string(),
        Type::Count => format!("{value}L"),
        Type::Float => format!("{:?}", value.as_f64().context("expected a number")?),
        Type::String => string(text(value)?),
        Type::Bytes => format!("java.util.Base64.getDecoder().decode({})", string(text(value)?)),
        Type::Json | Type::Object => string(&value.to_string()),
        Type::Enum(name) if name == OPEN_ENUM => string(text(value)?),
        Type::Enum(name) => format!("{name}.{}", text(value)?.to_shouty_snake_case()),
        Type::Record(name) => format!("{name}({})", arguments(model, name, value)?),
        Type::List(item) => {
            let items = value.as_array().context("expected a list")?.iter();
            let items: Result<Vec<_>> = items.map(|value| literal(model, item, value)).collect();
            format!("listOf({})", items?.join(", "))
        }
        Type::Map(item) => {
            let entry = |(key, value): (&String, _)| {
                Ok(format!("{} to {}", string(key), literal(model, item, value)?))
            };
            let entries: Result<Vec<_>> =
                value.as_object().context("expected a map")?.iter().map(entry).collect();
            format!("mapOf({})", entries?.join(", "))
        }
    })
}

/// In Kotlin, `$` starts a template.
fn string(text: &str) -> String {
    let escape = |character: char| match character {
        '"' | '\\' | '$' => format!("\\{character}"),
        _ if character.is_control() => format!("\\u{:04x}", u32::from(character)),
        _ => character.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

fn text(value: &Value) -> Result<&str> {
    value.as_str().context("expected a string")
}
