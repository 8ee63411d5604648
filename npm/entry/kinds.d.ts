export * from "../dist/cjs/kinds.js";
