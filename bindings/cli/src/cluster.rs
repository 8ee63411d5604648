//! What the commands that work with a cluster share: how to reach it, and running until done or interrupted.

use std::path::PathBuf;
use std::pin::pin;
use std::time::Duration;

use clap::{Args, ValueEnum};
use kmanifest::cluster::{Client, ClientOptions, FieldValidation, MemoryCluster, MemoryOptions};
use kmanifest::{Code, Error};
use kmanifest_host::{ConnectOptions, HttpsTransport};
use tokio::sync::mpsc;

use crate::arguments::Masking;
use crate::console::Console;
use crate::progress::Progress;

#[derive(Args)]
#[command(next_help_heading = "Cluster")]
pub(crate) struct ClusterArguments {
    /// The kubeconfig file [default: KUBECONFIG, ~/.kube/config, or the Pod's service account]
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The kubeconfig context to use
    #[arg(long, value_name = "NAME")]
    context: Option<String>,
    /// The namespace to use; a manifest that names another namespace is refused [default: the context's]
    #[arg(short, long)]
    pub(crate) namespace: Option<String>,
    /// The user to impersonate, such as system:serviceaccount:shop:deployer
    #[arg(long = "as", value_name = "USER")]
    as_user: Option<String>,
    /// A group to impersonate; repeat the flag for several groups
    #[arg(long, value_name = "GROUP", requires = "as_user")]
    as_group: Vec<String>,
    /// The uid to impersonate
    #[arg(long, value_name = "UID", requires = "as_user", hide_short_help = true)]
    as_uid: Option<String>,
    /// Use an empty in-memory cluster, in which workloads become ready at once
    #[arg(long, conflicts_with_all = ["kubeconfig", "context", "as_user"])]
    in_memory: bool,
    /// The timeout of one API call, including its retries
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = humantime::parse_duration, hide_short_help = true)]
    request_timeout: Duration,
    /// How many times to retry a failed request
    #[arg(long, value_name = "COUNT", default_value_t = ClientOptions::default().retry.count, hide_short_help = true)]
    retries: u32,
    /// How the server treats unknown and duplicate fields
    #[arg(long, value_name = "MODE", default_value = "strict", hide_short_help = true)]
    field_validation: Validation,
    /// Treat the server's warnings as errors
    #[arg(long, hide_short_help = true)]
    warnings_as_errors: bool,
    /// The largest response to accept from the server
    #[arg(long, value_name = "BYTES", default_value_t = ClientOptions::default().max_reply_bytes, hide_short_help = true)]
    max_reply_bytes: usize,
}

#[derive(Clone, Copy, ValueEnum)]
enum Validation {
    Strict,
    Warn,
    Ignore,
}

impl ClusterArguments {
    /// The client's settings, to which a command may add.
    pub(crate) fn options(&self, masking: Option<&Masking>) -> ClientOptions {
        let mut options = ClientOptions::default();
        options.namespace.clone_from(&self.namespace);
        options.enforce_namespace = self.namespace.is_some();
        options.as_user.clone_from(&self.as_user);
        options.as_groups.clone_from(&self.as_group);
        options.as_uid.clone_from(&self.as_uid);
        options.timeout = self.request_timeout;
        options.retry.count = self.retries;
        options.fatal_warnings = self.warnings_as_errors;
        options.max_reply_bytes = self.max_reply_bytes;
        options.field_validation = match self.field_validation {
            Validation::Strict => FieldValidation::Strict,
            Validation::Warn => FieldValidation::Warn,
            Validation::Ignore => FieldValidation::Ignore,
        };
        if let Some(masking) = masking {
            options.sensitive.clone_from(&masking.sensitive);
            options.visible.clone_from(&masking.visible);
            options.show_secrets = masking.show_secrets;
        }
        options
    }

    /// Runs work that has no rows to show on the way.
    pub(crate) fn run<T>(
        &self,
        options: ClientOptions,
        console: &mut Console,
        work: impl AsyncFnOnce(&Client) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.run_with(options, &mut Progress::new(false), console, work)
    }

    /// Ctrl-C drops the work, and fails with [`Code::Interrupted`]. `progress` then knows how far it came.
    pub(crate) fn run_with<T>(
        &self,
        options: ClientOptions,
        progress: &mut Progress,
        console: &mut Console,
        work: impl AsyncFnOnce(&Client) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| {
            Error::new(Code::Internal, format!("the async runtime cannot be started: {error}"))
        })?;
        let (sender, mut events) = mpsc::unbounded_channel();
        let result = runtime.block_on(async {
            let mut interrupt = pin!(tokio::signal::ctrl_c());
            let mut work = pin!(async {
                let client = self.connect(options).await?;
                work(&client.observed_by(move |event| drop(sender.send(event.clone())))).await
            });
            loop {
                tokio::select! {
                    biased;
                    Ok(()) = &mut interrupt => break Err(Error::new(Code::Interrupted, "interrupted")),
                    Some(event) = events.recv() => progress.take(event, console),
                    result = &mut work => break result,
                }
            }
        });
        while let Ok(event) = events.try_recv() {
            progress.take(event, console);
        }
        progress.end();
        // A name look-up or a credential plugin may still be running.
        runtime.shutdown_background();
        result
    }

    async fn connect(&self, mut options: ClientOptions) -> Result<Client, Error> {
        if self.in_memory {
            let mut settings = MemoryOptions::default();
            settings.ready_at_once = true;
            return Ok(Client::new(MemoryCluster::new(settings), options));
        }
        let mut how = ConnectOptions::default();
        how.kubeconfig.clone_from(&self.kubeconfig);
        how.context.clone_from(&self.context);
        let transport = HttpsTransport::connect(&how).await?;
        options.namespace = options.namespace.or_else(|| transport.namespace().map(str::to_owned));
        Ok(Client::new(transport, options))
    }
}
