//! Takes a manifest through admission, with the objects that the input and `--existing` put into the cluster.

use serde_json::Value;

use super::Validator;
use crate::admission::{Admission, DEFAULTING_KINDS, POLICY, RULING_KINDS};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::manifest::{Entry, Loaded, Manifest};
use crate::merge::{PatchType, apply_unguarded};
use crate::object::{Edit, Read};
use crate::path::Path;
use crate::schema::LackingSchemas;
use crate::schema::crossplane::FUNCTION;
use crate::server::{Pipeline, generated_name, is_live, unknown_kind};

/// Stand in for what the server allocates, which a policy may look for.
const UID: &str = "00000000-0000-4000-8000-000000000000";
const CREATED: &str = "2025-01-01T00:00:00Z";
const NAME_SUFFIX: &str = "xxxxx";

impl Validator {
    /// From now on, takes the cluster to have this object: a policy, a binding, a parameter, a Namespace, a CRD,
    /// a LimitRange, a Service, a class or a service account. One in the input takes its place.
    ///
    /// # Errors
    /// No cluster can have its kind. Left out in silence, a misspelt policy would let everything pass.
    pub fn add_existing(&mut self, existing: impl Into<Manifest>) -> Result<(), Error> {
        let manifest = existing.into();
        let object = manifest.object();
        if self.schemas.resource(object.api_version(), object.kind()).is_none() {
            let mut found = unknown_kind(&manifest, &self.schemas, false).into_iter();
            if let Some(error) = found.find(|it| it.is_error() && it.code == Code::UnknownKind) {
                return Err(error.into());
            }
        }
        let _ = self.schemas.add(object);
        self.redactor.learn(object);
        self.of_crossplane.learn(&manifest);
        self.keep(manifest.into_object());
        Ok(())
    }

    /// The object that a create would store, less what the server allocates, such as the uid and addresses.
    /// An object whose kind has no schema comes back as it is.
    ///
    /// # Errors
    /// The reasons for which the server would refuse it.
    pub fn stored(&self, manifest: &Manifest) -> Result<Value, Vec<Diagnostic>> {
        let object = manifest.object();
        let Some(pipeline) = Pipeline::new(object.api_version(), object.kind(), &self.schemas) else {
            return Ok(object.clone());
        };
        let errors = |found: Vec<Diagnostic>| {
            let errors: Vec<_> = found.into_iter().filter(Diagnostic::is_error).collect();
            if errors.is_empty() { Ok(()) } else { Err(errors) }
        };
        errors(pipeline.check(manifest, self.masking()))?;
        let admission = Admission { foresees_pods: false, ..self.admission(pipeline, object) };
        let (stored, found) = admit(admission, object, true);
        errors(found.into_iter().map(|finding| manifest.place(finding)).collect())?;
        Ok(without_allocated(stored, object))
    }

    /// Learns from every entry, and gives each object as [`Validator::stored`] does. One that the server would
    /// refuse becomes a broken entry for each reason.
    pub fn as_stored(mut self, loaded: Loaded) -> Loaded {
        self.learn_all(&loaded, true);
        let (mut result, mut lacking) = (Loaded::default(), LackingSchemas::default());
        for entry in loaded.entries {
            let Entry::Object(manifest) = entry else {
                result.entries.push(entry);
                continue;
            };
            let (id, object) = (manifest.id(), manifest.object());
            if self.schemas.resource(object.api_version(), object.kind()).is_none() {
                let mut found = unknown_kind(&manifest, &self.schemas, false);
                if found.iter().any(Diagnostic::is_error) {
                    result.entries.extend(
                        found.into_iter().map(|it| Entry::Broken { id: id.clone(), diagnostic: it.into() }),
                    );
                    continue;
                }
                lacking.take_from(&mut found, id.api_version.as_deref(), id.kind.as_deref());
                result.entries.extend(found.into_iter().map(|note| Entry::Note(note.into())));
            }
            match self.stored(&manifest) {
                Ok(stored) => result.entries.push(Entry::Object(manifest.with_object(stored))),
                Err(errors) => result.entries.extend(
                    errors.into_iter().map(|it| Entry::Broken { id: id.clone(), diagnostic: it.into() }),
                ),
            }
        }
        result.entries.extend(lacking.not_checked().map(|note| Entry::Note(note.into())));
        result
    }

