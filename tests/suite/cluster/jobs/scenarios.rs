//! The Rust runner of `tests/handles`. It does what a binding does: it keeps the undos, and makes the calls.

use std::collections::BTreeMap;
use std::fs;

use kmanifest::api::{self, Context};
use kmanifest::diagnostic::ColumnUnit;
use kmanifest::schema::Schemas;
use serde_json::{Value, json};

use super::{Stage, config_map};

/// The code of an error, or `interrupted`.
type Outcome = Result<Value, Value>;

/// A handle, or one change of an edit.
#[derive(Default)]
struct Member {
    options: Value,
    manifest: Value,
    generated_name: Value,
    undos: Vec<Value>,
}

struct Play<'a> {
    stage: Stage,
    scenario: &'a Value,
    members: Vec<Member>,
    /// The members behind each label.
    actors: BTreeMap<&'a str, Vec<usize>>,
    env: BTreeMap<&'a str, &'a str>,
    interrupt_at: Option<&'a str>,
}

fn entries(map: &Value) -> impl Iterator<Item = (&str, &Value)> {
    map.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

fn call(operation: &str, request: Value) -> Value {
    let context = Context { schemas: &Schemas::default(), files: None, columns: ColumnUnit::Characters };
    json!(api::call(operation, request, &context).unwrap())
}

impl<'a> Play<'a> {
    fn new(scenario: &'a Value) -> Self {
        let (mut members, mut actors) = (Vec::new(), BTreeMap::new());
        for (label, options) in entries(&scenario["handles"]) {
            let mut given = options["manifest"].clone();
            given["kind"] = given["kind"].as_str().unwrap_or("ConfigMap").into();
            let name = given["metadata"]["generateName"].is_null().then_some(label);
            let request = json!({
                "inputs": [{"object": given}],
                "options": {"kind": given["kind"], "name": name},
            });
            actors.insert(label, vec![members.len()]);
            members.push(Member {
                options: options.clone(),
                manifest: call("manifestOf", request),
                ..Member::default()
            });
        }
        for (label, handles) in entries(&scenario["groups"]) {
            let group =
                handles.as_array().unwrap().iter().map(|it| actors[it.as_str().unwrap()][0]).collect();
            actors.insert(label, group);
        }
        actors.extend(entries(&scenario["edits"]).map(|(label, _)| (label, Vec::new())));
        Self { stage: Stage::new(), scenario, members, actors, env: BTreeMap::new(), interrupt_at: None }
    }

    /// An interruption takes effect once the job is over and its undos are kept.
    fn run(&mut self, at: usize, job: &str, mut request: Value) -> Outcome {
        if !["wait", "delete"].contains(&job) {
            request["undos"] = json!(self.members[at].undos);
        }
        if self.scenario["strict"] == true {
            self.stage.settings = json!({"fatalWarnings": true, "fieldValidation": "warn"});
        }
        self.stage.logs.clear();
        let answer = self.stage.run(job, request).map_err(|failure| json!(failure.error.code));
        self.stage.settings = json!({});
        if let Some(undos) = answer.as_ref().ok().and_then(|answer| answer["undos"].as_array()) {
            self.members[at].undos.clone_from(undos);
        }
        let logs = self.stage.logs.join("\n");
        if self.interrupt_at.take_if(|text| logs.contains(*text)).is_some() {
            return Err("interrupted".into());
        }
        answer.and_then(|answer| answer["failure"]["error"].get("code").cloned().map_or(Ok(answer), Err))
    }

    fn variable(&self, names: [&str; 2]) -> Option<&'a str> {
        names.iter().filter_map(|name| self.env.get(name).copied()).find(|value| !value.is_empty())
    }

    fn skip_teardown(&self) -> Option<&'a str> {
        self.variable(["KMANIFEST_SKIP_TEARDOWN", "SKIP_RESOURCE_TEARDOWN"])
    }

    fn target(&self, at: usize) -> Value {
        let manifest = &self.members[at].manifest;
        json!({"kind": manifest["kind"], "name": manifest["metadata"]["name"]})
    }

    fn is_dry_run(&self, at: usize) -> bool {
        self.members[at].options["dryRun"] == true
    }

    fn create(&mut self, at: usize) -> Outcome {
        let request = json!({
            "object": self.members[at].manifest,
            "generatedName": self.members[at].generated_name,
            "dryRun": self.is_dry_run(at),
            "reuseExisting": self.variable(["KMANIFEST_REUSE_EXISTING", "REUSE_IF_RESOURCE_EXISTS"]),
            "skipTeardown": self.skip_teardown(),
        });
        let (answer, member) = (self.run(at, "setUp", request)?, &mut self.members[at]);
        if answer["isNameGenerated"] == true {
            member.generated_name = answer["object"]["metadata"]["name"].clone();
            member.manifest["metadata"]["name"] = member.generated_name.clone();
        }
        Ok(answer)
    }

    /// Leaves in `included` each member that it has come to, with its undos from before.
    fn start(&mut self, label: &'a str, included: &mut Vec<(usize, Vec<Value>)>) -> Outcome {
        if let Some(patches) = self.scenario["edits"].get(label) {
            for (handle, patch) in entries(patches) {
                let (handle, at) = (self.actors[handle][0], self.members.len());
                self.members.push(Member::default());
                self.actors.entry(label).or_default().push(at);
                included.push((at, Vec::new()));
                let edit = json!({"target": self.target(handle), "patch": patch});
                self.run(at, "edit", json!({"edit": edit, "dryRun": self.is_dry_run(handle)}))?;
            }
            return Ok(Value::Null);
        }
        for at in self.actors[label].clone() {
            included.push((at, self.members[at].undos.clone()));
            self.create(at)?;
            if let Some(timeout) = self.members[at].options.get("wait") {
                self.run(at, "wait", json!({"target": self.target(at), "options": {"timeout": timeout}}))?;
            }
        }
        Ok(Value::Null)
    }

    fn clean_up(&mut self, included: &[(usize, Vec<Value>)], occasion: &str) -> Outcome {
        let state = |(at, earlier): &(usize, Vec<Value>)| {
            let Member { undos, options, .. } = &self.members[*at];
            json!({"undos": undos, "earlier": earlier, "teardown": options["teardown"] != false})
        };
        let members: Vec<_> = included.iter().map(state).collect();
        let mut outcome = Ok(Value::Null);
        for position in
            call("planCleanUp", json!({"members": members, "occasion": occasion})).as_array().unwrap()
        {
            let (at, earlier) = &included[position.as_u64().unwrap() as usize];
            let timeout = &self.members[*at].options["deleteTimeout"];
            let request = json!({"earlier": earlier, "wait": true, "timeout": timeout, "skipTeardown": self.skip_teardown()});
            let undone =
                self.run(*at, "undo", request.clone()).and_then(|_| self.run(*at, "waitUntilGone", request));
            outcome = outcome.and(undone);
        }
        outcome
    }

    fn act(&mut self, step: &'a Value) -> Outcome {
        let [verb, label] = [0, 1].map(|at| step["do"][at].as_str().unwrap());
        let mut members: Vec<_> = self.actors[label].iter().map(|at| (*at, Vec::new())).collect();
        let at = members.first().map_or(0, |(at, _)| *at);
        match verb {
            "start" => {
                members.clear();
                self.start(label, &mut members).inspect_err(|_| drop(self.clean_up(&members, "failure")))
            }
            "leave" => self.clean_up(&members, "exit"),
            "cleanUp" => self.clean_up(&members, "call"),
            "create" => self.create(at),
            "delete" => self.run(at, "delete", json!({"target": self.target(at)})),
            "apply" => {
                let mut options = step["options"].clone();
                options["dryRun"] = self.is_dry_run(at).into();
                self.run(at, "applyOne", json!({"object": self.members[at].manifest, "options": options}))
            }
            _ => panic!("no such verb: {verb}"),
        }
    }

    fn act_as_other(&mut self, words: &Value) {
        let (verb, name) = (words[0].as_str().unwrap(), words[1].as_str().unwrap());
        let (target, options) = (json!({"kind": "cm", "name": name}), json!({"fieldManager": "other"}));
        let request = match verb {
            "create" => json!({"object": config_map(name, words[2].clone()), "options": options}),
            "patch" => json!({"target": target, "patch": words[2], "patchType": "merge", "options": options}),
            _ => json!({"target": target}),
        };
        assert_ne!(self.stage.run(verb, request).unwrap(), false);
    }

    fn contents(&mut self) -> Value {
        let mut contents = json!({});
        for kind in ["cm", "deploy"] {
            let list = self.stage.run("list", json!({"selection": {"kind": kind}})).unwrap();
            for object in list["items"].as_array().unwrap() {
                let metadata = &object["metadata"];
                let name = metadata["generateName"].as_str().or(metadata["name"].as_str()).unwrap();
                assert!(contents[name].is_null(), "two objects count as {name}");
                contents[name] = object.get("data").cloned().unwrap_or(json!({}));
            }
        }
        contents
    }
}

