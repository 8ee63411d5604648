//! Filters that write a value in some format, or read it from one.

use base64::Engine;
use minijinja::value::{Kwargs, ValueKind};
use minijinja::{Environment, Error, State, Value};
use serde_json::Value as Json;
use sha2::Digest;

use super::whole_number;
use crate::gostd::base64::{BASE64, bytes};
use crate::template::convert::{from_json, invalid, pay_for_bytes, text, to_data};
use crate::template::data::{Data, Style, json_string};
use crate::template::output::as_fragment;
use crate::template::placement::place;
use crate::yaml;

const NICE: Style = Style { indent: Some(4), sorts_keys: true };

type Write = fn(&Data, Style) -> String;
type Read = fn(&str) -> Result<Json, Error>;

pub(super) fn add_to(environment: &mut Environment) {
    let writers: [(_, Write, _); 5] = [
        ("to_json", Data::json, Style::default()),
        ("tojson", Data::json, Style::default()),
        ("to_nice_json", Data::json, NICE),
        ("to_yaml", write_yaml, Style::default()),
        ("to_nice_yaml", |data, style| write_yaml(data, style) + "\n", NICE),
    ];
    for (name, write, usual) in writers {
        environment.add_filter(
            name,
            move |state: &State, value: Value, indent: Option<Value>, named: Kwargs| {
                let (data, style) = (to_data(state, &value)?, style(usual, indent, &named)?);
                pay_for_bytes(
                    state,
                    data.levels(0).saturating_mul(style.indent.unwrap_or(0)).saturating_mul(2),
                )?;
                Ok::<_, Error>(Value::from_safe_string(write(&data, style)))
            },
        );
    }
    let readers: [(_, Read); 3] = [
        ("from_json", |text| text.parse().map_err(|_| invalid("the text is not JSON"))),
        ("from_yaml", read_one_document),
        ("from_yaml_all", |text| read_documents(text).map(Json::Array)),
    ];
    for (name, read) in readers {
        environment.add_filter(name, move |state: &State, value: Value| {
            // Ansible takes what is no text for YAML that has been read already.
            if name != "from_json" && !matches!(value.kind(), ValueKind::String | ValueKind::Undefined) {
                return Ok(value);
            }
            let placed = as_fragment(state, &value).map(|pieces| place(&pieces, name == "from_json"));
            let source = match placed {
                Some(placed) => placed.map_err(|misfit| invalid(misfit.place.message()))?,
                None => text(state, &value)?,
            };
            let data = from_json(&read(&source)?, &Json::Null);
            to_data(state, &data).map(|_| data)
        });
    }
    environment.add_filter("quote", |state: &State, value: Value| {
        text(state, &value).map(|text| Value::from_safe_string(json_string(&text)))
    });
    environment.add_filter("b64encode", |state: &State, value: Value| {
        text(state, &value).map(|text| BASE64.encode(text))
    });
    environment.add_filter("b64decode", b64decode);
    environment.add_filter("urlencode", urlencode);
    environment.add_filter("hash", hash);
    environment.add_filter("checksum", |state: &State, value: Value| hash(state, value, None));
}

fn style(usual: Style, indent: Option<Value>, named: &Kwargs) -> Result<Style, Error> {
    let indent = whole_number(indent, named, "indent")?.or(usual.indent);
    let sorts_keys = named.get::<Option<bool>>("sort_keys")?.unwrap_or(usual.sorts_keys);
    // Ansible's users pass these to get what is written here anyway: block style, and lines that are not folded.
    named.get::<Option<Value>>("width")?;
    if named.get::<Option<bool>>("default_flow_style")? == Some(true) {
        return Err(invalid("YAML is written in block style; use `to_json` for brackets"));
    }
    named.assert_all_used().map(|()| Style { indent, sorts_keys })
}

/// With no final line break.
fn write_yaml(data: &Data, style: Style) -> String {
    // As in PyYAML, any other indentation counts as 2.
    let mut written =
        data.yaml(Style { indent: style.indent.filter(|step| (2..10).contains(step)), ..style });
    // Blank lines at the end of a block would depend on what the template has next.
    if written.ends_with("\n\n") {
        return data.json(Style { indent: None, ..style });
    }
    written.pop();
    written
}

/// The reader's own message may name a key of the text, which is a value here.
fn read_documents(text: &str) -> Result<Vec<Json>, Error> {
    yaml::read(text).map_err(|error| {
        invalid(format!("the text is not YAML, at its line {}", error.diagnostic().line.unwrap_or(1)))
    })
}

fn read_one_document(text: &str) -> Result<Json, Error> {
    let mut documents = read_documents(text)?;
    let last = documents.pop().unwrap_or_default();
    if documents.is_empty() {
        Ok(last)
    } else {
        Err(invalid("the text has several documents; use `from_yaml_all`"))
    }
}

fn b64decode(state: &State, value: Value) -> Result<String, Error> {
    let decoded =
        bytes(&Json::from(text(state, &value)?)).ok_or_else(|| invalid("the text is not base64"))?;
    String::from_utf8(decoded).map_err(|_| invalid("the decoded bytes are not UTF-8 text"))
}

/// As Jinja's: a text as a URL's path, and a map or a list of pairs as its query.
fn urlencode(state: &State, value: Value) -> Result<String, Error> {
    let encode = |value: &Value, is_query: bool| {
        let byte = |byte: u8| match byte {
            b' ' if is_query => "+".to_owned(),
            b'/' if !is_query => "/".to_owned(),
            _ if byte.is_ascii_alphanumeric() || b"_.-~".contains(&byte) => char::from(byte).into(),
            _ => format!("%{byte:02X}"),
        };
        text(state, value).map(|text| text.bytes().map(byte).collect::<String>())
    };
    if !matches!(value.kind(), ValueKind::Map | ValueKind::Seq | ValueKind::Iterable) {
        return encode(&value, false);
    }
    to_data(state, &value)?;
    let pair = |item: Value| {
        let (name, field) = match value.kind() {
            ValueKind::Map => (item.clone(), value.get_item(&item)?),
            _ => (item.get_item_by_index(0)?, item.get_item_by_index(1)?),
        };
        Ok(format!("{}={}", encode(&name, true)?, encode(&field, true)?))
    };
    Ok(value.try_iter()?.map(pair).collect::<Result<Vec<_>, Error>>()?.join("&"))
}

fn hash(state: &State, value: Value, algorithm: Option<&str>) -> Result<String, Error> {
    let text = text(state, &value)?;
    let digest = match algorithm.unwrap_or("sha1") {
        "sha1" => sha1::Sha1::digest(text).to_vec(),
        "sha256" => sha2::Sha256::digest(text).to_vec(),
        "sha512" => sha2::Sha512::digest(text).to_vec(),
        _ => return Err(invalid("the hash must be `sha1`, `sha256` or `sha512`")),
    };
    Ok(digest
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .filter_map(|half| char::from_digit(half.into(), 16))
        .collect())
}
