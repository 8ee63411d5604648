//! Calls that change one object.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::call::Call;
use super::url::Url;
use super::{Client, FieldValidation};
use crate::cluster::{ObjectRef, Request};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::manifest::ObjectId;
use crate::merge::{self, PatchType};
use crate::object::{Read, group};
use crate::schema::Schemas;
use crate::validate::unfit_values;

/// How to write an object.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct WriteOptions {
    /// Has the server check and answer, but store nothing.
    pub dry_run: bool,
    /// In a server-side apply, takes fields over from other managers.
    pub force_conflicts: bool,
    /// The client's by default.
    pub field_manager: Option<String>,
    /// Such as `status` or `scale`.
    pub subresource: Option<String>,
}

/// The server's answer to a write.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Written {
    /// The object as the server now holds it.
    #[cfg_attr(feature = "describe", schemars(with = "crate::object::Object"))]
    pub object: Value,
    /// Whether it is new.
    pub created: bool,
    /// The server's warnings.
    pub warnings: Vec<Diagnostic>,
}

/// Shows only the identity, since the object may hold secrets.
impl fmt::Debug for Written {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Written({})", ObjectId::of(&self.object))
    }
}

/// How to delete an object.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct DeleteOptions {
    /// What becomes of the objects that it owns.
    pub propagation: Propagation,
    /// Deletes only the object with this uid. Another of the same name counts as none.
    pub uid: Option<String>,
    /// Fails with a conflict if the object has changed since this version.
    pub resource_version: Option<String>,
    /// The seconds that a Pod gets to stop, in place of its own setting.
    pub grace_period_seconds: Option<u32>,
    /// Has the server check and answer, but delete nothing.
    pub dry_run: bool,
}

/// What becomes of the objects that a deleted one owns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Propagation {
    /// They are deleted after it.
    #[default]
    Background,
    /// They are deleted before it.
    Foreground,
    /// They stay.
    Orphan,
}

impl Client {
    /// Creates an object, which may have a `generateName` in place of a name.
    pub async fn create(&self, object: &Value, options: &WriteOptions) -> Result<Written, Error> {
        unfit_values(object).into_iter().next().map_or(Ok(()), Err)?;
        let (resource, target) = self.resolve(&ObjectRef::of(object)?).await?;
        let url = match options.subresource {
            Some(_) => Url::object(&resource, &target)?,
            None => Url::collection(&resource, target.namespace.as_deref())?,
        };
        let request =
            self.request("POST", url, options)?.with_body("application/json", body(object, &target));
        self.write(Call { request, is_repeatable: options.dry_run, sent: Some(object) }).await
    }

    /// Replaces an object. With a `metadata.resourceVersion`, it fails if the object has changed since.
    pub async fn replace(&self, object: &Value, options: &WriteOptions) -> Result<Written, Error> {
        let (resource, target) = self.resolve(&ObjectRef::of(object)?).await?;
        let request = self.request("PUT", Url::object(&resource, &target)?, options)?;
        let request = request.with_body("application/json", body(object, &target));
        // Repeated after it took effect, a guarded write would report a conflict with itself.
        let is_repeatable = options.dry_run || object["metadata"]["resourceVersion"].is_null();
        self.write(Call { request, is_repeatable, sent: Some(object) }).await
    }

    /// The type that a patch has unless its author names one: JSON Patch for a list, and else strategic for a
    /// built-in kind, as in kubectl, and a JSON merge patch for any other.
    pub async fn default_patch_type(&self, target: &ObjectRef, patch: &Value) -> Result<PatchType, Error> {
        if patch.is_array() {
            return Ok(PatchType::Json);
        }
        let (_, target) = self.resolve(target).await?;
        Ok(if is_builtin(&target) { PatchType::Strategic } else { PatchType::Merge })
    }

    /// Patches an object. A patch that names another one is refused, and a custom resource takes no strategic patch.
    pub async fn patch(
        &self,
        target: &ObjectRef,
        patch: &Value,
        patch_type: PatchType,
        options: &WriteOptions,
    ) -> Result<Written, Error> {
        let (_, target) = self.resolve(target).await?;
        let mut named = json!({"metadata": {"name": target.name, "namespace": target.namespace}});
        // Other subresources have kinds of their own, such as `Scale`.
        if options.subresource.as_deref().is_none_or(|name| name == "status") {
            named["apiVersion"] = target.api_version.as_str().into();
            named["kind"] = target.kind.as_str().into();
        }
        merge::check_target(&named, patch)?;
        self.patch_towards(&as_object(patch, &target), &target, patch, patch_type, options).await
    }

