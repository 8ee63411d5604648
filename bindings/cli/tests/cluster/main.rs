//! Runs the built command against a real API server, beside a real kubectl.

mod apply;
mod prune;
mod recorded;
mod render;
mod shell;
mod stopping;
mod wait;

use std::panic::{AssertUnwindSafe, catch_unwind};

use kmanifest_testkit::control_plane::{ControlPlane, Options};
use kmanifest_testkit::tools;
use shell::Shell;

type Scenario = (&'static str, fn(&Shell));

macro_rules! scenarios {
    ($($function:path),* $(,)?) => { &[$((stringify!($function), $function as fn(&Shell))),*] };
}

/// A server takes seconds to start, so the scenarios share one. Each has a namespace of its own.
fn run(scenarios: &[Scenario]) {
    let Some(kubectl) = tools::or_skip(tools::kubernetes("kubectl")) else { return };
    let options = Options { controllers: true, ..Options::default() };
    let Some(plane) = tools::or_skip(ControlPlane::start_with(&options)) else { return };
    let fails = |(number, (_, scenario)): &(usize, &Scenario)| {
        catch_unwind(AssertUnwindSafe(|| scenario(&Shell::new(&plane, &kubectl, &format!("test-{number}")))))
            .is_err()
    };
    let failed: Vec<_> = scenarios.iter().enumerate().filter(fails).map(|(_, (name, _))| name).collect();
    assert!(failed.is_empty(), "{failed:#?}");
}

#[test]
fn the_commands_work_on_a_real_server() {
    run(scenarios![
        apply::creates_changes_and_leaves_alone,
        apply::a_failure_stops_only_its_dependents,
        apply::a_conflict_names_its_field_and_manager,
        apply::an_ignored_field_is_left_to_its_other_writer,
        apply::an_immutable_field_is_an_error_unless_recreating,
        apply::a_secret_loses_a_dropped_key_and_is_never_shown,
        apply::directives_are_carried_out_once,
        apply::objects_are_taken_over_from_kubectl_and_by_it,
        apply::a_part_of_an_object_is_not_refused,
        apply::a_preview_shows_what_kubectl_leaves_behind,
        apply::a_client_side_secret_keeps_its_keys_beside_kubectl,
        apply::a_recreation_can_leave_the_pods,
        prune::only_members_that_left_are_deleted,
        prune::nothing_is_pruned_after_a_failure_or_for_no_input,
        prune::other_sets_and_tools_are_left_alone,
        prune::a_folder_that_was_not_read_whole_prunes_nothing,
        prune::an_object_under_two_groups_is_not_its_own_leftover,
        prune::a_namespace_that_cannot_be_listed_stays,
        prune::a_namespace_flag_must_fit_the_manifests,
        prune::looking_into_a_namespace_brings_no_warning,
        prune::an_overdrawn_quota_stops_a_recreation,
        prune::a_preview_says_what_would_happen,
        wait::an_empty_input_is_a_failure,
        wait::a_user_who_cannot_read_the_crd_still_waits_for_a_status,
        wait::readiness_follows_the_status,
        wait::conditions_values_and_deletion,
        wait::a_job_that_its_ttl_removes,
        wait::a_timeout_says_why_no_pod_is_made,
        wait::a_selector_an_applied_status_and_another_user,
        stopping::an_interrupt_says_what_was_done,
        stopping::a_killed_apply_is_completed_by_the_next,
        render::the_cluster_fills_what_files_lack,
        recorded::the_faults_of_other_tools,
    ]);
}

#[test]
fn a_real_application_is_applied_in_any_order() {
    if kmanifest_testkit::recorded::path("manifests/kube-prometheus").is_some() {
        run(scenarios![recorded::kube_prometheus]);
    }
}
