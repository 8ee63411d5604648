use kmanifest::cluster::{FieldValue, Until, WaitOptions, Watch};

use super::*;

/// A watch that starts after the ConfigMaps `a` and `b` were created.
async fn watch(bench: &Bench) -> Watch {
    let query = Query::new("v1", "ConfigMap");
    ["a", "b"].iter().for_each(|name| drop(bench.direct.create(name)));
    bench.client.watch_after(&query, &bench.client.list(&query).await.unwrap())
}

async fn take(watch: &mut Watch, count: usize) -> Vec<String> {
    let mut events = Vec::new();
    while events.len() < count {
        let event = tokio::time::timeout(Duration::from_secs(60), watch.next()).await.unwrap().unwrap();
        let kind = serde_json::to_value(&event).unwrap()["type"].take();
        events.push(format!("{} {}", kind.as_str().unwrap(), name_of(event.object())));
    }
    events
}

fn change_all(direct: &Direct) {
    direct.set("a", json!({"k": "1"}));
    direct.delete("b");
    direct.create("b");
    direct.create("c");
}

pub(super) async fn a_cut_watch_loses_and_repeats_nothing(bench: &mut Bench) {
    let mut watch = watch(bench).await;
    for fault in [Fault::CutAfterLines(1), Fault::DropAfter, Fault::Refuse(503), Fault::CutAfterLines(0)] {
        bench.proxy.inject("watch=", 1, fault);
    }
    change_all(&bench.direct);
    assert_eq!(take(&mut watch, 4).await, ["MODIFIED a", "DELETED b", "ADDED b", "ADDED c"]);
    bench.direct.create("last");
    assert_eq!((take(&mut watch, 1).await, bench.proxy.reset()), (vec!["ADDED last".to_owned()], 4));
}

pub(super) async fn an_expired_watch_tells_what_it_missed(bench: &mut Bench) {
    for fault in [Fault::ExpireWatch, Fault::Refuse(410)] {
        bench.move_to_fresh_namespace();
        let mut watch = watch(bench).await;
        bench.proxy.inject("watch=", 1, fault);
        change_all(&bench.direct);
        assert_eq!(take(&mut watch, 4).await, ["DELETED b", "MODIFIED a", "ADDED b", "ADDED c"]);
        bench.direct.create("last");
        assert_eq!(take(&mut watch, 1).await, ["ADDED last"]);
    }
}

pub(super) async fn a_wait_sees_the_change_whatever_befalls_its_watch(bench: &mut Bench) {
    let until = Until::Value(FieldValue::new("$.data.state", Some("done".into())));
    let options = options!(WaitOptions { until, timeout: Some(Duration::from_secs(60)) });
    let passing = passing_faults().map(|(name, fault)| (name, fault, 2));
    let lasting =
        [("410", Fault::ExpireWatch), ("403", Fault::Refuse(403)), ("cut", Fault::CutAfterLines(0))];
    for (name, fault, times) in
        passing.into_iter().chain(lasting.map(|(name, fault)| (name, fault, usize::MAX)))
    {
        bench.move_to_fresh_namespace();
        bench.direct.create("a");
        // The change comes after the first look, so that only what follows the fault can see it.
        let direct = bench.direct.clone();
        bench.proxy.inject_with(move |line| {
            line.contains("watch=").then(|| direct.set("a", json!({"state": "done"})));
            None
        });
        bench.proxy.inject("watch=", times, fault);
        let seen = bench.client.wait(&target("a"), &options).await.expect(name).unwrap();
        assert!(seen["data"]["state"] == "done" && bench.proxy.reset() > 0, "{name}");
    }
}

pub(super) async fn an_outage_is_not_taken_for_a_deletion(bench: &mut Bench) {
    bench.direct.send("POST", "secrets", &secret("a"));
    bench.client.resource("v1", "Secret").await.unwrap();
    let options = options!(WaitOptions { until: Until::Deleted, timeout: Some(Duration::from_secs(1)) });
    for fault in [Fault::Refuse(503), Fault::DropAfter, Fault::Delay(Duration::from_secs(60))] {
        bench.proxy.inject("secrets", usize::MAX, fault);
        let error =
            bench.note(bench.client.wait(&ObjectRef::new("v1", "Secret", "a"), &options).await.unwrap_err());
        assert!(matches!(error.code(), Code::Timeout | Code::ServerError | Code::Unreachable), "{error}");
        bench.proxy.reset();
    }
}
