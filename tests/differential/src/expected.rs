//! The findings that a case states for each release: `FINDING... [| before RELEASE: FINDING...]...`.

use std::fmt;

use anyhow::{Context, Result, ensure};
use kmanifest::schema::Schemas;
use kmanifest_testkit::tools::KUBERNETES;

const BEFORE: &str = "| before ";

/// Whether a release such as `1.34` is that of the tests' server, which is the newest that has a server.
pub(crate) fn is_of_the_tests(release: &str) -> bool {
    KUBERNETES.rsplit_once('.').is_some_and(|(own, _)| own == release)
}

/// Every bundled release with its findings, the newest first.
#[derive(Clone, Debug)]
pub(crate) struct Expected(Vec<(&'static str, String)>);

impl Expected {
    pub(crate) fn everywhere(findings: &str) -> Self {
        let mut releases: Vec<_> = Schemas::bundled_versions().map(|it| (it, findings.to_owned())).collect();
        releases.sort_by(|a, b| b.0.cmp(a.0));
        Self(releases)
    }

    pub(crate) fn read(text: &str) -> Result<Self> {
        let mut parts = text.split(BEFORE);
        let mut expected = Self::everywhere(parts.next().unwrap_or_default().trim());
        let mut start = 0;
        for part in parts {
            let (release, findings) = part.split_once(':').context("expected `:` after the release")?;
            let next = expected.position(release).with_context(|| format!("{release} is not bundled"))? + 1;
            ensure!(next < expected.0.len(), "no release before {release} is bundled");
            ensure!(next > start, "put the newer release first");
            start = next;
            expected.0[start..].iter_mut().for_each(|older| older.1 = findings.trim().to_owned());
        }
        Ok(expected)
    }

    pub(crate) fn of(&self, release: &str) -> Option<&str> {
        self.position(release).map(|position| self.0[position].1.as_str())
    }

    /// The older releases that had the same findings follow, and so do the newer ones if they have no server.
    pub(crate) fn set(&mut self, release: &str, findings: &str) {
        let Some(mut start) = self.position(release) else { return };
        let former = self.0[start].1.clone();
        if is_of_the_tests(release) {
            start -= self.0[..start].iter().rev().take_while(|(_, stated)| *stated == former).count();
        }
        for (_, stated) in self.0[start..].iter_mut().take_while(|(_, stated)| *stated == former) {
            *stated = findings.to_owned();
        }
    }

    fn position(&self, release: &str) -> Option<usize> {
        self.0.iter().position(|(known, _)| *known == release)
    }
}

/// With a space before each word, so that it can follow `=>`.
impl fmt::Display for Expected {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut newer: Option<(&str, &str)> = None;
        for (release, findings) in &self.0 {
            if newer.is_none_or(|(_, stated)| stated != findings) {
                newer.map_or(Ok(()), |(newer, _)| write!(out, " {BEFORE}{newer}:"))?;
                findings.split_terminator(' ').try_for_each(|finding| write!(out, " {finding}"))?;
            }
            newer = Some((release, findings));
        }
        Ok(())
    }
}
