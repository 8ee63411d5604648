//! Puts the same cases to the server and to us.

use anyhow::{Context, Result};
use fastrand::Rng;
use kmanifest::Diagnostic;
use kmanifest::schema::Schemas;
use kmanifest_testkit::api::Api;
use serde_json::Value;

use crate::area::Area;
use crate::case::Case;
use crate::expected::is_of_the_tests;
use crate::mutate;
use crate::openapi::OpenApi;
use crate::server::{Server, Verdict};
use crate::tally::{Answers, Tally};
use crate::values::Values;

/// Once stored, these would bear on other requests, or could not be removed without controllers.
const NEVER_STORED: [&str; 7] = [
    "APIService",
    "FlowSchema",
    "MutatingWebhookConfiguration",
    "Namespace",
    "ServiceCIDR",
    "ValidatingAdmissionPolicyBinding",
    "ValidatingWebhookConfiguration",
];

/// One area on one server.
pub struct Comparison<'a> {
    area: &'a Area,
    server: Server<'a>,
    openapi: OpenApi<'a>,
    /// The cases that the server took, from which random changes start.
    accepted: Vec<Case>,
    /// The object that is stored for updates: as it was sent, and as the server holds it.
    stored: Option<(Value, Value)>,
    tally: Tally,
}

impl<'a> Comparison<'a> {
    /// Installs the area's CRDs.
    pub fn new(api: &'a Api, area: &'a Area) -> Result<Self> {
        let version = api.get("/version")?;
        let bundled =
            Schemas::for_version(version["gitVersion"].as_str().context("the server has no version")?)?;
        Self::against(api, area, bundled)
    }

    /// As [`Comparison::new`], but we answer for the release of `bundled`, whichever the server is.
    pub fn against(api: &'a Api, area: &'a Area, bundled: Schemas) -> Result<Self> {
        let server = Server::new(api, area.schemas(bundled)?, &area.undecided)?;
        server.install(&area.definitions)?;
        let openapi = OpenApi::fetch(api, &area.objects, &area.definitions)?;
        Ok(Self { area, server, openapi, accepted: Vec::new(), stored: None, tally: Tally::default() })
    }

