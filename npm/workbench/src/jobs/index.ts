// What the worker can do. Each job cuts its answer down to what the page draws.
import { about } from "kmanifest";
import { diffJob } from "./diff";
import { mergeJob } from "./merge";
import { redactJob } from "./redact";
import { renderJob } from "./render";
import { definedKinds, validateJob } from "./validate";

export const JOBS = {
  about: (_: object) => about(),
  definedKinds,
  validate: validateJob,
  redact: redactJob,
  diff: diffJob,
  merge: mergeJob,
  render: renderJob,
};
