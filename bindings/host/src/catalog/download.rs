//! Fetches schemas through the cache.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use kmanifest::{Code, Diagnostic};
use ureq::Agent;
use ureq::unversioned::transport::DefaultConnector;

use super::Catalogs;
use super::reach::{PublicResolver, Reach, origin};
use super::schema_file::{self, Fault, SchemaFile};
use crate::{ReadOptions, url};

/// An input can make up any number of kinds and addresses.
const MOST_DOWNLOADS: usize = 2000;

pub(super) struct Downloads<'a> {
    catalogs: &'a Catalogs,
    read: ReadOptions,
    anywhere: Agent,
    one_server: Agent,
    public: Agent,
    count: AtomicUsize,
    /// Why a server gave no answer. It is not asked again, since each try may take the whole time limit.
    silent_servers: Mutex<HashMap<String, String>>,
    /// One for each server, and one for the cache.
    remarks: Mutex<BTreeMap<String, Diagnostic>>,
}

impl<'a> Downloads<'a> {
    pub(super) fn new(catalogs: &'a Catalogs, read: &ReadOptions) -> Self {
        let read =
            ReadOptions { max_url_bytes: read.max_url_bytes.min(schema_file::MOST_BYTES), ..read.clone() };
        let config = || url::config(&read).http_status_as_error(false);
        let public = config().https_only(true).build();
        Self {
            catalogs,
            anywhere: config().build().new_agent(),
            one_server: config().max_redirects(0).build().new_agent(),
            public: Agent::with_parts(public, DefaultConnector::default(), PublicResolver::default()),
            read,
            count: AtomicUsize::new(0),
            silent_servers: Mutex::default(),
            remarks: Mutex::default(),
        }
    }

    /// `None` if the server has no such file.
    pub(super) fn get(&self, address: &str, reach: Reach) -> Result<Option<SchemaFile>, Fault> {
        let parse = |content: Option<Vec<u8>>| {
            content.map(|bytes| SchemaFile::parse(url::without_secrets(address), bytes)).transpose()
        };
        let (cache, is_offline) = (&self.catalogs.cache, self.catalogs.is_offline);
        // A damaged copy is as good as none.
        let cached = cache.get(address).and_then(|it| Some((it.is_fresh, parse(it.content).ok()?)));
        let stale = match cached {
            Some((is_fresh, file)) if is_fresh || is_offline => return Ok(file),
            None if is_offline => {
                return Err(Fault::Unreadable(
                    "it is not in the cache, and `KMANIFEST_OFFLINE` is set".to_owned(),
                ));
            }
            other => other.map(|(_, file)| file),
        };
        let server = origin(&url::without_secrets(address)).unwrap_or_default().0;
        match (self.fetch(address, &server, reach).map_err(Fault::Unreadable).and_then(parse), stale) {
            (Ok(file), _) => {
                if let Err(error) = cache.put(address, file.as_ref().map(|file| file.bytes.as_slice())) {
                    let message = format!("downloaded schemas cannot be cached: {}", error.kind());
                    let help = "set `KMANIFEST_CACHE_DIR` to a folder that can be written";
                    locked(&self.remarks)
                        .insert(String::new(), Diagnostic::note(Code::Unwritable, message).with_help(help));
                }
                Ok(file)
            }
            (Err(fault), Some(file)) => {
                let cause = if let Fault::Unreadable(cause) = &fault { cause } else { "it sent no schema" };
                let note = Diagnostic::note(
                    Code::Unreadable,
                    format!("old copies from the cache were used: {cause}"),
                );
                locked(&self.remarks).insert(server.clone(), note.in_file(server));
                Ok(file)
            }
            (Err(fault), None) => Err(fault),
        }
    }

    pub(super) fn into_remarks(self) -> impl Iterator<Item = Diagnostic> + use<> {
        self.remarks.into_inner().unwrap_or_else(PoisonError::into_inner).into_values()
    }

    fn fetch(&self, address: &str, server: &str, reach: Reach) -> Result<Option<Vec<u8>>, String> {
        if let Some(cause) = locked(&self.silent_servers).get(server) {
            return Err(cause.clone());
        }
        if self.count.fetch_add(1, Ordering::Relaxed) >= MOST_DOWNLOADS {
            return Err(format!("this input needs more downloads than the limit of {MOST_DOWNLOADS}"));
        }
        let agent = match reach {
            Reach::Anywhere => &self.anywhere,
            Reach::OneServer => &self.one_server,
            Reach::Public => &self.public,
        };
        // A server may close a kept connection just as it is used again.
        let answer = match agent.get(address).call() {
            Err(ureq::Error::Io(_)) => agent.get(address).call(),
            answer => answer,
        };
        let response = answer.map_err(|error| {
            let cause = url::explain(error, &self.read).to_string();
            locked(&self.silent_servers).insert(server.to_owned(), cause.clone());
            cause
        })?;
        match response.status().as_u16() {
            200 => url::content(response, &self.read).map(Some).map_err(|error| error.to_string()),
            404 | 410 => Ok(None),
            status => Err(format!("the server answered with status {status}")),
        }
    }
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
