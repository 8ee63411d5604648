export * from "../dist/cjs/lite.js";
