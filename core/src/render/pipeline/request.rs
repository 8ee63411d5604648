//! Fills a step's request with its input, its credentials, and what it requires.

use std::collections::BTreeMap;

use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use super::Step;
use crate::diagnostic::{Code, Diagnostic, Error, quote};
use crate::gostd::hex::hex;
use crate::object::Read;
use crate::path::Path;
use crate::render::Profile;
use crate::render::objects::on_wire;
use crate::render::observed::secret_data;
use crate::render::protocol::{
    CredentialData, Credentials, FunctionRequest, MatchLabels, Requirements, ResourceSelector, SchemaSelector,
};
use crate::render::resolve::PYTHONIC;
use crate::render::size::Size;
use crate::render::store::Store;

/// Each requirement gets its own copy of what it selects.
const MOST_MIB_OF_ANSWERS: usize = 128;
const CAPABILITIES: [&str; 5] =
    ["CAPABILITIES", "REQUIRED_RESOURCES", "CREDENTIALS", "CONDITIONS", "REQUIRED_SCHEMAS"];

/// Gives what the step itself requires. The path of an error is from the step.
pub(super) async fn prepare(
    request: &mut FunctionRequest,
    step: &Step<'_>,
    store: &Store<'_>,
) -> Result<Requirements, Error> {
    request.meta.capabilities = CAPABILITIES.map(|name| format!("CAPABILITY_{name}")).into();
    request.input = step.settings["input"].is_object().then(|| on_wire(&step.settings["input"]));
    // It would otherwise file its counters in the context under a name that differs from run to run.
    if let Some(input) = request.input.as_mut().filter(|_| step.function.identity == PYTHONIC) {
        input.entry("step").or_insert_with(|| step.name().into());
    }
    for (position, credential) in step.settings["credentials"].items().iter().enumerate() {
        let reference = &credential["secretRef"];
        if credential["source"] != "Secret" || reference.is_null() {
            continue;
        }
        let (namespace, name) = (reference["namespace"].text(), reference["name"].text());
        let secret = store.secret(namespace, name).await?.ok_or_else(|| {
            Diagnostic::error(
                Code::InvalidComposition,
                format!("there is no Secret {} in {}", quote(name), quote(namespace)),
            )
            .with_path(Path::of_keys(&["credentials"]).index(position).key("secretRef"))
            .with_help("give it among the function credentials")
        })?;
        let credential_data = Some(CredentialData { data: secret_data(&secret)? });
        request.credentials.insert(credential["name"].text().to_owned(), Credentials { credential_data });
    }
    let bootstrap = bootstrap(&step.settings["requirements"]);
    answer(request, &bootstrap, &Requirements::default(), step.xr, store).await?;
    Ok(bootstrap)
}

fn bootstrap(requirements: &Value) -> Requirements {
    let owned = |value: &Value| value.as_str().map(str::to_owned);
    let named =
        |it: &Value| ["requirementName", "apiVersion", "kind"].map(|field| it[field].text().to_owned());
    let resource = |it: &Value| {
        let [name, api_version, kind] = named(it);
        let labels = it["matchLabels"].as_object().filter(|_| it["name"].is_null());
        let labels = labels
            .map(|labels| labels.iter().map(|(key, value)| (key.clone(), value.text().to_owned())).collect());
        let (match_name, namespace) = (owned(&it["name"]), owned(&it["namespace"]));
        (
            name,
            ResourceSelector {
                api_version,
                kind,
                match_name,
                match_labels: labels.map(|labels| MatchLabels { labels }),
                namespace,
            },
        )
    };
    let schema = |it: &Value| {
        let [name, api_version, kind] = named(it);
        (name, SchemaSelector { api_version, kind })
    };
    Requirements {
        resources: requirements["requiredResources"].items().iter().map(resource).collect(),
        schemas: requirements["requiredSchemas"].items().iter().map(schema).collect(),
        ..Requirements::default()
    }
}

/// Puts the answers in place of any earlier ones, and tells whether they differ.
pub(super) async fn answer(
    request: &mut FunctionRequest,
    bootstrap: &Requirements,
    asked: &Requirements,
    xr: &Value,
    store: &Store<'_>,
) -> Result<bool, Error> {
    let (mut required, mut extra, mut schemas) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
    let mut room = MOST_MIB_OF_ANSWERS << 20;
    for requirements in [bootstrap, asked] {
        for (selectors, answers) in
            [(&requirements.resources, &mut required), (&requirements.extra_resources, &mut extra)]
        {
            for (name, selector) in selectors {
                let found = store.select(selector, xr).await?;
                found.items.iter().try_for_each(|item| take_room(&mut room, item.resource.as_ref()))?;
                answers.insert(name.clone(), found);
            }
        }
        for (name, selector) in &requirements.schemas {
            let found = store.schema(selector).await?;
            take_room(&mut room, found.openapi_v3.as_ref())?;
            schemas.insert(name.clone(), found);
        }
    }
    let differs = (&required, &extra, &schemas)
        != (&request.required_resources, &request.extra_resources, &request.required_schemas);
    (request.required_resources, request.extra_resources, request.required_schemas) =
        (required, extra, schemas);
    Ok(differs)
}

fn take_room(room: &mut usize, answer: Option<&Map<String, Value>>) -> Result<(), Error> {
    *room = room.checked_sub(answer.map_or(0, |it| Size::of_map(it).bytes)).ok_or_else(|| {
        let message = format!("what it requires is larger than the limit of {MOST_MIB_OF_ANSWERS} MiB");
        Error::new(Code::LimitExceeded, message).with_help("select fewer objects, by name or by labels")
    })?;
    Ok(())
}

/// A function may cache its response under the tag, so it has to follow from all that the request holds.
pub(super) fn tag(request: &mut FunctionRequest, profile: Profile) {
    request.meta.tag.clear();
    if profile == Profile::Current {
        request.meta.tag = hex(&Sha256::digest(serde_json::to_vec(request).unwrap_or_default()));
    }
}
