- name: an edit takes back its own changes alone
  handles: {a: {}}
  edits: {edit: {a: {data: {k: edited, added: edited}}}}
  steps:
    - {other: [create, a, {k: old}]}
    - {do: [start, edit], expect: {a: {k: edited, added: edited}}}
    - {other: [patch, a, {data: {rival: theirs}}]}
    - {do: [leave, edit], expect: {a: {k: old, rival: theirs}}}
    - {other: [patch, a, {data: {k: later}}]}
    - {do: [cleanUp, edit], expect: {a: {k: later, rival: theirs}}}

- name: an edit that fails or is interrupted takes back its earlier changes
  handles: {a: {}, b: {}}
  edits: {edit: {a: {data: {k: edited}}, b: {data: {k: edited}}}}
  steps:
    - {other: [create, a, {k: old}]}
    - {do: [start, edit], fails: not-found, expect: {a: {k: old}}}
    - {other: [create, b, {k: old}]}
    - {do: [start, edit], interruptAt: a edited, fails: interrupted, expect: {a: {k: old}, b: {k: old}}}
    - {do: [start, edit], interruptAt: b edited, fails: interrupted, expect: {a: {k: old}, b: {k: old}}}

- name: an interrupted second update leaves the first in place
  handles: {a: {}}
  edits: {edit: {a: {data: {k: edited}}}}
  steps:
    - {other: [create, a, {k: old}]}
    - {do: [start, edit]}
    - {do: [start, edit], interruptAt: a edited, fails: interrupted, expect: {a: {k: edited}}}
    - {do: [cleanUp, edit], expect: {a: {k: old}}}

- name: two updates are taken back last first
  handles: {a: {}}
  edits: {edit: {a: {data: {k: edited}}}}
  steps:
    - {other: [create, a, {k: old}]}
    - {do: [start, edit]}
    - {other: [patch, a, {data: {k: between}}]}
    - {do: [start, edit]}
    - {do: [cleanUp, edit], expect: {a: {k: old}}}

- name: an edit leaves an object that was made anew, and restores the others
  handles: {a: {}, b: {}}
  edits: {edit: {a: {data: {k: edited}}, b: {data: {k: edited}}}}
  steps:
    - {other: [create, a, {k: old}]}
    - {other: [create, b, {k: old}]}
    - {do: [start, edit]}
    - {other: [delete, b]}
    - {other: [create, b, {k: edited}]}
    - {do: [leave, edit], expect: {a: {k: old}, b: {k: edited}}}

- name: an edit goes on after an object that it cannot restore
  handles: {a: {}, b: {}}
  edits: {edit: {a: {data: {k: edited}}, b: {data: {k: edited}}}}
  steps:
    - {other: [create, a, {k: old}]}
    - {other: [create, b, {k: old}]}
    - {do: [start, edit]}
    - {other: [patch, b, {immutable: true}]}
    - {do: [leave, edit], fails: immutable, expect: {a: {k: old}, b: {k: edited}}}
    - {do: [cleanUp, edit], fails: immutable}

- name: a handle that makes dry runs is not edited
  handles: {a: {dryRun: true}}
  edits: {edit: {a: {data: {k: edited}}}}
  steps:
    - {other: [create, a, {k: old}]}
    - {do: [start, edit], fails: invalid-argument, expect: {a: {k: old}}}

- name: an edit that fails for its warning is taken back
  strict: true
  handles: {a: {}}
  edits: {edit: {a: {data: {k: edited}, dta: {}}}}
  steps:
    - {other: [create, a, {k: old}]}
    - {do: [start, edit], fails: server-warning, expect: {a: {k: old}}}

- name: skipping teardown does not keep an edit
  handles: {a: {}}
  edits: {edit: {a: {data: {k: edited}}}}
  steps:
    - {other: [create, a, {k: old}], env: {KMANIFEST_SKIP_TEARDOWN: "{ConfigMap: {}}"}}
    - {do: [start, edit]}
    - {do: [leave, edit], expect: {a: {k: old}}}
