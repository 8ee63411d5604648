# The inputs on which a target has failed.
paths:
- d\].*uud\u
- $['\u
- $["\uD83D\u
quantities:
- 1ENC[AES256_GCM,data:x
- ${SIZE}
