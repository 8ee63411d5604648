// What the worker can do. Each job cuts its answer down to what the page draws.
import { about } from "kmanifest";
import { completeJob, hoverJob } from "./assist";
import { diffJob } from "./diff";
import { mergeJob } from "./merge";
import { redactJob } from "./redact";
import { renderJob } from "./render";
import { definedKinds } from "./schemas";
import { validateJob } from "./validate";

export const JOBS = {
  about: (_: object) => about(),
  definedKinds,
  complete: completeJob,
  hover: hoverJob,
  validate: validateJob,
  redact: redactJob,
  diff: diffJob,
  merge: mergeJob,
  render: renderJob,
};
