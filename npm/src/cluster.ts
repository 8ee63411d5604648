// What the full build exports about clusters.
export { Client } from "./cluster/client.js";
export type { EditOptions, ObjectEdit } from "./cluster/edit.js";
export { TemporaryEdit } from "./cluster/edit.js";
export * from "./cluster/errors.js";
export type {
  ClusterReport,
  ClusterRow,
  ConditionMatch,
  Discovery,
  EditAction,
  Everything,
  FieldValidation,
  Imported,
  Plan,
  PlanAction,
  Propagation,
  PulledSchemas,
  Readiness,
  ReadinessState,
  Recreate,
  Refreshed,
  RetryOptions,
  RowStatus,
  ServedKind,
  SyncStatus,
  TransportErrorKind,
  WaitState,
  WatchEvent,
  WatchEventType,
  Written,
} from "./cluster/generated.js";
export { ResourceGroup } from "./cluster/group.js";
export type {
  Abortable,
  ApplyOptions,
  ClientOptions,
  ClientSettings,
  DeleteOptions,
  LabelSelector,
  ListOptions,
  Logger,
  LogOptions,
  MemoryOptions,
  ObjectList,
  PatchObjectOptions,
  Predicate,
  RawResponse,
  ResourceOptions,
  WaitMatchingOptions,
  WaitOptions,
  WatchOptions,
  WriteOptions,
} from "./cluster/options.js";
export { Resource } from "./cluster/resource.js";
export type { ServeOptions } from "./cluster/serve.js";
export { ServedCluster, serve } from "./cluster/serve.js";
export type { Transport, TransportRequest, TransportResponse } from "./cluster/transport.js";
export { TransportError } from "./cluster/transport.js";
