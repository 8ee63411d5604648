- name: a group that fails takes back what it created
  handles: {a: {}, b: {}, c: {}}
  groups: {all: [a, b, c]}
  steps:
    - {other: [create, b, {k: theirs}]}
    - {do: [start, all], fails: already-exists, expect: {b: {k: theirs}}}

- name: a group that fails leaves a member that was deployed before
  handles: {a: {}, b: {}}
  groups: {both: [a, b]}
  steps:
    - {do: [start, b]}
    - {do: [start, both], fails: already-exists, expect: {b: {}}}
    - {do: [cleanUp, both], expect: {}}

- name: a second deploy of a group leaves the objects of the first
  handles: {a: {}, b: {}}
  groups: {both: [a, b]}
  steps:
    - {do: [start, both]}
    - {do: [start, both], fails: already-exists, expect: {a: {}, b: {}}}
    - {do: [leave, both], expect: {}}

- name: a group that fails takes back a member that it created anew
  handles: {a: {}, b: {}}
  groups: {both: [a, b]}
  steps:
    - {do: [start, a]}
    - {do: [delete, a]}
    - {other: [create, b, {}]}
    - {do: [start, both], fails: already-exists, expect: {b: {}}}

- name: a member whose wait fails takes the others along
  handles:
    a: {}
    kept: {teardown: false}
    slow:
      wait: 0.1
      manifest:
        kind: Deployment
        spec:
          selector: {matchLabels: {app: web}}
          template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: "shop:1"}]}}
  groups: {all: [a, kept, slow]}
  steps:
    - {do: [start, all], fails: timeout, expect: {kept: {}}}
    - {do: [leave, all], expect: {kept: {}}}
    - {do: [cleanUp, all], expect: {}}

- name: an interrupted group takes back what it created
  handles: {a: {}, b: {}, c: {}}
  groups: {all: [a, b, c]}
  steps:
    - {do: [start, all], interruptAt: b created, fails: interrupted, expect: {}}
    - {do: [start, all], interruptAt: c created, fails: interrupted, expect: {}}

- name: a group goes on after a member that does not go
  handles: {a: {}, stuck: {manifest: {metadata: {finalizers: [example.com/hold]}}, deleteTimeout: 0.1}, c: {}}
  groups: {all: [a, stuck, c]}
  steps:
    - {do: [start, all]}
    - {do: [leave, all], fails: timeout, expect: {stuck: {}}}
    - {other: [patch, stuck, {metadata: {finalizers: null}}]}
    - {do: [cleanUp, all], expect: {}}

- name: a roll-back that fails hides neither the cause nor the other members
  handles: {a: {}, stuck: {manifest: {metadata: {finalizers: [example.com/hold]}}, deleteTimeout: 0.1}, c: {}}
  groups: {all: [a, stuck, c]}
  steps:
    - {other: [create, c, {}]}
    - {do: [start, all], fails: already-exists, expect: {stuck: {}, c: {}}}
    - {other: [patch, stuck, {metadata: {finalizers: null}}], expect: {c: {}}}
