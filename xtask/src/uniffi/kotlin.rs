//! Compiles the Kotlin tests, the conformance cases and the manual's examples together, and runs them.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use kmanifest_testkit::{docs, tools};

use super::{Server, cases};
use crate::shell::{Run, apt_install, command};

pub(super) struct Tools {
    kotlin: PathBuf,
    jna: Jna,
}

impl Tools {
    pub(super) fn install() -> Option<Self> {
        let kotlin = tools::or_skip(tools::conda("kotlin", &["kotlin=2.3.20"]))?;
        Some(Self { kotlin, jna: tools::or_skip(Jna::find())? })
    }
}

pub(super) fn test(Tools { kotlin, jna }: Tools, out: &Path, server: Server) -> Result<()> {
    let (sources, program) = (out.join("kotlin"), out.join("tests.jar"));
    fs::write(sources.join("Cases.kt"), cases::source()?)?;
    write_examples(&sources)?;

    let java_home = kotlin.join("lib/jvm");
    command(kotlin.join("libexec/kotlin/bin/kotlinc"), "bindings/uniffi/tests -nowarn -include-runtime")
        .arg(&sources)
        .args([Path::new("-classpath"), &jna.jar, Path::new("-d"), &program])
        .env("JAVA_HOME", &java_home)
        .env("JAVA_OPTS", "-Xmx1g -XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
        .run()?;
    command(java_home.join("bin/java"), "--enable-native-access=ALL-UNNAMED")
        .arg(format!("-Djna.library.path={}", out.display()))
        .arg(format!("-Djna.boot.library.path={}", jna.native_folder.display()))
        .arg("-classpath")
        .arg(env::join_paths([program, jna.jar])?)
        .arg("TestsKt")
        .envs(server)
        .run()
}

/// Each example gets a file of its own, so it compiles only with the imports that it shows.
fn write_examples(sources: &Path) -> Result<()> {
    let blocks = docs::blocks("kotlin");
    ensure!(!blocks.is_empty(), "the manual has no Kotlin example");
    let mut list = String::from("val examples = listOf<Test>(\n");
    for (number, (page, block)) in blocks.iter().enumerate() {
        let (imports, body): (Vec<_>, Vec<_>) = block.lines().partition(|line| line.starts_with("import "));
        let source = format!("{}\nfun example{number}() {{\n{}\n}}\n", imports.join("\n"), body.join("\n"));
        fs::write(sources.join(format!("Example{number}.kt")), source)?;
        list += &format!("Test(\"example {number}, in {page}\") {{ example{number}() }},\n");
    }
    Ok(fs::write(sources.join("Examples.kt"), list + ")\n")?)
}

struct Jna {
    jar: PathBuf,
    native_folder: PathBuf,
}

impl Jna {
    /// `KMANIFEST_JNA`, else Debian's package.
    fn find() -> Result<Self> {
        if let Some(jar) = env::var_os("KMANIFEST_JNA") {
            // The jar that JNA publishes holds its native part.
            return Ok(Self { jar: jar.into(), native_folder: PathBuf::new() });
        }
        let missing = "JNA is needed: install `libjna-java`, or set KMANIFEST_JNA to its jar";
        let jar = PathBuf::from("/usr/share/java/jna.jar");
        if !jar.is_file() {
            apt_install("libjna-java").context(missing)?;
        }
        Ok(Self { jar, native_folder: format!("/usr/lib/{}-linux-gnu/jni", env::consts::ARCH).into() })
    }
}
