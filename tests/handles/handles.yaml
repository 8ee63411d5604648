- name: a scope deletes what it created
  handles: {a: {manifest: {data: {k: ours}}}}
  steps:
    - {do: [start, a], expect: {a: {k: ours}}}
    - {do: [leave, a], expect: {}}
    - {other: [create, a, {k: theirs}]}
    - {do: [cleanUp, a], expect: {a: {k: theirs}}}

- name: an object that was there is not taken
  handles: {a: {}}
  steps:
    - {other: [create, a, {k: theirs}]}
    - {do: [start, a], fails: already-exists}
    - {do: [apply, a]}
    - {do: [cleanUp, a], expect: {a: {k: theirs}}}

- name: an object that its handle recreates is cleaned up
  handles: {a: {}}
  steps:
    - {do: [start, a]}
    - {do: [apply, a], options: {recreate: always}, expect: {a: {}}}
    - {do: [leave, a], expect: {}}

- name: an object that its handle deletes and then creates or applies is cleaned up
  handles: {a: {}, b: {}}
  groups: {both: [a, b]}
  steps:
    - {do: [start, both]}
    - {do: [delete, a]}
    - {do: [create, a]}
    - {other: [delete, b]}
    - {do: [apply, b], expect: {a: {}, b: {}}}
    - {do: [leave, both], expect: {}}

- name: the successor of somebody else's object stays, even if the handle recreates it
  handles: {a: {manifest: {data: {k: ours}}}}
  steps:
    - {do: [start, a]}
    - {other: [delete, a]}
    - {other: [create, a, {k: theirs}]}
    - {do: [apply, a], options: {recreate: always}}
    - {do: [leave, a], expect: {a: {k: ours}}}

- name: another object of the same name stays
  handles: {a: {}}
  steps:
    - {do: [start, a]}
    - {other: [delete, a]}
    - {other: [create, a, {k: theirs}]}
    - {do: [leave, a], expect: {a: {k: theirs}}}

- name: a deploy whose wait fails cleans up
  handles: {slow: {manifest: &deployment {kind: Deployment, spec: {selector: {matchLabels: {app: web}},
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: "shop:1"}]}}}}, wait: 0.1}}
  steps:
    - {do: [start, slow], fails: timeout, expect: {}}

- name: without teardown only a call cleans up
  handles: {a: {teardown: false}, slow: {manifest: *deployment, wait: 0.1, teardown: false}}
  steps:
    - {do: [start, a]}
    - {do: [leave, a]}
    - {do: [start, slow], fails: timeout, expect: {a: {}, slow: {}}}
    - {do: [cleanUp, a]}
    - {do: [cleanUp, slow], expect: {}}

- name: a second deploy that fails leaves the object of the first
  handles: {a: {}}
  steps:
    - {do: [start, a]}
    - {do: [start, a], fails: already-exists, expect: {a: {}}}
    - {do: [leave, a], expect: {}}

- name: an interrupted creation or wait cleans up
  handles: {a: {}, slow: {manifest: *deployment, wait: 30}}
  steps:
    - {do: [start, a], interruptAt: sending, fails: interrupted, expect: {}}
    - {do: [start, a], interruptAt: a created, fails: interrupted, expect: {}}
    - {do: [start, slow], interruptAt: waiting for, fails: interrupted, expect: {}}

- name: a write that fails for its warning is cleaned up
  strict: true
  handles: {a: {manifest: {dta: {}}}}
  steps:
    - {do: [start, a], fails: server-warning, expect: {}}
    - {do: [apply, a], options: {clientSide: true, validate: false}, fails: server-warning, expect: {a: {}}}
    - {do: [cleanUp, a], expect: {}}

- name: a dry run owns nothing
  handles: {a: {dryRun: true}}
  steps:
    - {do: [start, a], expect: {}}
    - {other: [create, a, {}]}
    - {do: [apply, a], options: {recreate: always}}
    - {do: [cleanUp, a], expect: {a: {}}}

- name: after a clean-up the server makes up a new name
  handles: {a: {manifest: {metadata: {generateName: made-}}}}
  steps:
    - {do: [start, a]}
    - {do: [start, a], fails: already-exists, expect: {made-: {}}}
    - {do: [leave, a], expect: {}}
    - {do: [start, a], expect: {made-: {}}}
    - {do: [leave, a], expect: {}}

- name: a clean-up that runs out of time can be tried again
  handles: {a: {manifest: {metadata: {finalizers: [example.com/hold]}}, deleteTimeout: 0.1}}
  steps:
    - {do: [start, a]}
    - {do: [leave, a], fails: timeout}
    - {do: [cleanUp, a], fails: timeout, expect: {a: {}}}
    - {other: [patch, a, {metadata: {finalizers: null}}]}
    - {do: [cleanUp, a], expect: {}}

- name: a reused object stays
  handles: {a: {}, b: {}}
  steps:
    - {other: [create, a, {k: theirs}], env: {KMANIFEST_REUSE_EXISTING: "{ConfigMap: {}}"}}
    - {do: [start, a]}
    - {do: [create, a]}
    - {do: [start, b]}
    - {do: [leave, a]}
    - {do: [leave, b], expect: {a: {k: theirs}}}

- name: an object whose teardown is skipped still belongs to its handle
  handles: {a: {}}
  steps:
    - {do: [start, a], env: {KMANIFEST_SKIP_TEARDOWN: "{ConfigMap: {a:}}"}}
    - {do: [leave, a], expect: {a: {}}}
    - {do: [cleanUp, a], env: {KMANIFEST_SKIP_TEARDOWN: ""}, expect: {}}

- name: an empty variable gives way to its other name
  handles: {a: {}}
  steps:
    - {do: [start, a], env: {KMANIFEST_SKIP_TEARDOWN: "", SKIP_RESOURCE_TEARDOWN: "{ConfigMap: {}}"}}
    - {do: [leave, a], expect: {a: {}}}
