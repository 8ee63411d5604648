//! Reads the protobuf that Go clients send: `application/vnd.kubernetes.protobuf`.

mod decode;
mod problem;
mod table;
mod time;
mod wire;

use serde_json::{Map, Value};

use problem::Problem;
use wire::Entries;

/// The JSON that the same Go object would have been sent as. An error quotes nothing from the body.
#[doc(hidden)]
pub fn to_json(body: &[u8]) -> Result<Value, String> {
    object(body).map_err(|problem| problem.to_string())
}

/// Opens the envelope, a `runtime.Unknown`, which has the object's type and then its message.
fn object(body: &[u8]) -> Result<Value, Problem> {
    let envelope =
        body.strip_prefix(b"k8s\0").ok_or_else(|| Problem::new("it does not start with `k8s\\0`"))?;
    let envelope = Entries::read(envelope)?;
    let type_meta = envelope.get(1).message()?;
    let type_meta = Entries::read(&type_meta)?;
    let (api_version, kind) = (type_meta.get(1).text()?, type_meta.get(2).text()?);
    // DeleteOptions and its like come with the apiVersion of the object that they are about.
    let fields = table::message(&api_version, &kind).or_else(|| table::message("meta", &kind));
    let fields =
        fields.ok_or_else(|| Problem::new("its apiVersion and kind are not those of a built-in kind"))?;
    let Value::Object(content) = decode::message(fields, envelope.get(2).bytes()?, 0)? else {
        return Err(Problem::new("it is not an object"));
    };
    let mut object =
        Map::from_iter([("apiVersion".into(), api_version.into()), ("kind".into(), kind.into())]);
    object.extend(content);
    Ok(Value::Object(object))
}
