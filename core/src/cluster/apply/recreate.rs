//! Deletes an object and creates it again, on request.

use serde_json::Value;

use super::Recreate;
use super::applier::{Applied, Applier, Attempt};
use crate::cluster::{DeleteOptions, Status, Until, WaitOptions, WriteOptions, set};
use crate::diagnostic::{Code, Diagnostic, Error};

impl Applier<'_> {
    pub(super) async fn write_or_recreate(
        &self,
        attempt: &Attempt<'_>,
        live: Option<Value>,
    ) -> Result<Applied, Error> {
        let may_go = |live: &&Value| !set::is_kept(live) && !set::is_kept(attempt.desired);
        let Some(old) =
            live.as_ref().filter(|_| self.options.recreate != Recreate::Never).filter(may_go).cloned()
        else {
            return self.write(attempt, live).await;
        };
        if self.options.recreate == Recreate::WhenImmutable {
            match self.write(attempt, live).await {
                Err(error) if error.code() == Code::Immutable => {}
                written => return written,
            }
        }
        self.check_ownership(&old)?;
        self.check_creation(attempt).await?;
        let mut applied = match attempt.write.dry_run {
            true => Applied {
                status: Status::Created,
                diagnostics: Vec::new(),
                before: None,
                object: attempt.desired.clone(),
            },
            false => {
                self.remove(attempt, &old).await?;
                self.write(attempt, None).await?
            }
        };
        applied
            .diagnostics
            .push(Diagnostic::note(Code::Recreated, "the object is deleted and created again"));
        Ok(Applied { status: Status::Configured, before: Some(old), ..applied })
    }

    /// Nothing is deleted for a manifest that could not take its place.
    async fn check_creation(&self, attempt: &Attempt<'_>) -> Result<(), Error> {
        match self
            .client
            .create(attempt.desired, &WriteOptions { dry_run: true, ..WriteOptions::default() })
            .await
        {
            // The server validates before it finds the name taken. Ports, addresses and quota come free with the object.
            Err(error) if error.code() == Code::AlreadyExists => Ok(()),
            Err(error)
                if ["already allocated", "exceeded quota"]
                    .iter()
                    .any(|it| error.to_string().contains(it)) =>
            {
                Ok(())
            }
            created => created.map(drop),
        }
    }

    async fn remove(&self, attempt: &Attempt<'_>, old: &Value) -> Result<(), Error> {
        let uid = old["metadata"]["uid"].as_str().map(str::to_owned);
        self.client
            .delete(attempt.target, &DeleteOptions { uid: uid.clone(), ..DeleteOptions::default() })
            .await?;
        let gone = WaitOptions { until: Until::Deleted, timeout: self.options.timeout, uid };
        self.client.wait(attempt.target, &gone).await.map(drop)
    }
}
