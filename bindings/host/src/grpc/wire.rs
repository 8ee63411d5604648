//! The messages of the RunFunction protocol by their field numbers. Each `Bytes` is an encoded Struct.

use std::collections::BTreeMap;

use prost::Message;
use prost::bytes::Bytes;

#[derive(PartialEq, Message)]
pub(super) struct Request {
    #[prost(message, optional, tag = "1")]
    pub(super) meta: Option<RequestMeta>,
    #[prost(message, optional, tag = "2")]
    pub(super) observed: Option<State>,
    #[prost(message, optional, tag = "3")]
    pub(super) desired: Option<State>,
    #[prost(bytes = "bytes", optional, tag = "4")]
    pub(super) input: Option<Bytes>,
    #[prost(bytes = "bytes", optional, tag = "5")]
    pub(super) context: Option<Bytes>,
    #[prost(btree_map = "string, message", tag = "6")]
    pub(super) extra_resources: BTreeMap<String, Resources>,
    #[prost(btree_map = "string, message", tag = "7")]
    pub(super) credentials: BTreeMap<String, Credentials>,
    #[prost(btree_map = "string, message", tag = "8")]
    pub(super) required_resources: BTreeMap<String, Resources>,
    #[prost(btree_map = "string, message", tag = "9")]
    pub(super) required_schemas: BTreeMap<String, Schema>,
}

#[derive(PartialEq, Message)]
pub(super) struct Response {
    #[prost(message, optional, tag = "1")]
    pub(super) meta: Option<ResponseMeta>,
    #[prost(message, optional, tag = "2")]
    pub(super) desired: Option<State>,
    #[prost(message, repeated, tag = "3")]
    pub(super) results: Vec<FunctionResult>,
    #[prost(bytes = "bytes", optional, tag = "4")]
    pub(super) context: Option<Bytes>,
    #[prost(message, optional, tag = "5")]
    pub(super) requirements: Option<Requirements>,
    #[prost(message, repeated, tag = "6")]
    pub(super) conditions: Vec<Condition>,
    #[prost(bytes = "bytes", optional, tag = "7")]
    pub(super) output: Option<Bytes>,
}

#[derive(PartialEq, Message)]
pub(super) struct RequestMeta {
    #[prost(string, tag = "1")]
    pub(super) tag: String,
    #[prost(int32, repeated, tag = "2")]
    pub(super) capabilities: Vec<i32>,
}

#[derive(PartialEq, Message)]
pub(super) struct ResponseMeta {
    #[prost(string, tag = "1")]
    pub(super) tag: String,
    #[prost(message, optional, tag = "2")]
    pub(super) ttl: Option<Duration>,
}

#[derive(PartialEq, Message)]
pub(super) struct Duration {
    #[prost(int64, tag = "1")]
    pub(super) seconds: i64,
    #[prost(int32, tag = "2")]
    pub(super) nanos: i32,
}

#[derive(PartialEq, Message)]
pub(super) struct State {
    #[prost(message, optional, tag = "1")]
    pub(super) composite: Option<Resource>,
    #[prost(btree_map = "string, message", tag = "2")]
    pub(super) resources: BTreeMap<String, Resource>,
}

#[derive(PartialEq, Message)]
pub(super) struct Resource {
    #[prost(bytes = "bytes", optional, tag = "1")]
    pub(super) resource: Option<Bytes>,
    #[prost(btree_map = "string, bytes", tag = "2")]
    pub(super) connection_details: BTreeMap<String, Vec<u8>>,
    #[prost(int32, tag = "3")]
    pub(super) ready: i32,
}

#[derive(PartialEq, Message)]
pub(super) struct Resources {
    #[prost(message, repeated, tag = "1")]
    pub(super) items: Vec<Resource>,
}

#[derive(PartialEq, Message)]
pub(super) struct Credentials {
    #[prost(message, optional, tag = "1")]
    pub(super) credential_data: Option<CredentialData>,
}

#[derive(PartialEq, Message)]
pub(super) struct CredentialData {
    #[prost(btree_map = "string, bytes", tag = "1")]
    pub(super) data: BTreeMap<String, Vec<u8>>,
}

#[derive(PartialEq, Message)]
pub(super) struct Requirements {
    #[prost(btree_map = "string, message", tag = "1")]
    pub(super) extra_resources: BTreeMap<String, ResourceSelector>,
    #[prost(btree_map = "string, message", tag = "2")]
    pub(super) resources: BTreeMap<String, ResourceSelector>,
    #[prost(btree_map = "string, message", tag = "3")]
    pub(super) schemas: BTreeMap<String, SchemaSelector>,
}

#[derive(PartialEq, Message)]
pub(super) struct ResourceSelector {
    #[prost(string, tag = "1")]
    pub(super) api_version: String,
    #[prost(string, tag = "2")]
    pub(super) kind: String,
    #[prost(string, optional, tag = "3")]
    pub(super) match_name: Option<String>,
    #[prost(message, optional, tag = "4")]
    pub(super) match_labels: Option<MatchLabels>,
    #[prost(string, optional, tag = "5")]
    pub(super) namespace: Option<String>,
}

#[derive(PartialEq, Message)]
pub(super) struct MatchLabels {
    #[prost(btree_map = "string, string", tag = "1")]
    pub(super) labels: BTreeMap<String, String>,
}

#[derive(PartialEq, Message)]
pub(super) struct SchemaSelector {
    #[prost(string, tag = "1")]
    pub(super) api_version: String,
    #[prost(string, tag = "2")]
    pub(super) kind: String,
}

#[derive(PartialEq, Message)]
pub(super) struct Schema {
    #[prost(bytes = "bytes", optional, tag = "1")]
    pub(super) openapi_v3: Option<Bytes>,
}

#[derive(PartialEq, Message)]
pub(super) struct FunctionResult {
    #[prost(int32, tag = "1")]
    pub(super) severity: i32,
    #[prost(string, tag = "2")]
    pub(super) message: String,
    #[prost(string, optional, tag = "3")]
    pub(super) reason: Option<String>,
    #[prost(int32, optional, tag = "4")]
    pub(super) target: Option<i32>,
}

#[derive(PartialEq, Message)]
pub(super) struct Condition {
    #[prost(string, tag = "1")]
    pub(super) r#type: String,
    #[prost(int32, tag = "2")]
    pub(super) status: i32,
    #[prost(string, tag = "3")]
    pub(super) reason: String,
    #[prost(string, optional, tag = "4")]
    pub(super) message: Option<String>,
    #[prost(int32, optional, tag = "5")]
    pub(super) target: Option<i32>,
}