    /// The kinds that [`Validator::learn`] looks for, besides CRDs, XRDs and Secrets.
    #[doc(hidden)]
    pub fn ruling_kinds() -> Vec<String> {
        RULING_KINDS.into_iter().chain([FUNCTION]).map(|(_, kind)| kind.to_owned()).collect()
    }

    /// The kinds that [`Validator::learn_again`] looks for. There are none unless a policy was learnt.
    #[doc(hidden)]
    pub fn kinds_for_policies(&self) -> Vec<String> {
        let defaulting = self.existing.all(POLICY).take(1).flat_map(|_| DEFAULTING_KINDS);
        defaulting.chain(self.existing.parameter_kinds()).map(|(_, kind)| kind.to_owned()).collect()
    }

    /// Once every entry was learnt, and so the policies are known, keeps the entry if they can depend on it.
    pub fn learn_again(&mut self, entry: &Entry) {
        if let Some(manifest) = entry.manifest().filter(|_| !entry.is_built()) {
            self.learn_for_policies(manifest);
        }
    }

    pub(super) fn learn_for_policies(&mut self, manifest: &Manifest) {
        let kind = manifest.object().group_kind();
        if DEFAULTING_KINDS.contains(&kind) || self.existing.parameter_kinds().any(|wanted| wanted == kind) {
            self.keep_if_valid(manifest);
        }
    }

    pub(super) fn learn_all(&mut self, loaded: &Loaded, needs_defaults: bool) {
        loaded.entries.iter().for_each(|entry| self.learn(entry));
        if needs_defaults || !self.kinds_for_policies().is_empty() {
            loaded.entries.iter().for_each(|entry| self.learn_again(entry));
        }
    }

    /// An object that the server refuses bears on no other.
    pub(super) fn keep_if_valid(&mut self, manifest: &Manifest) {
        let object = manifest.object();
        let pipeline = Pipeline::new(object.api_version(), object.kind(), &self.schemas);
        if pipeline.is_none_or(|pipeline| !pipeline.check(manifest, None).iter().any(Diagnostic::is_error)) {
            self.keep(object.clone());
        }
    }

    pub(super) fn keep(&mut self, object: Value) {
        let pipeline = Pipeline::new(object.api_version(), object.kind(), &self.schemas);
        let namespace = pipeline.map_or(object.namespace(), |it| namespace_of(it, &object)).to_owned();
        let decoded = pipeline.and_then(|pipeline| pipeline.decode(object.clone()));
        self.existing.insert(&namespace, decoded.map_or(object, |(decoded, _)| decoded));
    }

    /// What admission adds to the findings of the manifest's own kind.
    pub(super) fn check_admission(
        &self,
        manifest: &Manifest,
        pipeline: Pipeline,
        is_valid: bool,
    ) -> Vec<Diagnostic> {
        let object = manifest.object();
        let admission = self.admission(pipeline, object);
        if !admission.concerns(object) {
            return Vec::new();
        }
        let of_create = Admission { pipeline: Pipeline { old: None, ..pipeline }, ..admission };
        let old = pipeline.old.map(|old| match is_live(old) {
            true => pipeline.decode(old.clone()).map_or_else(|| old.clone(), |(decoded, _)| decoded),
            false => admit(of_create, old, false).0,
        });
        let admission = Admission { pipeline: Pipeline { old: old.as_ref(), ..pipeline }, ..admission };
        let (_, mut found) = admit(admission, object, is_valid);
        // Whether an apply removes what the manifest leaves out depends on who wrote it, so both ways must fail.
        let patch_type = if pipeline.root.is_builtin { PatchType::Strategic } else { PatchType::Merge };
        if let Some(live) = pipeline.old.filter(|old| is_live(old) && !found.is_empty())
            && let Ok(merged) = apply_unguarded(live, object, patch_type, &self.schemas)
        {
            let (_, others) = admit(admission, &merged, is_valid);
            found.retain(|it| others.iter().any(|other| (other.code, &other.help) == (it.code, &it.help)));
        }
        found.into_iter().map(|finding| manifest.place(finding)).collect()
    }

