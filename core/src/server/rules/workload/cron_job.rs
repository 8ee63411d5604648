//! CronJobs. As `ValidateCronJobCreate` and `ValidateCronJobUpdate`.

use super::{job, schedule, time_zone};
use crate::diagnostic::Code;
use crate::server::field::Field;
use crate::server::metadata;

/// A Job's name has at most 63 characters, of which the time of the run takes 11.
const LONGEST_NAME: usize = 52;

pub(super) fn check(cron_job: Field) {
    if cron_job.old().is_none() && metadata::name_of(cron_job).len() > LONGEST_NAME {
        let message = format!("expected at most {LONGEST_NAME} bytes, since each Job adds 11 to the name");
        cron_job.at("metadata.name").fail(Code::TooLong, message);
    }
    let spec = cron_job.at("spec");
    timetable(spec.at("schedule").required(), spec.at("timeZone"));
    spec.at("concurrencyPolicy").filled().one_of(&["Allow", "Forbid", "Replace"]);
    for count in ["startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit"] {
        spec.at(count).at_least(0);
    }

    let template = spec.at("jobTemplate.spec");
    job::any_spec(template, template.at("completions").integer());
    template.at("selector").forbidden("in a CronJob, since each Job gets its own");
    if template.at("manualSelector").is_true() {
        template.at("manualSelector").fail(Code::Forbidden, "a CronJob's selectors cannot be manual");
    }
}

fn timetable(schedule: Field, zone: Field) {
    if zone.old().is_none() || zone.changed() {
        time_zone::check(zone);
    }
    if schedule.text().contains("TZ") {
        // A CronJob that has always named its zone there may go on doing so.
        if zone.is_set() || !schedule.old().is_some_and(|old| old.text().contains("TZ")) {
            schedule.fail(Code::InvalidValue, "a schedule cannot name a time zone").help("use `timeZone`");
        }
    } else if let Some(Err(help)) = schedule.given_text().map(schedule::parse) {
        schedule.expected(Code::InvalidValue, "a cron schedule").help(help);
    }
}