#[test]
fn every_scenario_of_handles_holds() {
    let files = fs::read_dir(kmanifest_testkit::repository().join("tests/handles")).unwrap();
    let files = files.map(|file| file.unwrap().path()).filter(|it| it.extension().unwrap() == "yaml");
    let lists = files.flat_map(|file| kmanifest::yaml::read(&fs::read_to_string(file).unwrap()).unwrap());
    let scenarios: Vec<_> = lists.flat_map(|list| list.as_array().unwrap().clone()).collect();
    assert!(scenarios.len() > 30, "only {} scenarios were found", scenarios.len());
    for scenario in &scenarios {
        let mut play = Play::new(scenario);
        for step in scenario["steps"].as_array().unwrap() {
            play.env.extend(entries(&step["env"]).map(|(name, value)| (name, value.as_str().unwrap())));
            play.interrupt_at = step["interruptAt"].as_str();
            match step.get("other") {
                Some(words) => play.act_as_other(words),
                None => assert_eq!(
                    play.act(step).err().as_ref(),
                    step.get("fails"),
                    "{}: {step}",
                    scenario["name"]
                ),
            }
            if let Some(expected) = step.get("expect") {
                assert_eq!(play.contents(), *expected, "{}: {step}", scenario["name"]);
            }
        }
    }
}
