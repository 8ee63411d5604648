//! Asks the real server for its verdict.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use kmanifest::schema::Schemas;
use kmanifest_testkit::api::Api;
use serde_json::{Value, json};

const APPLY: &str = "application/apply-patch+yaml";
const APPLY_QUERY: &str = "fieldManager=differential&force=true&fieldValidation=Strict";
/// These are about how we ask: an apply needs unique keys in every keyed list, and each run has its own namespace.
const OF_THE_REQUEST: [&str; 3] =
    ["failed to create typed", "failed to convert new object", "namespace sent on the request"];

pub(crate) enum Verdict {
    Accepted(Reply),
    Refused(Refusal),
    /// The answer depends on the cluster's state or settings.
    Undecided,
}

pub(crate) struct Reply {
    /// `None` if the name was taken.
    pub(crate) object: Option<Value>,
    pub(crate) warnings: Vec<String>,
}

pub(crate) struct Refusal {
    pub(crate) message: String,
    pub(crate) fields: Vec<String>,
}

/// The server, with a namespace of its own.
pub(crate) struct Server<'a> {
    pub(crate) api: &'a Api,
    pub(crate) schemas: Schemas,
    namespace: String,
    undecided: &'a [String],
}

impl<'a> Server<'a> {
    pub(crate) fn new(api: &'a Api, schemas: Schemas, undecided: &'a [String]) -> Result<Self> {
        let (_, created) =
            api.post("/api/v1/namespaces", &json!({"metadata": {"generateName": "differential-"}}))?;
        let namespace = created["metadata"]["name"].as_str().context("no namespace was created")?.to_owned();
        Ok(Self { api, schemas, namespace, undecided })
    }

    /// Installs CRDs, and waits until they are served. The objects of one that is refused stay undecided.
    pub(crate) fn install(&self, definitions: &[Value]) -> Result<()> {
        let stored: Vec<_> = definitions.iter().filter(|definition| self.store(definition).is_ok()).collect();
        for spec in stored.iter().map(|definition| &definition["spec"]) {
            let mut served =
                spec["versions"].as_array().into_iter().flatten().filter(|it| it["served"] == true);
            let Some(version) = served.next() else { continue };
            let [group, version, plural] = [&spec["group"], &version["name"], &spec["names"]["plural"]]
                .map(|it| it.as_str().unwrap_or_default());
            let pause = |_: &usize| std::thread::sleep(Duration::from_millis(50));
            let mut attempts =
                (0..400).inspect(pause).map(|_| self.api.get(&format!("/apis/{group}/{version}/{plural}")));
            ensure!(attempts.any(|answer| answer.is_ok()), "{plural}.{group} is not served");
        }
        Ok(())
    }

    pub(crate) fn create(&self, object: &Value) -> Result<Verdict> {
        let Some(collection) = self.collection(object) else { return Ok(Verdict::Undecided) };
        let path = format!("{collection}?dryRun=All&fieldValidation=Strict");
        self.unless_crashed(self.api.request_with_warnings(
            "POST",
            &path,
            "application/json",
            &object.to_string(),
        ))
    }

    pub(crate) fn update(&self, object: &Value) -> Result<Verdict> {
        let path = format!("{}?dryRun=All&{APPLY_QUERY}", self.address(object)?);
        self.unless_crashed(self.api.request_with_warnings("PATCH", &path, APPLY, &object.to_string()))
    }

    /// Really creates an object, and gives it as the server holds it.
    pub(crate) fn store(&self, object: &Value) -> Result<Value> {
        let path = format!("{}?{APPLY_QUERY}", self.address(object)?);
        match self.api.request("PATCH", &path, APPLY, &object.to_string())? {
            (200 | 201, live) => Ok(live),
            (_, failure) => bail!("{path}: {}", failure["message"]),
        }
    }

    pub(crate) fn remove(&self, object: &Value) -> Result<()> {
        let address = self.address(object)?;
        self.api.request("DELETE", &format!("{address}?gracePeriodSeconds=0"), "application/json", "")?;
        // No controller runs that would take them off.
        let no_finalizers = r#"{"metadata": {"finalizers": null}}"#;
        self.api.request("PATCH", &address, "application/merge-patch+json", no_finalizers).map(drop)
    }

    fn collection(&self, object: &Value) -> Option<String> {
        let resource = self.schemas.resource(object["apiVersion"].as_str()?, object["kind"].as_str()?)?;
        let root = if resource.group().is_empty() { "api" } else { "apis" };
        let namespace =
            if resource.namespaced { format!("/namespaces/{}", self.namespace) } else { String::new() };
        Some(format!("/{root}/{}{namespace}/{}", resource.api_version, resource.plural))
    }

    fn address(&self, object: &Value) -> Result<String> {
        let name = object["metadata"]["name"].as_str().context("the object has no name")?;
        Ok(format!("{}/{name}", self.collection(object).context("the kind is unknown")?))
    }

    /// A few invalid objects make the server's handler panic and hang up.
    fn unless_crashed(&self, answer: Result<(u16, Value, Vec<String>)>) -> Result<Verdict> {
        match answer {
            Ok(answer) => Ok(self.verdict(answer)),
            Err(error) => self.api.get("/version").map(|_| Verdict::Undecided).map_err(|_| error),
        }
    }

    fn verdict(&self, (status, answer, warnings): (u16, Value, Vec<String>)) -> Verdict {
        let message = answer["message"].as_str().unwrap_or_default().to_owned();
        let mut phrases = self.undecided.iter().map(String::as_str).chain(OF_THE_REQUEST);
        match status {
            // A name is found to be taken only after validation.
            200 | 201 | 409 => {
                Verdict::Accepted(Reply { object: (status != 409).then_some(answer), warnings })
            }
            // Admission comes before validation.
            403 | 404 => Verdict::Undecided,
            _ if phrases.any(|phrase| message.contains(phrase)) => Verdict::Undecided,
            _ => {
                let causes = answer["details"]["causes"].as_array().into_iter().flatten();
                let fields =
                    causes.filter_map(|cause| cause["field"].as_str()).filter(|field| *field != "<nil>");
                Verdict::Refused(Refusal { message, fields: fields.map(str::to_owned).collect() })
            }
        }
    }
}
