//! For tools that keep their own state: a record of each applied object, and what has become of it since.

mod import;
mod plan;
mod projection;
mod record;
mod refresh;

use serde_json::Value;

use super::Client;
use crate::diagnostic::{Code, Error};
use crate::object::group;

pub use import::Imported;
pub use plan::{Action, Plan};
pub use record::{Record, RecordKey};
pub use refresh::{Refreshed, SyncStatus};

impl Client {
    /// The object that has the record's name now. One whose API version is retired lives on in the group's others.
    async fn tracked(&self, record: &Record) -> Result<Option<Value>, Error> {
        let mut target = record.target();
        let found = unless_unserved(self.get(&target).await)?.flatten();
        if found.is_some() {
            return Ok(found);
        }
        match unless_unserved(self.resource_now(group(&target.api_version), &target.kind).await)? {
            Some(resource) if resource.api_version != target.api_version => {
                target.api_version = resource.api_version;
                self.get(&target).await
            }
            _ => Ok(None),
        }
    }
}

fn unless_unserved<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(error) if error.code() == Code::UnknownKind => Ok(None),
        result => result.map(Some),
    }
}
