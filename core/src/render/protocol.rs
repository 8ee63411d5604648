//! The messages of Crossplane's RunFunction protocol. With serde they have protobuf's JSON form.
//!
//! Every number crosses the protocol as a double. Here, the whole ones are integers.

use std::collections::BTreeMap;
use std::fmt;

use base64::Engine;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use super::InputError;
use crate::gostd::base64::{BASE64, Bytes};

macro_rules! messages {
    ($(
        $(#[$meta:meta])*
        struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)* }
        $(+ { $($private:tt)* })?
    )*) => {$(
        $(#[$meta])*
        #[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields, rename_all = "camelCase")]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_meta])* #[serde(skip_serializing_if = "is_default")] pub $field: $type,)*
            $($($private)*)?
        }

        /// Leaves out the fields, which may hold credentials.
        impl fmt::Debug for $name {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )*};
}

macro_rules! choices {
    ($($(#[$meta:meta])* enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $wire:literal,)* })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_meta])* #[serde(rename = $wire)] $variant,)*
        }
    )*};
}

messages! {
    /// What a function is given.
    struct FunctionRequest {
        /// About the request.
        meta: RequestMeta,
        /// The XR and its composed resources as they are.
        observed: State,
        /// What the earlier steps have asked for.
        desired: State,
        /// The step's `input`.
        input: Option<Map<String, Value>>,
        /// What the earlier steps have passed on.
        context: Option<Map<String, Value>>,
        /// The answers to [`Requirements::extra_resources`].
        extra_resources: BTreeMap<String, Resources>,
        /// The step's credentials, by name.
        credentials: BTreeMap<String, Credentials>,
        /// The answers to [`Requirements::resources`]. One that nothing matches is there, with no items.
        required_resources: BTreeMap<String, Resources>,
        /// The answers to [`Requirements::schemas`].
        required_schemas: BTreeMap<String, Schema>,
    }

    /// What a function answers. Its desired state and context replace those of the request.
    struct FunctionResponse {
        /// About the response.
        meta: ResponseMeta,
        /// All that is to exist.
        desired: State,
        /// Remarks and failures.
        results: Vec<FunctionResult>,
        /// For the later steps.
        context: Option<Map<String, Value>>,
        /// What it wants to be called again with.
        requirements: Requirements,
        /// For the XR's status.
        conditions: Vec<Condition>,
        /// Compositions do not use it.
        output: Option<Map<String, Value>>,
    } + {
        /// Our own warnings about a built-in function's input. Upstream has no result for them.
        #[serde(skip)]
        pub(super) remarks: Vec<InputError>,
    }

    /// About a request.
    struct RequestMeta {
        /// The same for equal requests.
        tag: String,
        /// Such as `CAPABILITY_CREDENTIALS`.
        capabilities: Vec<String>,
    }

    /// About a response.
    struct ResponseMeta {
        /// That of the request.
        tag: String,
        /// How long it may be cached, such as `60s`.
        ttl: Option<String>,
    }

    /// An XR and its composed resources.
    struct State {
        /// The XR.
        composite: Resource,
        /// By their names in the Composition.
        resources: BTreeMap<String, Resource>,
    }

    /// One object.
    struct Resource {
        /// The object.
        resource: Option<Map<String, Value>>,
        /// By their keys.
        connection_details: BTreeMap<String, SecretBytes>,
        /// Whether a desired one is ready.
        ready: Ready,
    }

    /// The objects that a selector matches.
    struct Resources {
        /// The objects.
        items: Vec<Resource>,
    }

    /// One credential of a step.
    struct Credentials {
        /// From a Secret.
        credential_data: Option<CredentialData>,
    }

    /// The data of a Secret.
    struct CredentialData {
        /// By their keys.
        data: BTreeMap<String, SecretBytes>,
    }

    /// What a function asks for, under names of its choice.
    struct Requirements {
        /// As `resources`, in the way of Crossplane 1.
        extra_resources: BTreeMap<String, ResourceSelector>,
        /// Objects.
        resources: BTreeMap<String, ResourceSelector>,
        /// The OpenAPI schemas of kinds.
        schemas: BTreeMap<String, SchemaSelector>,
    }

    /// Picks objects by name or by labels, or else all of a kind.
    struct ResourceSelector {
        /// Such as `v1`.
        api_version: String,
        /// Such as `ConfigMap`.
        kind: String,
        /// One name.
        match_name: Option<String>,
        /// Labels, in place of a name.
        match_labels: Option<MatchLabels>,
        /// With none, a name is that of a cluster-scoped object, and labels are sought in every namespace.
        namespace: Option<String>,
    }

    /// Labels that must all match.
    struct MatchLabels {
        /// By their keys.
        labels: BTreeMap<String, String>,
    }

    /// Picks the schema of a kind.
    struct SchemaSelector {
        /// Such as `v1`.
        api_version: String,
        /// Such as `ConfigMap`.
        kind: String,
    }

    /// The schema of a kind.
    struct Schema {
        /// With its references inlined. An unknown kind has none.
        openapi_v3: Option<Map<String, Value>>,
    }

    /// A remark or a failure.
    struct FunctionResult {
        /// A fatal one fails the render.
        severity: ResultSeverity,
        /// For people.
        message: String,
        /// One word, for programs.
        reason: Option<String>,
        /// Who is told.
        target: Option<Target>,
    } + {
        /// Where in its input a built-in function has found the cause.
        #[serde(skip)]
        pub(super) fault: Option<InputError>,
    }

    /// A condition for the XR's status.
    struct Condition {
        /// Such as `DatabaseReady`.
        r#type: String,
        /// Whether it holds.
        status: ConditionStatus,
        /// One word, for programs.
        reason: String,
        /// For people.
        message: Option<String>,
        /// Who gets it.
        target: Option<Target>,
    }
}