    /// `wanted` is the object that the patch aims at, in which an error's field is looked up.
    pub(in crate::cluster) async fn patch_towards(
        &self,
        wanted: &Value,
        target: &ObjectRef,
        patch: &Value,
        patch_type: PatchType,
        options: &WriteOptions,
    ) -> Result<Written, Error> {
        let (resource, target) = self.resolve(target).await?;
        let request = self.request("PATCH", Url::object(&resource, &target)?, options)?;
        let request = request.with_body(patch_type.content_type(), patch.to_string());
        let is_idempotent = patch_type != PatchType::Json && patch["metadata"]["resourceVersion"].is_null();
        self.write(Call { request, is_repeatable: options.dry_run || is_idempotent, sent: Some(wanted) })
            .await
    }

    /// One server-side apply of exactly this object. [`Client::apply`] does all that is needed around it.
    pub async fn apply_server_side(&self, object: &Value, options: &WriteOptions) -> Result<Written, Error> {
        let (resource, target) = self.resolve(&ObjectRef::of(object)?).await?;
        let mut request = self.request("PATCH", Url::object(&resource, &target)?, options)?;
        request.path += if options.force_conflicts { "&force=true" } else { "" };
        let request = request.with_body("application/apply-patch+yaml", as_yaml(&body(object, &target)));
        self.write(Call { request, is_repeatable: true, sent: Some(object) }).await
    }

    /// The request of [`Client::delete`], without its check of what the object holds.
    pub(in crate::cluster) async fn send_delete(
        &self,
        target: &ObjectRef,
        options: &DeleteOptions,
    ) -> Result<bool, Error> {
        let (resource, target) = self.resolve(target).await?;
        let policy = match options.propagation {
            Propagation::Background => "Background",
            Propagation::Foreground => "Foreground",
            Propagation::Orphan => "Orphan",
        };
        let settings = json!({
            "apiVersion": "v1",
            "kind": "DeleteOptions",
            "propagationPolicy": policy,
            "gracePeriodSeconds": options.grace_period_seconds,
            "preconditions": {"uid": options.uid, "resourceVersion": options.resource_version},
            "dryRun": options.dry_run.then_some(["All"]),
        });
        let request = Request::new("DELETE", Url::object(&resource, &target)?);
        let request = request.with_body("application/json", settings.to_string());
        match self.call_and_warn(Call { request, is_repeatable: true, sent: None }).await {
            Err(error) if error.code() == Code::NotFound => Ok(false),
            Err(error) if error.code() == Code::Conflict && error.to_string().contains("UID") => Ok(false),
            answer => answer.map(|_| true),
        }
    }

    fn request(&self, method: &str, url: Url, options: &WriteOptions) -> Result<Request, Error> {
        let validation = match self.options.field_validation {
            FieldValidation::Strict => "Strict",
            FieldValidation::Warn => "Warn",
            FieldValidation::Ignore => "Ignore",
        };
        let url = options.subresource.iter().try_fold(url, |url, name| url.step(name))?;
        let url = url
            .with("fieldManager", Some(options.field_manager.as_ref().unwrap_or(&self.options.field_manager)))
            .with("fieldValidation", Some(validation))
            .with("dryRun", options.dry_run.then_some("All"));
        Ok(Request::new(method, url))
    }

    async fn write(&self, call: Call<'_>) -> Result<Written, Error> {
        let reply = self.call(call).await?;
        Ok(Written { object: reply.object()?, created: reply.status == 201, warnings: reply.warnings })
    }
}

/// Whether the server takes a strategic patch for a resolved target.
pub(in crate::cluster) fn is_builtin(target: &ObjectRef) -> bool {
    let group = group(&target.api_version);
    Schemas::default().builtin_resources().any(|known| known.kind == target.kind && known.group() == group)
}

/// The object, with the version that a bare group stands for.
fn body(object: &Value, target: &ObjectRef) -> String {
    if object["apiVersion"] == *target.api_version {
        return object.to_string();
    }
    let mut object = object.clone();
    object["apiVersion"] = target.api_version.as_str().into();
    object.to_string()
}

/// JSON leaves some characters bare that YAML takes for line breaks, or refuses.
fn as_yaml(json: &str) -> String {
    let mut yaml = String::with_capacity(json.len());
    for letter in json.chars() {
        match letter {
            '\u{7F}'..='\u{9F}' | '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}' => {
                yaml += &format!("\\u{:04x}", u32::from(letter));
            }
            _ => yaml.push(letter),
        }
    }
    yaml
}

/// The values of a patch at their places in an object, where a redactor knows them.
pub(crate) fn as_object(patch: &Value, target: &ObjectRef) -> Value {
    let mut object = Value::Object(patch.as_object().cloned().unwrap_or_default());
    for operation in patch.items() {
        let steps = operation["path"].text().split('/').skip(1);
        let place = steps.fold(&mut object, |place, step| {
            if !place.is_object() {
                *place = Value::Null;
            }
            &mut place[step.replace("~1", "/").replace("~0", "~")]
        });
        if !operation["value"].is_null() {
            *place = operation["value"].clone();
        }
    }
    if let Some(fields) = object.as_object_mut() {
        fields.insert("apiVersion".to_owned(), target.api_version.as_str().into());
        fields.insert("kind".to_owned(), target.kind.as_str().into());
    }
    object
}
