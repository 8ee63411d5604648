//! Checks of the Python package.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use kmanifest_testkit::control_plane::{ControlPlane, Options};
use kmanifest_testkit::{repository, tools};
use tempfile::TempDir;

use crate::features::SHARED_BY_WHEEL;
use crate::shell::{Run, command};

const BUILD_TOOLS: &str = "maturin==1.16.0 mypy==2.5.0 ruff==0.17.8 pytest==9.2.0";
const TEST_RUNNER: &str = "pytest==9.2.0";
const YAML_READER: &str = "PyYAML==6.0.5";
/// They drive the served cluster.
const OTHER_CLIENTS: [&str; 2] = ["kubernetes==37.0.3", "kr8s==0.20.15"];
const PYTEST: &str = "-B -m pytest -q -p no:cacheprovider";

const MAIN_JOB: &str = "
import kmanifest, pathlib, sys
objects = kmanifest.load(pathlib.Path(sys.argv[1]).read_text())
print(kmanifest.validate(objects).summary.valid, 'valid')
";

pub(crate) fn lint() -> Result<()> {
    let Some(tools) = tools::or_skip(Environment::of_tools()) else { return Ok(()) };
    tools.program("ruff", "check --no-cache python tests/limits xtask").run()?;
    tools.program("ruff", "format --no-cache --check python tests/limits xtask").run()?;
    tools.program("mypy", "--cache-dir").arg(tools.0.join("mypy-cache")).run()
}

/// Tests the wheel as users get it: installed in a new environment, away from its source.
pub(crate) fn test() -> Result<()> {
    let Some(tools) = tools::or_skip(Environment::of_tools()) else { return Ok(()) };
    let folder = TempDir::new()?;
    let wheel = tools.build(&format!("build --locked --profile dev {SHARED_BY_WHEEL}"), folder.path())?;
    let user = Environment::create(folder.path().join("venv"))?;
    user.install(TEST_RUNNER).arg(YAML_READER).args(OTHER_CLIENTS).arg(&wheel).run()?;
    user.run_main_job()?;
    limit_tests("python").arg(user.path_of("python")).arg("tests/limits/probe.py").run()?;
    let tests = repository().join("python/tests");
    let plane =
        tools::or_skip(ControlPlane::start_with(&Options { controllers: true, ..Options::default() }));
    let server = plane.as_ref().map(|plane| ("KMANIFEST_TEST_KUBECONFIG", plane.kubeconfig()));
    let mut pytest = user.program("python", PYTEST);
    pytest.arg(&tests).arg("--ignore").arg(tests.join("pythonic")).envs(server).current_dir(&folder).run()?;
    test_pythonic(&wheel, &tests.join("pythonic"), folder.path())?;

    // stubtest imports the module that it checks, so it is shown the installed package.
    let packages =
        user.program("python", "-c").arg("import sysconfig; print(sysconfig.get_path('platlib'))").read()?;
    tools.program("stubtest", "kmanifest._native").env("PYTHONPATH", packages).current_dir(&folder).run()
}

/// The same wheel with its extras, on the newer Python that has function-pythonic already.
fn test_pythonic(wheel: &Path, tests: &Path, folder: &Path) -> Result<()> {
    let Some(programs) = tools::or_skip(tools::pythonic()) else { return Ok(()) };
    let user = Environment(folder.join("pythonic"));
    command(programs.join("python"), "-m venv --without-pip --system-site-packages").arg(&user.0).run()?;
    // function-pythonic brings its own release of PyYAML.
    user.install(TEST_RUNNER).arg(format!("{}[pythonic,kcl,python-function]", wheel.display())).run()?;
    user.program("python", PYTEST).arg(tests).current_dir(folder).run()
}

/// Runs the limit tests on a front end. The caller adds the command, or a probe.
pub(crate) fn limit_tests(front_end: &str) -> Command {
    command("python3", &format!("-B tests/limits/run.py {front_end}"))
}

/// The sdist, and a git URL.
pub(crate) fn installs(checkout_url: &str) -> Result<()> {
    let folder = TempDir::new()?;
    let sdist = Environment::of_tools()?.build("sdist", folder.path())?;
    let revision = command("git", "rev-parse HEAD").read()?;
    for requirement in [sdist.into_os_string(), format!("{checkout_url}@{revision}").into()] {
        let project = TempDir::new()?;
        let user = Environment::create(project.path().join("venv"))?;
        user.install("--no-cache-dir").arg(requirement).current_dir(&project).run()?;
        user.run_main_job()?;
    }
    Ok(())
}

/// An interpreter that has the benchmark's peers.
pub(crate) fn with_peers() -> Result<PathBuf> {
    Ok(Environment::kept("python-peers", &format!("{YAML_READER} kubernetes-validate==1.37.0"))?
        .path_of("python"))
}

/// A virtual environment.
struct Environment(PathBuf);

impl Environment {
    fn create(folder: PathBuf) -> Result<Self> {
        let python = ["python3", "python"].into_iter().find_map(tools::on_path);
        command(python.context("Python 3.10 or later is needed")?, "-m venv --clear").arg(&folder).run()?;
        Ok(Self(folder))
    }

    /// The one with the build tools, which is kept between runs.
    fn of_tools() -> Result<Self> {
        Self::kept("python", BUILD_TOOLS)
    }

    fn kept(name: &str, packages: &str) -> Result<Self> {
        let folder = tools::folder().join(name);
        let receipt = folder.join("installed-packages");
        if fs::read_to_string(&receipt).is_ok_and(|installed| installed == packages) {
            return Ok(Self(folder));
        }
        let environment = Self::create(folder)?;
        environment.install(packages).run()?;
        fs::write(receipt, packages)?;
        Ok(environment)
    }

    fn path_of(&self, program: &str) -> PathBuf {
        let programs = self.0.join(if cfg!(windows) { "Scripts" } else { "bin" });
        programs.join(format!("{program}{}", env::consts::EXE_SUFFIX))
    }

    fn program(&self, name: &str, words: &str) -> Command {
        command(self.path_of(name), words)
    }

    fn install(&self, words: &str) -> Command {
        self.program("python", &format!("-m pip install --quiet --disable-pip-version-check {words}"))
    }

    /// Runs maturin, and gives the one file that it makes.
    fn build(&self, words: &str, folder: &Path) -> Result<PathBuf> {
        let out = folder.join("dist");
        self.program("maturin", words).arg("--out").arg(&out).run()?;
        Ok(fs::read_dir(out)?.next().context("maturin built nothing")??.path())
    }

    fn run_main_job(&self) -> Result<()> {
        let manifest = repository().join("examples/shop/storefront.yaml");
        let printed =
            self.program("python", "-c").arg(MAIN_JOB).arg(&manifest).current_dir(&self.0).read()?;
        ensure!(printed == "2 valid", "the Python package printed: {printed}");
        self.program("kmanifest", "validate").arg(manifest).current_dir(&self.0).run()
    }
}
