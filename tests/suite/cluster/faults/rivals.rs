//! Another writer acts between two of our requests.

use std::sync::atomic::{AtomicUsize, Ordering};

use kmanifest::cluster::DeleteAllOptions;

use super::*;

/// Each way to apply the ConfigMap `a` with `ours: 2`, and the words of the request that writes it.
fn ways() -> [(Value, ApplyOptions, &'static str); 3] {
    let plain = config_map("a", json!({"ours": "2"}));
    let mut directed = plain.clone();
    directed["metadata"]["labels"] = json!({"$patch": "replace", "only": "this"});
    [
        (plain.clone(), ApplyOptions::default(), "PATCH"),
        (plain, options!(ApplyOptions { client_side: true }), "PATCH"),
        (directed, ApplyOptions::default(), "PATCH -instructions"),
    ]
}

async fn start_with_a(bench: &mut Bench, options: &ApplyOptions) {
    bench.move_to_fresh_namespace();
    assert!(bench.apply(&[config_map("a", json!({"ours": "1"}))], options).await.unwrap().ok);
}

fn keep_writing(bench: &Bench, words: &str, times: usize) {
    let count = AtomicUsize::new(1);
    bench.rival(words, times, move |direct| {
        direct.set("a", json!({"theirs": count.fetch_add(1, Ordering::SeqCst).to_string()}));
    });
}

pub(super) async fn a_write_between_our_read_and_ours_is_kept(bench: &mut Bench) {
    for (object, options, words) in ways() {
        start_with_a(bench, &options).await;
        keep_writing(bench, words, 3);
        let report = bench.apply(&[object], &options).await.unwrap();
        assert_eq!(statuses(&report), [Status::Configured], "{report:?}");
        assert_eq!(bench.direct.data("a"), json!({"ours": "2", "theirs": bench.proxy.reset().to_string()}));
    }
}

pub(super) async fn an_object_that_comes_or_goes_meanwhile_is_applied(bench: &mut Bench) {
    for (object, options, words) in ways() {
        let objects = [object];
        for words in [words, "PATCH"] {
            start_with_a(bench, &options).await;
            bench.rival(words, 1, |direct| direct.delete("a"));
            let report = bench.apply(&objects, &options).await.unwrap();
            assert_eq!(statuses(&report), [Status::Created], "{words}: {report:?}");
            assert_eq!(bench.direct.data("a"), json!({"ours": "2"}));
        }
        bench.move_to_fresh_namespace();
        bench.rival("fieldManager", 1, |direct| {
            direct.send("POST", "configmaps", &config_map("a", json!({"theirs": "1"})));
        });
        let report = bench.apply(&objects, &options).await.unwrap();
        assert_eq!(statuses(&report), [Status::Configured], "{report:?}");
        assert_eq!(bench.direct.data("a"), json!({"ours": "2", "theirs": "1"}));
    }
}

pub(super) async fn endless_or_real_conflicts_are_errors(bench: &mut Bench) {
    for (object, options, words) in ways().into_iter().skip(1) {
        start_with_a(bench, &options).await;
        keep_writing(bench, words, usize::MAX);
        let report = bench.apply(&[object], &options).await.unwrap();
        assert_eq!(report.diagnostics().map(|it| it.code).collect::<Vec<_>>(), [Code::Conflict]);
        assert_eq!(bench.direct.data("a")["ours"], "1");
    }
    bench.rival("PATCH secrets", 1, |direct| {
        let mut theirs = secret("s");
        theirs["stringData"]["password"] = format!("{SECRET}!").into();
        direct.send("POST", "secrets?fieldManager=rival", &theirs);
    });
    let report = bench.apply(&[secret("s")], &ApplyOptions::default()).await.unwrap();
    let finding = report.diagnostics().next().unwrap();
    assert!(finding.code == Code::FieldConflict && finding.message.contains("rival"), "{finding}");
}

pub(super) async fn a_successor_of_the_same_name_is_not_deleted(bench: &mut Bench) {
    let [kept, old] = ["kept", "old"].map(|name| config_map(name, json!({})));
    for (is_pruned, is_repeated) in [(true, false), (true, true), (false, true)] {
        bench.move_to_fresh_namespace();
        assert!(bench.apply(&[kept.clone(), old.clone()], &pruning()).await.unwrap().ok);
        bench.proxy.inject("DELETE", usize::from(is_repeated), Fault::DropAfter);
        bench.rival("DELETE", 1, move |direct| {
            if !is_repeated {
                direct.delete("old");
            }
            direct.create("old");
        });
        let report = match is_pruned {
            true => bench.apply(std::slice::from_ref(&kept), &pruning()).await,
            false => {
                bench.client.delete_all(&load(old.to_string().as_str()), &DeleteAllOptions::default()).await
            }
        };
        assert!(report.unwrap().ok);
        assert_eq!(bench.direct.names(), ["kept", "old"], "pruned: {is_pruned}, repeated: {is_repeated}");
    }
}

pub(super) async fn an_object_that_leaves_the_set_meanwhile_is_not_pruned(bench: &mut Bench) {
    let objects = ["kept", "taken", "touched"].map(|name| config_map(name, json!({})));
    assert!(bench.apply(&objects, &pruning()).await.unwrap().ok);
    bench.rival("DELETE taken", 1, |direct| {
        let labels = json!({"applyset.kubernetes.io/part-of": "applyset-other-v1"});
        direct.send("PATCH", "configmaps/taken", &json!({"metadata": {"labels": labels}}));
    });
    bench.rival("DELETE touched", 1, |direct| direct.set("touched", json!({"k": "1"})));
    let report = bench.apply(&objects[..1], &pruning()).await.unwrap();
    assert_eq!(bench.direct.names(), ["kept", "taken"]);
    assert_eq!(statuses(&report), [Status::Unchanged, Status::Kept, Status::Pruned], "{report:?}");
}
