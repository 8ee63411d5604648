use std::collections::HashSet;

use super::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    ServerSide,
    ClientSide,
    Directives,
}

const WAYS: [Way; 3] = [Way::ServerSide, Way::ClientSide, Way::Directives];

/// Applies a first version beside a stranger's object. The second changes one, adds two and prunes one.
async fn prepare(bench: &mut Bench, way: Way) -> (Vec<Value>, ApplyOptions) {
    bench.move_to_fresh_namespace();
    bench.direct.create("stranger");
    let mut options = pruning();
    options.client_side = way == Way::ClientSide;
    let first = [config_map("changed", json!({"old": "1"})), config_map("pruned", json!({}))];
    assert!(bench.apply(&first, &options).await.unwrap().ok);
    let mut changed = config_map("changed", json!({"new": "2"}));
    if way == Way::Directives {
        bench.direct.set("changed", json!({"foreign": "3"}));
        changed["data"]["$patch"] = "replace".into();
    }
    bench.proxy.reset();
    (vec![changed, config_map("added", json!({})), secret("password")], options)
}

#[track_caller]
fn assert_finished(bench: &Bench, case: &str) {
    assert_eq!(bench.direct.names(), ["added", "changed", "stranger"], "{case}");
    assert_eq!(bench.direct.data("changed"), json!({"new": "2"}), "{case}");
    assert_eq!(bench.direct.get("secrets/password")["data"]["password"], SECRET_IN_BASE64, "{case}");
    let created = bench.proxy.seen("").into_iter().filter(|seen| seen.status == Some(201));
    assert_eq!(created.filter(|seen| !seen.line.contains("dryRun")).count(), 2, "{case}");
    assert!(bench.proxy.seen("DELETE").iter().all(|seen| seen.line.ends_with("/pruned")), "{case}");
}

pub(super) async fn it_gets_through_when_each_request_fails_once(bench: &mut Bench) {
    for way in WAYS {
        for (name, fault) in passing_faults() {
            let case = format!("{way:?}, {name}");
            let (objects, options) = prepare(bench, way).await;
            let mut spoilt = HashSet::new();
            bench.proxy.inject_with(move |line| spoilt.insert(line.to_owned()).then(|| fault.clone()));
            let report = bench.apply(&objects, &options).await.expect(&case);
            assert!(report.ok, "{case}: {report:?}");
            assert_finished(bench, &case);
            let done = [Status::Configured, Status::Created, Status::Created, Status::Pruned];
            assert_eq!(statuses(&report), done, "{case}");
            assert!(bench.proxy.reset() >= 5, "{case}");
        }
    }
}

pub(super) async fn a_second_run_finishes_one_that_broke_at_any_request(bench: &mut Bench) {
    bench.client = bench.client_with(|options| options.retry.count = 0);
    for way in WAYS {
        for healthy in 0.. {
            let case = format!("{way:?}, after {healthy} requests");
            let (objects, options) = prepare(bench, way).await;
            let left = Arc::new(Mutex::new(healthy));
            let counter = left.clone();
            // The last request to arrive takes effect unseen, and then the server is gone.
            bench.proxy.inject_with(move |_| {
                let mut left = counter.lock().unwrap();
                *left -= 1;
                (*left < 0).then(|| if *left == -1 { Fault::DropAfter } else { Fault::DropBefore })
            });
            let first = bench.apply(&objects, &options).await;
            let was_broken = std::mem::replace(&mut *left.lock().unwrap(), i32::MAX) < 0;
            match first {
                Ok(report) if report.ok => assert_finished(bench, &case),
                Ok(report) => {
                    assert!(report.diagnostics().any(|it| it.code == Code::Unreachable), "{report:?}")
                }
                Err(error) => assert_eq!(error.code(), Code::Unreachable, "{case}"),
            }
            let report = bench.apply(&objects, &options).await.expect(&case);
            assert!(report.ok, "{case}: {report:?}");
            assert_finished(bench, &case);
            if !was_broken {
                assert_eq!(statuses(&report), [Status::Unchanged; 3], "{case}");
                break;
            }
        }
    }
}

pub(super) async fn nothing_is_pruned_after_a_failure(bench: &mut Bench) {
    for words in ["PATCH secrets/password", "GET configmaps labelSelector", "DELETE"] {
        let (objects, options) = prepare(bench, Way::ServerSide).await;
        bench.proxy.inject(words, usize::MAX, Fault::Refuse(500));
        let report = bench.apply(&objects, &options).await.unwrap();
        assert!(
            !report.ok && report.diagnostics().any(|it| it.code == Code::ServerError),
            "{words}: {report:?}"
        );
        assert_eq!(bench.direct.names(), ["added", "changed", "pruned", "stranger"], "{words}");
    }
}
