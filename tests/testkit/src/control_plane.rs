//! A real Kubernetes control plane on loopback. It has no nodes, so no Pod ever runs.

use std::fs::{self, File};
use std::net::TcpListener;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde_json::json;
use tempfile::TempDir;

use crate::api::{Api, PATIENCE};
use crate::tools;

/// How to start a [`ControlPlane`].
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// A Kubernetes release such as `1.30.3`. By default, the one that [`tools::kubernetes`] finds.
    pub release: Option<String>,
    /// Also runs the controllers of namespaces, garbage collection and workloads.
    pub controllers: bool,
    /// Further flags for kube-apiserver.
    pub flags: Vec<String>,
}

/// etcd and kube-apiserver on free ports. Dropping it stops them and removes their files.
pub struct ControlPlane {
    processes: Vec<(&'static str, Child)>,
    folder: TempDir,
    api: Api,
}

impl ControlPlane {
    /// Starts the release that the tests compare with, without controllers.
    pub fn start() -> Result<Self> {
        Self::start_with(&Options::default())
    }

    /// Starts a control plane and waits until it accepts objects in the `default` namespace.
    pub fn start_with(options: &Options) -> Result<Self> {
        let program = |name: &str| match &options.release {
            Some(release) => Ok(tools::kubernetes_release(release)?.join(name)),
            None => tools::kubernetes(name),
        };
        // Installing can take long, and the ports are only free for the moment.
        let (etcd, api_server) = (program("etcd")?, program("kube-apiserver")?);
        let [port, etcd_port, peer_port] = free_ports()?;
        let mut plane = Self::prepare(port)?;
        plane.spawn("etcd", &etcd, etcd_flags(etcd_port, peer_port))?;
        let flags = api_server_flags(port, etcd_port).into_iter().chain(options.flags.iter().cloned());
        plane.spawn("kube-apiserver", &api_server, flags)?;
        plane.wait_for("/readyz")?;
        plane.wait_for("/api/v1/namespaces/default")?;
        if options.controllers {
            plane.spawn(
                "kube-controller-manager",
                &program("kube-controller-manager")?,
                controller_flags(),
            )?;
        }
        Ok(plane)
    }

    /// A kubeconfig with an administrator's credentials.
    pub fn kubeconfig(&self) -> PathBuf {
        self.folder.path().join("kubeconfig")
    }

    /// Waits until a path answers with 200, as the collection of a new CRD does after a moment.
    pub fn wait_for(&mut self, path: &str) -> Result<()> {
        let deadline = Instant::now() + PATIENCE;
        while let Err(error) = self.get(path) {
            for (name, process) in &mut self.processes {
                if let Some(status) = process.try_wait()? {
                    bail!("{name} ended with {status}:\n{}", log_tail(self.folder.path(), name));
                }
            }
            if Instant::now() > deadline {
                bail!("gave up waiting: {error:#}\n{}", log_tail(self.folder.path(), "kube-apiserver"));
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        Ok(())
    }

    /// Writes fresh credentials. One key serves TLS and signs service account tokens.
    fn prepare(port: u16) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("kmanifest-control-plane-").tempdir()?;
        let url = format!("https://127.0.0.1:{port}");
        let token: String = std::iter::repeat_with(fastrand::alphanumeric).take(32).collect();
        let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()])?;
        let certificate = identity.cert.pem();
        let authority = folder.path().join("server.crt");
        let kubeconfig = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "local",
            "clusters": [{"name": "local", "cluster": {"server": url, "certificate-authority": authority}}],
            "users": [{"name": "admin", "user": {"token": token}}],
            "contexts": [{"name": "local", "context": {"cluster": "local", "user": "admin"}}],
        });
        fs::write(authority, &certificate)?;
        fs::write(folder.path().join("server.key"), identity.signing_key.serialize_pem())?;
        fs::write(folder.path().join("tokens.csv"), format!("{token},admin,admin,system:masters\n"))?;
        fs::write(folder.path().join("kubeconfig"), kubeconfig.to_string())?;
        let api = Api::connect(&folder.path().join("kubeconfig"))?;
        Ok(Self { processes: Vec::new(), folder, api })
    }

    fn spawn(
        &mut self,
        name: &'static str,
        program: &Path,
        flags: impl IntoIterator<Item = String>,
    ) -> Result<()> {
        let log = File::create(self.folder.path().join(format!("{name}.log")))?;
        let process = Command::new(program)
            .args(flags)
            .current_dir(self.folder.path())
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log)
            .spawn()
            .with_context(|| format!("starting {}", program.display()))?;
        self.processes.push((name, process));
        Ok(())
    }
}

impl Deref for ControlPlane {
    type Target = Api;

    fn deref(&self) -> &Api {
        &self.api
    }
}

impl Drop for ControlPlane {
    fn drop(&mut self) {
        for (_, process) in self.processes.iter_mut().rev() {
            let _ = process.kill();
            let _ = process.wait();
        }
    }
}

fn free_ports() -> Result<[u16; 3]> {
    // All are held at once, so that they differ.
    let bind = || TcpListener::bind("127.0.0.1:0");
    let [a, b, c] = [bind()?, bind()?, bind()?];
    Ok([a.local_addr()?.port(), b.local_addr()?.port(), c.local_addr()?.port()])
}

fn etcd_flags(port: u16, peer_port: u16) -> Vec<String> {
    words(&format!(
        "--data-dir=etcd --unsafe-no-fsync --listen-peer-urls=http://127.0.0.1:{peer_port}
         --listen-client-urls=http://127.0.0.1:{port} --advertise-client-urls=http://127.0.0.1:{port}"
    ))
}

fn api_server_flags(port: u16, etcd_port: u16) -> Vec<String> {
    words(&format!(
        "--etcd-servers=http://127.0.0.1:{etcd_port} --bind-address=127.0.0.1 --secure-port={port}
         --advertise-address=127.0.0.1 --endpoint-reconciler-type=none
         --tls-cert-file=server.crt --tls-private-key-file=server.key
         --token-auth-file=tokens.csv --authorization-mode=RBAC
         --service-account-key-file=server.crt --service-account-signing-key-file=server.key
         --service-account-issuer=https://127.0.0.1 --service-cluster-ip-range=10.96.0.0/16
         --disable-admission-plugins=ServiceAccount --allow-privileged"
    ))
}

fn controller_flags() -> Vec<String> {
    words(
        "--kubeconfig=kubeconfig --leader-elect=false --secure-port=0
         --controllers=namespace,garbagecollector,deployment,replicaset,statefulset,daemonset,job,\
             ttl-after-finished,clusterrole-aggregation,endpoint",
    )
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}

fn log_tail(folder: &Path, name: &str) -> String {
    let log = fs::read_to_string(folder.join(format!("{name}.log"))).unwrap_or_default();
    let lines: Vec<&str> = log.lines().collect();
    lines[lines.len().saturating_sub(10)..].join("\n")
}
