//! Between the core's messages and those on the wire.

use std::collections::BTreeMap;

use kmanifest::render::protocol::{
    Condition, ConditionStatus, FunctionRequest, FunctionResponse, FunctionResult, MatchLabels, Ready,
    Requirements, Resource, ResourceSelector, Resources, ResponseMeta, ResultSeverity, SchemaSelector,
    SecretBytes, State, Target,
};

use super::json::{self, Fault};
use super::wire;

// Each value stands at its number.
const CAPABILITIES: [&str; 6] =
    ["UNSPECIFIED", "CAPABILITIES", "REQUIRED_RESOURCES", "CREDENTIALS", "CONDITIONS", "REQUIRED_SCHEMAS"];
const READY: [Ready; 3] = [Ready::Unspecified, Ready::True, Ready::False];
const SEVERITIES: [ResultSeverity; 4] =
    [ResultSeverity::Unspecified, ResultSeverity::Fatal, ResultSeverity::Warning, ResultSeverity::Normal];
const TARGETS: [Target; 3] = [Target::Unspecified, Target::Composite, Target::CompositeAndClaim];
const STATUSES: [ConditionStatus; 4] =
    [ConditionStatus::Unspecified, ConditionStatus::Unknown, ConditionStatus::True, ConditionStatus::False];

/// A struct expression for the core's messages, which are not exhaustive.
macro_rules! made {
    ($type:ident { $($field:ident: $value:expr),* $(,)? }) => {{
        let mut made = $type::default();
        $(made.$field = $value;)*
        made
    }};
}

pub(super) fn request(request: &FunctionRequest) -> wire::Request {
    let capabilities = request.meta.capabilities.iter();
    let capabilities = capabilities.map(|it| number(&CAPABILITIES, &it.trim_start_matches("CAPABILITY_")));
    let found =
        |found: &Resources| wire::Resources { items: found.items.iter().map(write_resource).collect() };
    wire::Request {
        meta: Some(wire::RequestMeta { tag: request.meta.tag.clone(), capabilities: capabilities.collect() }),
        observed: Some(write_state(&request.observed)),
        desired: Some(write_state(&request.desired)),
        input: request.input.as_ref().map(json::write),
        context: request.context.as_ref().map(json::write),
        extra_resources: each(&request.extra_resources, found),
        credentials: each(&request.credentials, |it| wire::Credentials {
            credential_data: (it.credential_data.as_ref())
                .map(|it| wire::CredentialData { data: each(&it.data, |bytes| bytes.0.clone()) }),
        }),
        required_resources: each(&request.required_resources, found),
        required_schemas: each(&request.required_schemas, |it| wire::Schema {
            openapi_v3: it.openapi_v3.as_ref().map(json::write),
        }),
    }
}

fn write_state(state: &State) -> wire::State {
    wire::State {
        composite: (state.composite != Resource::default()).then(|| write_resource(&state.composite)),
        resources: each(&state.resources, write_resource),
    }
}

fn write_resource(resource: &Resource) -> wire::Resource {
    wire::Resource {
        resource: resource.resource.as_ref().map(json::write),
        connection_details: each(&resource.connection_details, |bytes| bytes.0.clone()),
        ready: number(&READY, &resource.ready),
    }
}

pub(super) fn response(response: wire::Response) -> Result<FunctionResponse, Fault> {
    let (meta, desired) = (response.meta.unwrap_or_default(), response.desired.unwrap_or_default());
    let ttl = meta.ttl.map(|it| format!("{}s", it.seconds as f64 + f64::from(it.nanos) / 1e9));
    let resources = desired.resources.into_iter().map(|(key, it)| Ok((key, read_resource(it)?)));
    Ok(made!(FunctionResponse {
        meta: made!(ResponseMeta { tag: meta.tag, ttl: ttl }),
        desired: made!(State {
            composite: read_resource(desired.composite.unwrap_or_default())?,
            resources: resources.collect::<Result<_, Fault>>()?,
        }),
        results: response.results.into_iter().map(result).collect(),
        context: response.context.map(json::read).transpose()?,
        requirements: requirements(&response.requirements.unwrap_or_default()),
        conditions: response.conditions.into_iter().map(condition).collect(),
        output: response.output.map(json::read).transpose()?,
    }))
}

fn read_resource(resource: wire::Resource) -> Result<Resource, Fault> {
    Ok(made!(Resource {
        resource: resource.resource.map(json::read).transpose()?,
        connection_details: each(&resource.connection_details, |bytes| SecretBytes(bytes.clone())),
        ready: choice(&READY, resource.ready),
    }))
}

fn requirements(asked: &wire::Requirements) -> Requirements {
    let selector = |it: &wire::ResourceSelector| {
        made!(ResourceSelector {
            api_version: it.api_version.clone(),
            kind: it.kind.clone(),
            match_name: it.match_name.clone(),
            match_labels: it.match_labels.as_ref().map(|it| made!(MatchLabels { labels: it.labels.clone() })),
            namespace: it.namespace.clone(),
        })
    };
    let schema = |it: &wire::SchemaSelector| {
        made!(SchemaSelector { api_version: it.api_version.clone(), kind: it.kind.clone() })
    };
    made!(Requirements {
        extra_resources: each(&asked.extra_resources, selector),
        resources: each(&asked.resources, selector),
        schemas: each(&asked.schemas, schema),
    })
}

fn result(result: wire::FunctionResult) -> FunctionResult {
    made!(FunctionResult {
        severity: choice(&SEVERITIES, result.severity),
        message: result.message,
        reason: result.reason,
        target: result.target.map(|it| choice(&TARGETS, it)),
    })
}

fn condition(condition: wire::Condition) -> Condition {
    made!(Condition {
        r#type: condition.r#type,
        status: choice(&STATUSES, condition.status),
        reason: condition.reason,
        message: condition.message,
        target: condition.target.map(|it| choice(&TARGETS, it)),
    })
}

fn each<T, U>(map: &BTreeMap<String, T>, convert: impl Fn(&T) -> U) -> BTreeMap<String, U> {
    map.iter().map(|(key, value)| (key.clone(), convert(value))).collect()
}

fn number<T: PartialEq>(choices: &[T], chosen: &T) -> i32 {
    (0..).zip(choices).find(|(_, it)| *it == chosen).map_or(0, |(number, _)| number)
}

/// A number from a later protocol counts as unspecified.
fn choice<T: Copy + Default>(choices: &[T], number: i32) -> T {
    usize::try_from(number).ok().and_then(|at| choices.get(at)).copied().unwrap_or_default()
}
