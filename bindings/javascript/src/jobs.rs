//! Connections and jobs. Each is made empty and then filled, so that a failure crosses as any other reply does.

use std::task::Waker;

use kmanifest::api::jobs::{self, Host, Network};
use kmanifest::api::{Failure, parse_request};
use kmanifest::diagnostic::ColumnUnit;
use kmanifest::{Code, Error};

use crate::{Session, guarded, reply};

/// The way to one cluster, with the schemas of the session that opened it.
#[derive(Default)]
pub struct Connection(Option<(jobs::Connection, Host)>);

impl Connection {
    /// Opens the way that `request` describes.
    pub fn open(
        &mut self,
        session: &Session,
        network: Option<&'static dyn Network>,
        request: &str,
    ) -> String {
        let (schemas, files) = (session.schemas.clone(), session.files);
        let host = Host { schemas, files, network, columns: ColumnUnit::Utf16 };
        let opened = guarded(|| jobs::Connection::open(parse_request(request)?, &host));
        reply::write(opened.map(|connection| self.0 = Some((connection, host))))
    }
}

/// An operation that takes time. Dropping it cancels it.
#[derive(Default)]
pub struct Job(Option<(jobs::Job, Waker)>);

impl Job {
    /// Does nothing yet. `waker` is called whenever the job is to be polled again.
    pub fn start(
        &mut self,
        connection: &Connection,
        settings: &str,
        operation: &str,
        request: &str,
        waker: Waker,
    ) -> String {
        let started = guarded(|| {
            let (connection, host) = connection.0.as_ref().ok_or_else(|| over("the client is closed"))?;
            let (settings, request) = (parse_request(settings)?, parse_request(request)?);
            jobs::Job::start(connection, settings, operation, request, host.clone())
        });
        reply::write(started.map(|job| self.0 = Some((job, waker))))
    }

    /// Works until there is something to wait for.
    pub fn poll(&mut self, request: &str) -> String {
        reply::write(guarded(|| {
            let (job, waker) = self.0.as_mut().ok_or_else(|| over("the job is over"))?;
            job.poll(parse_request(request)?, waker)
        }))
    }
}

fn over(message: &str) -> Failure {
    Error::new(Code::InvalidArgument, message).into()
}
