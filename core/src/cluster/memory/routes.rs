//! Finds what a request asks for.

use serde_json::Value;

use super::call::{Call, in_version};
use super::form::Form;
use super::refusal::{Outcome, Refusal};
use super::store::{Key, Store};
use super::watch::Watch;
use super::{delete, discovery, list, scale, write};
use crate::cluster::Request;
use crate::gostd::url::{parse_query, unescape_text};

const AGGREGATED: &str = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList";

pub(super) enum Answer {
    Object { status: u16, body: Value, warnings: Vec<String> },
    Text { content_type: &'static str, text: String },
    Watch(Box<Watch>),
}

impl From<Value> for Answer {
    fn from(body: Value) -> Self {
        Self::Object { status: 200, body, warnings: Vec::new() }
    }
}

pub(super) fn answer(store: &mut Store, request: &Request) -> Outcome<Answer> {
    let (path, query) = request.path.split_once('?').unwrap_or((&request.path, ""));
    let unescape = |step: &str| unescape_text(step).unwrap_or_else(|| step.to_owned());
    let steps: Vec<_> = path.split('/').filter(|step| !step.is_empty()).map(unescape).collect();
    let steps: Vec<_> = steps.iter().map(String::as_str).collect();
    let (api_version, rest) = match steps.as_slice() {
        ["api", version, rest @ ..] if !rest.is_empty() => ((*version).to_owned(), rest),
        ["apis", group, version, rest @ ..] if !rest.is_empty() => (format!("{group}/{version}"), rest),
        other => return about_itself(store, request, other),
    };
    let (namespace, rest) = match rest {
        ["namespaces", _, "status" | "finalize"] => ("", rest),
        ["namespaces", namespace, rest @ ..] if !rest.is_empty() => (*namespace, rest),
        _ => ("", rest),
    };
    let (plural, name, subresource) = match *rest {
        [plural] => (plural, "", ""),
        [plural, name] => (plural, name, ""),
        [plural, name, subresource] => (plural, name, subresource),
        _ => return Err(Refusal::no_such_path()),
    };
    let resource = store.served().find(|known| known.api_version == api_version && known.plural == plural);
    let resource = resource
        .filter(
            |it| if it.namespaced { !namespace.is_empty() || name.is_empty() } else { namespace.is_empty() },
        )
        .filter(|it| subresource.is_empty() || it.subresources.iter().any(|known| known == subresource))
        .ok_or_else(Refusal::no_such_path)?
        .clone();
    let key = Key::new(&resource, namespace, name);
    in_form(store, &Call { request, resource, key, subresource, query: parse_query(query).collect() })
}

fn about_itself(store: &Store, request: &Request, steps: &[&str]) -> Outcome<Answer> {
    let is_aggregated =
        |media: &str| media.contains("as=APIGroupDiscoveryList") && media.split(';').any(|it| it == "v=v2");
    let wants_all_at_once =
        request.header("accept").is_some_and(|accepted| accepted.split(',').any(is_aggregated));
    let answer = match steps {
        ["healthz" | "livez" | "readyz"] => {
            Answer::Text { content_type: "text/plain", text: "ok".to_owned() }
        }
        [root @ ("api" | "apis")] if wants_all_at_once => Answer::Text {
            content_type: AGGREGATED,
            text: discovery::aggregated(store, *root == "api").to_string(),
        },
        _ => discovery::document(store, steps).ok_or_else(Refusal::no_such_path)?.into(),
    };
    if request.method == "GET" { Ok(answer) } else { Err(Refusal::no_such_method()) }
}

fn in_form(store: &mut Store, call: &Call) -> Outcome<Answer> {
    let (form, mut answer) = (Form::of(store, call), dispatch(store, call)?);
    if let Answer::Object { body, .. } = &mut answer {
        let is_list = matches!(verb(call), Some("list" | "deletecollection"));
        *body = if is_list { form.list(body.take(), store.now) } else { form.object(body.take(), store.now) };
    }
    Ok(answer)
}

fn dispatch(store: &mut Store, call: &Call) -> Outcome<Answer> {
    let verb = verb(call).filter(|verb| call.resource.verbs.iter().any(|known| known == verb));
    // A kind that can only be created, such as a review, is a question to a part of the server that is not here.
    let is_stored = call.resource.verbs.iter().any(|known| known == "get");
    match (verb.filter(|_| is_stored).ok_or_else(Refusal::no_such_method)?, call.subresource) {
        ("get" | "update" | "patch", "scale") => scale::answer(store, call),
        ("get", "" | "status") => Ok(in_version(store.find(&call.key)?, &call.resource.api_version).into()),
        ("list", _) => list::list(store, call).map(Answer::from),
        ("watch", _) => Ok(Answer::Watch(Box::new(Watch::open(store, call)?))),
        ("create", _) => write::create(store, call),
        ("update" | "patch", "" | "status") => write::change(store, call),
        ("delete", "") => delete::one(store, call).map(Answer::from),
        ("deletecollection", _) => delete::selected(store, call).map(Answer::from),
        _ => Err(Refusal::new(405, "the in-memory cluster does not do this for this subresource")),
    }
}

fn verb(call: &Call) -> Option<&'static str> {
    let has_place = !call.resource.namespaced || !call.key.namespace.is_empty();
    Some(match (call.request.method.as_str(), call.key.name.is_empty()) {
        ("GET", true) if call.is_on("watch") => "watch",
        ("GET", true) => "list",
        ("GET", false) => "get",
        ("POST", true) if has_place => "create",
        ("PUT", false) => "update",
        ("PATCH", false) => "patch",
        ("DELETE", true) if has_place => "deletecollection",
        ("DELETE", false) => "delete",
        _ => return None,
    })
}