    /// The server's release, such as `1.34`.
    pub fn release(&self) -> &'static str {
        self.server.schemas.version()
    }

    /// Tries the area's cases. Gives our findings for each one on whose verdict the server agrees.
    pub fn cases(&mut self) -> Result<Vec<Option<String>>> {
        let mut confirmed = Vec::new();
        for (position, case) in self.area.cases(&self.server.schemas)?.into_iter().enumerate() {
            let answers = self.ask(&case)?;
            let must_pass = position < self.area.objects.len();
            let applies = !case.is_too_new(&answers.ours, self.release());
            // An older server may be unable to store the original, or its CRD.
            let is_excused = matches!(answers.server, Verdict::Undecided) && !is_of_the_tests(self.release());
            if applies && !is_excused && (case.expected.is_some() || !must_pass) {
                self.tally.check_written(&case, &answers, must_pass);
            }
            confirmed.push(
                (applies && answers.agree()).then(|| case.notation(&case.listed(answers.ours.clone()))),
            );
            self.tally.count(&case, &answers, &self.server.schemas);
            if matches!(answers.server, Verdict::Accepted(_)) && !case.is_update {
                self.accepted.push(case);
            }
        }
        self.unstore()?;
        Ok(confirmed)
    }

    /// Tries random changes of the cases that the server took.
    pub fn random(&mut self, seed: u64, creates: usize, updates: usize) -> Result<()> {
        let (mut rng, mut values) = (Rng::with_seed(seed), Values::new());
        self.area.cases.iter().for_each(|case| values.learn("", &case.object()));
        let (originals, changed): (Vec<_>, Vec<_>) =
            self.accepted.drain(..).partition(|it| it.changes.is_empty());
        for _ in 0..creates {
            let start = rng.choice(&changed).filter(|_| rng.bool()).or_else(|| rng.choice(&originals));
            start.map_or(Ok(()), |start| self.try_changes(start.clone(), &values, &mut rng))?;
        }
        let mut storable: Vec<_> = originals.iter().filter(|case| self.can_store(&case.original)).collect();
        rng.shuffle(&mut storable);
        for round in (0..updates).filter(|_| !storable.is_empty()) {
            let start = Case { is_update: true, ..storable[round * storable.len() / updates].clone() };
            self.try_changes(start, &values, &mut rng)?;
        }
        self.unstore()
    }

    /// The results.
    pub fn finish(self) -> Tally {
        self.tally
    }

    fn try_changes(&mut self, mut case: Case, values: &Values, rng: &mut Rng) -> Result<()> {
        for _ in 0..[1, 1, 1, 1, 2, 3][rng.usize(..6)] {
            case.changes.extend(mutate::change(&case.object(), self.openapi.of(&case.original), values, rng));
        }
        let mut answers = self.ask_if_fair(&case)?;
        for index in (0..case.changes.len()).rev() {
            if answers.disagree() && case.changes.len() > 1 {
                let mut smaller = case.clone();
                smaller.changes.remove(index);
                let others = self.ask_if_fair(&smaller)?;
                if others.disagree() {
                    (case, answers) = (smaller, others);
                }
            }
        }
        self.tally.count(&case, &answers, &self.server.schemas);
        Ok(())
    }

    fn ask_if_fair(&mut self, case: &Case) -> Result<Answers> {
        match case.is_update && hollows(&case.object(), &case.original) {
            true => Ok(Answers { server: Verdict::Undecided, ours: Vec::new() }),
            false => self.ask(case),
        }
    }

    fn ask(&mut self, case: &Case) -> Result<Answers> {
        let (object, mut ours) = (case.object(), case.all_findings(&self.server.schemas));
        if !case.is_update {
            return Ok(Answers { server: self.server.create(&object)?, ours });
        }
        if object["metadata"]["name"] != case.original["metadata"]["name"] {
            return Ok(Answers { server: Verdict::Undecided, ours });
        }
        let Some(live) = self.store(&case.original)? else {
            return Ok(Answers { server: Verdict::Undecided, ours });
        };
        let server = self.server.update(&object)?;
        // Beside a live object we cannot tell which fields the manifest has dropped, so only a false alarm counts.
        if matches!(server, Verdict::Accepted(_)) && !ours.iter().any(Diagnostic::is_error) {
            let beside_live = case.findings_over(Some(&live), &self.server.schemas).into_iter();
            ours.extend(
                beside_live
                    .filter(Diagnostic::is_error)
                    .map(|it| it.with_help("only beside the live object")),
            );
        }
        Ok(Answers { server, ours })
    }

    fn can_store(&self, object: &Value) -> bool {
        let name = object["metadata"]["name"].as_str().unwrap_or_default();
        let fits_in_url = |byte: u8| byte.is_ascii_alphanumeric() || b"-.:_".contains(&byte);
        !name.is_empty()
            && name.bytes().all(fits_in_url)
            && !NEVER_STORED.iter().any(|kind| object["kind"] == *kind)
    }

    /// Gives the live object, or `None` if the server does not take it.
    fn store(&mut self, object: &Value) -> Result<Option<Value>> {
        if self.stored.as_ref().is_none_or(|(sent, _)| sent != object) {
            self.unstore()?;
            let live = self.can_store(object).then(|| self.server.store(object).ok()).flatten();
            self.stored = live.map(|live| (object.clone(), live));
        }
        Ok(self.stored.as_ref().map(|(_, live)| live.clone()))
    }

    fn unstore(&mut self) -> Result<()> {
        self.stored.take().map_or(Ok(()), |(sent, _)| self.server.remove(&sent))
    }
}

/// Whether a null or an empty map stands in the place of something else. Applied, it does not clear what is there.
fn hollows(new: &Value, old: &Value) -> bool {
    match new {
        _ if new == old => false,
        Value::Null => true,
        Value::Object(fields) => {
            let is_hollow =
                |(key, field): (&String, &Value)| hollows(field, old.get(key).unwrap_or(&Value::Bool(false)));
            fields.is_empty() || fields.iter().any(is_hollow)
        }
        Value::Array(items) => items.iter().enumerate().any(|(index, item)| hollows(item, &old[index])),
        _ => false,
    }
}
