//! Works with live clusters, over any [`Transport`].

mod apply;
mod batch;
mod client;
mod delete;
mod diff;
mod field_path;
mod fields;
pub(crate) mod handle;
mod memory;
mod namespace;
mod order;
mod report;
pub(crate) mod seconds;
mod set;
mod snapshot;
mod state;
mod target;
mod transport;
mod wait;

pub use apply::{ApplyOptions, Recreate};
pub use client::{
    Client, ClientOptions, DeleteOptions, Discovery, Everything, FieldValidation, List, LogOptions,
    Propagation, PulledSchemas, RetryOptions, Watch, WatchEvent, WriteOptions, Written,
};
pub(crate) use client::{Pile, as_object};
pub use delete::DeleteAllOptions;
pub use memory::{MemoryCluster, MemoryOptions};
pub use report::{Event, Report, Row, Status};
pub use set::ApplySet;
pub use state::{Action, Imported, Plan, Record, RecordKey, Refreshed, SyncStatus};
pub use target::{ObjectRef, Query};
pub use transport::{
    Body, BoxFuture, Clock, MaybeSend, MaybeSync, Request, Response, Transport, TransportError,
    TransportErrorKind,
};
#[cfg(feature = "api")]
pub(crate) use wait::Selected;
pub use wait::{Condition, FieldValue, Phase, Until, WaitOptions};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::manifest::Loaded;

    /// It holds if it compiles.
    #[expect(dead_code)]
    fn futures_are_send(client: &Client, loaded: &Loaded, target: &ObjectRef, watch: &mut Watch) {
        fn send(_: impl Send) {}
        send(client.apply(loaded, &ApplyOptions::default()));
        send(client.diff(loaded, &ApplyOptions::default()));
        send(client.delete_all(loaded, &DeleteAllOptions::default()));
        send(client.wait_all(loaded, &WaitOptions::default()));
        send(client.wait_matching(&Query::default(), 1, &WaitOptions::default()));
        send(client.events(target));
        send(client.everything(None, None));
        send(client.resource_named(""));
        send(client.plan(None, None, &ApplyOptions::default()));
        send(client.import("", &ApplyOptions::default()));
        send(client.pull_schemas());
        send(watch.next());
    }
}