    fn admission<'a>(&'a self, pipeline: Pipeline<'a>, object: &'a Value) -> Admission<'a> {
        Admission {
            pipeline,
            objects: &self.existing,
            namespace: namespace_of(pipeline, object),
            pod_security: self.pod_security,
            foresees_pods: true,
            redactor: self.masking(),
        }
    }
}

/// With none of its own, an object goes where kubectl puts it unless it is told otherwise.
fn namespace_of<'a>(pipeline: Pipeline, object: &'a Value) -> &'a str {
    match object.namespace() {
        _ if !pipeline.resource.namespaced => "",
        "" => "default",
        own => own,
    }
}

/// Gives the stored form, and the findings without their positions. The server shows its policies no invalid object.
fn admit(admission: Admission, object: &Value, is_valid: bool) -> (Value, Vec<Diagnostic>) {
    let pipeline = admission.pipeline;
    let Some((decoded, _)) = pipeline.decode(object.clone()) else {
        return (
            object.clone(),
            vec![Diagnostic::error(Code::LimitExceeded, "its defaults make this object too large")],
        );
    };
    let mut stored = pipeline.reset(decoded);
    stored.set("metadata.namespace", Some(admission.namespace).filter(|name| !name.is_empty()));
    stored.fill("metadata.uid", UID);
    stored.fill("metadata.creationTimestamp", CREATED);
    stored.fill("metadata.name", generated_name(stored.at("metadata.generateName").text(), NAME_SUFFIX));
    let mut found = admission.mutate(&mut stored);
    // The rules have judged `generateName`, and the stand-in for its suffix is not the author's fault.
    let is_of_made_up_name =
        |it: &Diagnostic| object.name().is_empty() && it.path == Some(Path::of_keys(&["metadata", "name"]));
    let of_rules =
        pipeline.store(&mut stored).into_iter().filter(|it| it.is_error() && !is_of_made_up_name(it));
    // The rules took the manifest, so a plugin's default is at fault. They judge an update by the manifest alone.
    let advice = "this comes from a value that admission fills in, as from a LimitRange";
    found.extend(of_rules.filter(|_| is_valid && pipeline.old.is_none()).map(|it| it.with_help(advice)));
    let is_valid = is_valid && found.is_empty();
    let stored = Manifest::from(stored);
    found.extend(admission.check_limits(&stored));
    if is_valid {
        found.extend(admission.check_policies(stored.object()));
    }
    (stored.into_object(), found)
}

fn without_allocated(mut stored: Value, manifest: &Value) -> Value {
    let made_up = manifest.name().is_empty().then(|| stored.name().to_owned());
    let is_allocated = |value: &Value| value == UID || made_up.as_deref().is_some_and(|name| value == name);
    for place in ["metadata", "metadata.labels", "spec.template.metadata.labels", "spec.selector.matchLabels"]
    {
        if let Some(Value::Object(entries)) = stored.at_mut(place) {
            entries.retain(|_, value| !is_allocated(value));
        }
    }
    if stored.group_kind() == ("batch", "Job")
        && stored.at("spec.selector.matchLabels").entries().next().is_none()
    {
        stored.set("spec.selector", manifest.at("spec.selector").clone());
    }
    stored.set("metadata.creationTimestamp", Value::Null);
    stored.set("metadata.managedFields", Value::Null);
    if stored.at("status.lastPhaseTransitionTime") == CREATED {
        stored.remove("status", "lastPhaseTransitionTime");
    }
    for condition in stored.items_mut("status.conditions").filter(|it| it["lastTransitionTime"] == CREATED) {
        condition.remove("", "lastTransitionTime");
    }
    if manifest.namespace().is_empty() {
        stored.set("metadata.namespace", Value::Null);
    }
    stored
}
