use std::time::Instant;

use kmanifest::cluster::{DeleteOptions, WriteOptions};
use kmanifest::merge::PatchType;

use super::*;

pub(super) async fn what_is_safe_to_repeat_gets_through(bench: &mut Bench) {
    let (Bench { client, proxy, direct, .. }, write) = (&*bench, WriteOptions::default());
    for (name, fault) in passing_faults() {
        let spoil = || proxy.inject("configmaps", 2, fault.clone());
        spoil();
        client.apply_server_side(&config_map("a", json!({"k": "1"})), &write).await.expect(name);
        spoil();
        assert_eq!(client.get(&target("a")).await.expect(name).unwrap()["data"], json!({"k": "1"}));
        spoil();
        client.replace(&config_map("a", json!({"l": "2"})), &write).await.expect(name);
        spoil();
        client.patch(&target("a"), &json!({"data": {"m": "3"}}), PatchType::Merge, &write).await.expect(name);
        spoil();
        let listed = client.list(&Query::new("v1", "ConfigMap")).await.expect(name).items;
        assert_eq!(listed[0]["data"], json!({"l": "2", "m": "3"}));
        spoil();
        client.delete(&target("a"), &DeleteOptions::default()).await.expect(name);
        assert_eq!((direct.names().len(), proxy.reset()), (0, 12), "{name}");
    }
}

pub(super) async fn what_is_not_safe_to_repeat_happens_once_at_most(bench: &mut Bench) {
    let write = WriteOptions::default();
    let (mut generated, mut list) = (secret(""), config_map("list", json!({})));
    generated["metadata"] = json!({"generateName": "s-"});
    list["metadata"]["finalizers"] = json!(["test.example/a"]);
    let append = json!([{"op": "add", "path": "/metadata/finalizers/-", "value": "test.example/b"}]);
    for (name, fault) in passing_faults() {
        bench.move_to_fresh_namespace();
        bench.direct.send("POST", "configmaps", &list);
        bench.proxy.inject("POST", 1, fault.clone());
        bench.proxy.inject("PATCH", 1, fault.clone());
        let created = bench.note(bench.client.create(&generated, &write).await);
        let patched = bench.note(bench.client.patch(&target("list"), &append, PatchType::Json, &write).await);
        let times = usize::from(!matches!(fault, Fault::Refuse(_) | Fault::DropBefore));
        assert_eq!(bench.direct.get("secrets")["items"].as_array().unwrap().len(), times, "{name}");
        let finalizers = bench.direct.get("configmaps/list")["metadata"]["finalizers"].take();
        assert_eq!(finalizers.as_array().unwrap().len(), 1 + times, "{name}");
        for outcome in [created, patched] {
            let help = outcome.err().map(|error| error.diagnostic().help.clone().unwrap_or_default());
            assert_eq!(help.map(|help| help.contains("may have")), (name != "429").then_some(true), "{name}");
        }
    }
}

pub(super) async fn retry_after_is_obeyed_within_the_count_and_the_deadline(bench: &mut Bench) {
    let start = Instant::now();
    bench.proxy.inject("configmaps", 1, Fault::Throttle(1));
    assert_eq!(bench.client.get(&target("a")).await.unwrap(), None);
    assert!(start.elapsed() >= Duration::from_secs(1));
    for (fault, code, tries) in [
        (Fault::Throttle(0), Code::TooManyRequests, 6),
        (Fault::Throttle(u64::MAX), Code::TooManyRequests, 1),
        (Fault::Refuse(502), Code::ServerError, 6),
        (Fault::Refuse(403), Code::AccessDenied, 1),
        (Fault::DropBefore, Code::Unreachable, 6),
    ] {
        bench.proxy.reset();
        bench.proxy.inject("configmaps", usize::MAX, fault);
        let error = bench.note(bench.client.get(&target("a")).await.unwrap_err());
        assert_eq!((error.code(), bench.proxy.seen("configmaps").len()), (code, tries), "{error}");
    }
}

pub(super) async fn a_slow_reply_is_a_timeout(bench: &mut Bench) {
    bench.client.resource("v1", "Secret").await.unwrap();
    bench.proxy.inject("POST", 1, Fault::Delay(Duration::from_secs(60)));
    let hasty = bench.client_with(|options| options.timeout = Duration::from_secs(2));
    let error = bench.note(hasty.create(&secret("a"), &WriteOptions::default()).await.unwrap_err());
    assert!(error.code() == Code::Timeout && error.diagnostic().help.is_some(), "{error}");
    bench.proxy.inject("POST", 1, Fault::Delay(Duration::from_secs(2)));
    let written = bench.client.create(&secret("b"), &WriteOptions::default()).await.unwrap();
    assert_eq!(name_of(&written.object), "b");
}

pub(super) async fn a_list_outlives_its_continue_token(bench: &mut Bench) {
    let names = ["a", "b", "c", "d", "e"];
    names.iter().for_each(|name| drop(bench.direct.create(name)));
    let mut query = Query::new("v1", "ConfigMap");
    query.page_size = Some(2);
    for (name, fault) in passing_faults().into_iter().chain([("410", Fault::Refuse(410))]) {
        bench.proxy.inject("continue=", 1, fault);
        assert_eq!(
            bench.client.list(&query).await.expect(name).items.iter().map(name_of).collect::<Vec<_>>(),
            names
        );
        assert_eq!(bench.proxy.reset(), 1);
    }
}

pub(super) async fn a_failing_group_stops_only_its_own_kinds(bench: &mut Bench) {
    bench.proxy.inject("/apis/coordination.k8s.io", usize::MAX, Fault::Refuse(503));
    let lease = json!({"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": {"name": "a"}});
    let objects = [lease, config_map("a", json!({}))];
    let report = bench.apply(&objects, &ApplyOptions::default()).await.unwrap();
    assert_eq!(statuses(&report), [Status::Failed, Status::Created], "{report:?}");
    assert_eq!(report.resources[0].diagnostics[0].code, Code::ServerError);
    // Aggregated discovery has no need of the group's own path.
    let found = bench.client.discovery().await.unwrap();
    assert!(found.warnings.is_empty() && found.resources.iter().any(|resource| resource.kind == "Lease"));

    bench.proxy.reset();
    let report = bench.apply(&objects, &ApplyOptions::default()).await.unwrap();
    assert_eq!(statuses(&report), [Status::Created, Status::Unchanged]);
}