choices! {
    /// Whether a desired object is ready.
    enum Ready {
        /// The function does not say.
        #[default]
        Unspecified = "READY_UNSPECIFIED",
        /// It is.
        True = "READY_TRUE",
        /// It is not.
        False = "READY_FALSE",
    }

    /// How much a result matters.
    enum ResultSeverity {
        /// Counts as a warning.
        #[default]
        Unspecified = "SEVERITY_UNSPECIFIED",
        /// The render fails.
        Fatal = "SEVERITY_FATAL",
        /// Something is doubtful.
        Warning = "SEVERITY_WARNING",
        /// A remark.
        Normal = "SEVERITY_NORMAL",
    }

    /// Who a result or a condition is for.
    enum Target {
        /// Counts as the XR.
        #[default]
        Unspecified = "TARGET_UNSPECIFIED",
        /// The XR.
        Composite = "TARGET_COMPOSITE",
        /// The XR and its claim.
        CompositeAndClaim = "TARGET_COMPOSITE_AND_CLAIM",
    }

    /// Whether a condition holds.
    enum ConditionStatus {
        /// Counts as unknown.
        #[default]
        Unspecified = "STATUS_CONDITION_UNSPECIFIED",
        /// It is not known.
        Unknown = "STATUS_CONDITION_UNKNOWN",
        /// It does.
        True = "STATUS_CONDITION_TRUE",
        /// It does not.
        False = "STATUS_CONDITION_FALSE",
    }
}

/// A credential or a connection detail. In JSON it is base64.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct SecretBytes(pub Vec<u8>);

impl fmt::Debug for SecretBytes {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(crate::redact::MASK)
    }
}

impl Serialize for SecretBytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for SecretBytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Bytes::deserialize(deserializer).map(|bytes| Self(bytes.0))
    }
}

impl FunctionResponse {
    /// A response that changes nothing: it has the request's desired state and context.
    pub fn to(request: &FunctionRequest) -> Self {
        Self {
            meta: ResponseMeta { tag: request.meta.tag.clone(), ttl: Some("60s".to_owned()) },
            desired: request.desired.clone(),
            context: request.context.clone(),
            ..Self::default()
        }
    }

    /// Adds a result for the XR.
    pub fn report(&mut self, severity: ResultSeverity, message: impl Into<String>) {
        let (message, target) = (message.into(), Some(Target::Composite));
        self.results.push(FunctionResult { severity, message, target, ..FunctionResult::default() });
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
