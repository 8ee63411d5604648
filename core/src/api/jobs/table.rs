//! The table of jobs.

use serde_json::Value;

#[cfg(feature = "render")]
use super::operations::render;
use super::operations::{batches, cluster, handles, objects, state, streams, waits};
use super::scope::{Scope, encode};
use crate::api::operations::drift::DiffReport;
use crate::api::operations::load::Object;
use crate::api::operations::validate::ValidationReport;
use crate::api::{Failure, request};
use crate::cluster::{
    BoxFuture, Discovery, Everything, Imported, List, Plan, PulledSchemas, Refreshed, Report, Written,
};
use crate::diagnostic::{Code, Error, quote};
use crate::readiness::Readiness;
use crate::schema::Resource;

type Work = BoxFuture<'static, Result<Value, Failure>>;

macro_rules! jobs {
    ($(#[doc = $doc:literal] $(#[cfg(feature = $feature:literal)])? $name:literal $run:ident::$function:ident($request:ty) -> $sort:ident $answer:ty;)*) => {
        pub(super) fn start(operation: &str, request: Value, scope: Scope) -> Result<Work, Failure> {
            match operation {
                $($(#[cfg(feature = $feature)])? $name => {
                    let request: $request = request::decode(request)?;
                    Ok(Box::pin(async move { encode($run::$function(request, &scope).await?) }))
                })*
                _ => Err(Error::new(Code::Unsupported, format!("this build has no operation {}", quote(operation))).into()),
            }
        }

        #[cfg(feature = "describe")]
        pub(super) fn describe(description: &mut crate::api::description::Description) {
            $($(#[cfg(feature = $feature)])? description.add_job::<$request, $answer>($name, $doc, stringify!($sort) == "many");)*
        }

        // Keeps the answers' types in use where they are not described.
        const _: fn() = || { $($(#[cfg(feature = $feature)])? let _: Option<$answer> = None;)* };
    };
}

jobs! {
    /// Finds the cluster and obtains the credentials, which otherwise the first job does.
    "connect" cluster::connect(cluster::EmptyRequest) -> one cluster::Connected;
    /// Gives the server's version, such as `v1.34.3`.
    "version" cluster::version(cluster::EmptyRequest) -> one String;
    /// Asks anew for everything that the cluster serves.
    "discovery" cluster::discovery(cluster::EmptyRequest) -> one Discovery;
    /// Tells how a kind is served.
    "servedKind" cluster::served_kind(cluster::KindRequest) -> one Resource;
    /// Gives the cluster's schemas, for validation without it.
    "pullSchemas" cluster::pull_schemas(cluster::EmptyRequest) -> one PulledSchemas;
    /// Writes a kubeconfig for child processes, which only its owner can read.
    "writeKubeconfig" cluster::write_kubeconfig(cluster::WriteKubeconfigRequest) -> one bool;
    /// Has a cluster in memory serve a kind that has no schema.
    "registerKind" cluster::register_kind(cluster::RegisterKindRequest) -> one bool;
    /// Sends any request, as for a subresource. A status that is no success is an error.
    "raw" cluster::raw(cluster::RawRequest) -> one cluster::RawResponse;

    /// Gives an object, if it exists.
    "get" objects::get(objects::GetRequest) -> one objects::Found;
    /// Gives the objects of one kind.
    "list" objects::list(objects::ListRequest) -> one List;
    /// Gives every object of every kind that can be listed.
    "everything" objects::everything(objects::EverythingRequest) -> one Everything;
    /// Creates an object.
    "create" objects::create(objects::WriteRequest) -> one Written;
    /// Replaces an object.
    "replace" objects::replace(objects::WriteRequest) -> one Written;
    /// Patches an object.
    "patch" objects::patch(objects::PatchObjectRequest) -> one Written;
    /// Asks for an object to be deleted, and tells whether it was there.
    "delete" objects::delete(objects::DeleteRequest) -> one bool;
    /// Gives the Events about an object, oldest first.
    "events" objects::events(objects::TargetRequest) -> one Vec<Object>;
    /// Gives a Pod's log so far.
    "logs" objects::logs(objects::LogsRequest) -> one String;

    /// Tells how far an object has come.
    "readiness" waits::readiness(objects::TargetRequest) -> one Readiness;
    /// Waits for an object to reach a state, and gives it.
    "wait" waits::wait(waits::WaitRequest) -> one objects::Found;
    /// Waits for the object of each manifest.
    "waitAll" waits::wait_all(waits::WaitAllRequest) -> one Report;
    /// Waits until a selector matches objects that are all in a state, and gives them. For a deletion, until it matches none.
    "waitMatching" waits::wait_matching(waits::WaitMatchingRequest) -> one Vec<Object>;

    /// Follows the changes of objects.
    "watch" streams::watch(streams::WatchRequest) -> many streams::WatchEvent;
    /// Follows the Events about an object, from those that exist.
    "watchEvents" streams::watch_events(streams::WatchEventsRequest) -> many streams::WatchEvent;
    /// Follows a Pod's log, line by line.
    "followLogs" streams::follow_logs(objects::LogsRequest) -> many String;

    /// Validates, orders and applies manifests, then waits and prunes if asked to.
    "apply" batches::apply(batches::ApplyRequest) -> one Report;
    /// Shows what an apply would change.
    "diff" batches::diff(batches::ApplyRequest) -> one DiffReport;
    /// Deletes the object of each manifest, in the reverse of the order of an apply.
    "deleteAll" batches::delete_all(batches::DeleteAllRequest) -> one Report;
    /// Checks manifests against the cluster's version and CRDs, and sends none of them.
    "validate" batches::validate(batches::InputsRequest) -> one ValidationReport;

    /// Compares an object with its record.
    "refresh" state::refresh(state::RefreshRequest) -> one Refreshed;
    /// Says what it takes to bring a tracked object to its manifest.
    "plan" state::plan(state::PlanRequest) -> one Plan;
    /// Gives the record and a manifest of an object that something else created.
    "import" state::import(state::ImportRequest) -> one Imported;

    /// Creates a handle's object, or takes the one that exists if that is to be reused.
    "setUp" handles::set_up(handles::SetUpRequest) -> one handles::HandleStep;
    /// Applies a handle's manifest, and fails if that does.
    "applyOne" handles::apply_one(handles::ApplyOneRequest) -> one handles::HandleStep;
    /// Makes one change of a temporary edit.
    "edit" handles::edit(handles::EditRequest) -> one handles::HandleStep;
    /// Deletes what was created and restores what was edited, last first, and goes on after a failure.
    "undo" handles::undo(handles::UndoRequest) -> one handles::HandleStep;
    /// Waits for what `undo` has deleted. Unlike the jobs above, it may be interrupted.
    "waitUntilGone" handles::wait_until_gone(handles::UndoRequest) -> one handles::HandleStep;

    /// Gives the selected objects at first and after each change, for a predicate to judge, and fails when the time is up.
    "waitCandidates" waits::wait_candidates(waits::WaitCandidatesRequest) -> many Vec<Object>;

    /// Renders a Crossplane Composition.
    #[cfg(feature = "render")]
    "render" render::render(render::RenderJobRequest) -> one render::RenderOutcome;
}
