// The part of `program.js` that uses `require`.
exports.required = require("kmanifest");
