//! Finds the programs that tests run, and installs missing ones from conda-forge.

use std::env;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The Kubernetes release that the tests compare with.
pub const KUBERNETES: &str = "1.34.3";

/// The release of function-pythonic that the tests and the benchmark run.
pub const PYTHONIC: &str = "0.6.3";

/// The release of yaml-language-server that the benchmark runs.
const YAML_LANGUAGE_SERVER: &str = "2.0.0";

/// The release of ansible-core that the filters of templates are compared with.
const ANSIBLE: &str = "2.19.15";

/// Where installed tools are kept: `KMANIFEST_TOOLS`, else `target/tools`.
pub fn folder() -> PathBuf {
    env::var_os("KMANIFEST_TOOLS").map_or_else(|| crate::repository().join("target/tools"), PathBuf::from)
}

/// Looks a program up on `PATH`.
pub fn on_path(program: &str) -> Option<PathBuf> {
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(&file)).find(|path| path.is_file())
}

/// Installs conda-forge packages once, and gives the prefix that holds them.
pub fn conda(name: &str, packages: &[&str]) -> Result<PathBuf> {
    fs::create_dir_all(folder())?;
    // Test binaries run side by side.
    let lock = File::create(folder().join("install.lock"))?;
    lock.lock()?;
    let prefix = folder().join(name);
    let receipt = prefix.join("installed-packages");
    let wanted = packages.join(" ");
    if fs::read_to_string(&receipt).is_ok_and(|installed| installed == wanted) {
        return Ok(prefix);
    }
    let micromamba =
        on_path("micromamba").with_context(|| format!("`micromamba` is needed to install {wanted}"))?;
    let create =
        ["create", "--quiet", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"];
    install(&wanted, Command::new(micromamba).args(create).arg(&prefix).args(packages))?;
    fs::write(receipt, wanted)?;
    Ok(prefix)
}

/// The folder with etcd, kubectl and the control plane of one Kubernetes release.
pub fn kubernetes_release(release: &str) -> Result<PathBuf> {
    let (server, client) = (format!("kubernetes-server={release}"), format!("kubernetes-client={release}"));
    Ok(conda(&format!("kubernetes-{release}"), &[&server, &client, "etcd"])?.join("bin"))
}

/// A Kubernetes program: from `KUBEBUILDER_ASSETS`, else the pinned release, else `PATH`.
pub fn kubernetes(program: &str) -> Result<PathBuf> {
    let asset = env::var_os("KUBEBUILDER_ASSETS").map(|assets| PathBuf::from(assets).join(program));
    match asset.filter(|path| path.is_file()) {
        Some(path) => Ok(path),
        None => {
            kubernetes_release(KUBERNETES).map(|bin| bin.join(program)).or_else(|e| on_path(program).ok_or(e))
        }
    }
}

/// The folder with `kustomize`.
pub fn kustomize() -> Result<PathBuf> {
    Ok(conda("kustomize", &["kustomize=5.8.1"])?.join("bin"))
}

/// The folder with `helm`.
pub fn helm() -> Result<PathBuf> {
    Ok(conda("helm", &["kubernetes-helm=4.2.0"])?.join("bin"))
}

/// The program `nvim`.
pub fn neovim() -> Result<PathBuf> {
    Ok(conda("neovim", &["nvim=0.12.2"])?.join("bin/nvim"))
}

/// A `node` that is new enough for yaml-language-server, and the script that starts that.
pub fn yaml_language_server() -> Result<[PathBuf; 2]> {
    let bin = conda("node-22", &["nodejs=22"])?.join("bin");
    let prefix = folder().join(format!("yaml-language-server-{YAML_LANGUAGE_SERVER}"));
    let script = prefix.join("node_modules/yaml-language-server/bin/yaml-language-server");
    if !script.is_file() {
        let wanted = format!("yaml-language-server@{YAML_LANGUAGE_SERVER}");
        let arguments = ["install", "--ignore-scripts", "--no-audit", "--no-fund", &wanted, "--prefix"];
        install(&wanted, Command::new("npm").args(arguments).arg(&prefix))?;
    }
    Ok([bin.join("node"), script])
}

/// The folder with `function-pythonic` and the `python` that it runs in.
///
/// `KMANIFEST_PYTHONIC` may name a prefix that has it already.
pub fn pythonic() -> Result<PathBuf> {
    if let Some(prefix) = env::var_os("KMANIFEST_PYTHONIC") {
        return Ok(PathBuf::from(prefix).join("bin"));
    }
    let prefix = conda(&format!("pythonic-{PYTHONIC}"), &["python=3.12", "pip"])?;
    let lock = File::create(prefix.join("pip.lock"))?;
    lock.lock()?;
    let receipt = prefix.join("installed-pythonic");
    if !receipt.is_file() {
        let wanted = format!("crossplane-function-pythonic=={PYTHONIC}");
        install(
            &wanted,
            Command::new(prefix.join("bin/python")).args(["-m", "pip", "install", "--quiet", &wanted]),
        )?;
        fs::write(receipt, wanted)?;
    }
    Ok(prefix.join("bin"))
}

/// A `python` that has ansible-core. It is a virtual environment, which is quicker to make than one of conda's.
pub fn ansible() -> Result<PathBuf> {
    fs::create_dir_all(folder())?;
    let lock = File::create(folder().join("ansible.lock"))?;
    lock.lock()?;
    let prefix = folder().join(format!("ansible-{ANSIBLE}"));
    let (python, receipt) = (prefix.join("bin/python"), prefix.join("installed-ansible"));
    if !receipt.is_file() || !python.is_file() {
        let wanted = format!("ansible-core=={ANSIBLE}");
        let base =
            on_path("python3").with_context(|| format!("Python 3.11 or later is needed for {wanted}"))?;
        install(&wanted, Command::new(base).args(["-m", "venv", "--clear"]).arg(&prefix))?;
        install(
            &wanted,
            Command::new(&python).args(["-m", "pip", "install", "--quiet", "--no-compile", &wanted]),
        )?;
        fs::write(receipt, wanted)?;
    }
    Ok(python)
}

fn install(wanted: &str, installer: &mut Command) -> Result<()> {
    let output = installer.output()?;
    ensure!(
        output.status.success(),
        "installing {wanted} failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(())
}

/// Turns a missing tool into a reported skip, or into a failure when `CI` is set.
pub fn or_skip<T>(tool: Result<T>) -> Option<T> {
    match tool {
        Ok(tool) => Some(tool),
        Err(error) if env::var_os("CI").is_some() => panic!("CI needs every tool: {error:#}"),
        Err(error) => {
            crate::report_skip(&format!("{error:#}"));
            None
        }
    }
}
