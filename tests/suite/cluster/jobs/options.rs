//! Impersonation over the host's own transport, and the job behind a predicate.

use kmanifest::Code;

use super::*;

#[test]
fn every_request_to_the_hosts_transport_says_whom_it_impersonates() {
    let mut stage = Stage::new();
    stage.settings = json!({"asUser": "ann", "asGroups": ["a", "b"], "asUid": "7"});
    let mut heard = Vec::new();
    let listen = |need: &Need, _: &MemoryCluster| {
        let own =
            need.headers.iter().filter_map(|it| Some((it.name.strip_prefix("impersonate-")?, &it.value)));
        heard.push(json!(Vec::from_iter(own)));
        Fate::Answered
    };
    stage.run_with("create", json!({"object": config_map("a", json!({}))}), listen).unwrap();
    assert_eq!(heard, vec![json!([["user", "ann"], ["uid", "7"], ["group", "a"], ["group", "b"]]); 2]);

    for half in [
        json!({"asGroups": ["a"]}),
        json!({"asUid": "7"}),
        json!({"asUser": ""}),
        json!({"asUser": "a\nb: c"}),
    ] {
        stage.settings = half;
        let failure =
            stage.run_with("version", json!({}), |_, _| panic!("nothing is to be sent")).unwrap_err();
        assert_eq!(failure.error.code, Code::InvalidArgument);
    }
}

#[test]
fn a_predicate_is_shown_each_change_until_the_time_is_up() {
    let connection = Connection::open(json!({"memory": {}}), &host()).unwrap();
    let start =
        |name: &str, request: Value| Job::start(&connection, json!({}), name, request, host()).unwrap();
    let poll = |job: &mut Job, now: f64| job.poll(json!({"now": now}), Waker::noop()).unwrap();
    let write = |name, value| {
        let step = poll(&mut start(name, json!({"object": config_map("a", json!({"n": value}))})), 1.0);
        assert_eq!(step.state, JobState::Done);
    };
    let watch = |timeout| {
        start("waitCandidates", json!({"selection": {"kind": "cm", "name": "a"}, "timeout": timeout}))
    };
    let mut job = watch(10);
    assert_eq!(poll(&mut job, 1.0).state, JobState::Waiting);
    for (name, value) in [("create", "1"), ("replace", "2")] {
        write(name, value);
        assert_eq!(poll(&mut job, 2.0).answer[0]["data"]["n"], value);
    }
    let error = poll(&mut job, 12.0).failure.unwrap().error;
    assert!(error.code == Code::Timeout && error.message.contains("ConfigMap default/a"), "{error}");

    let mut once = watch(0);
    assert_eq!([1.0; 2].map(|now| poll(&mut once, now).state), [JobState::Item, JobState::Failed]);
}
