export * from "./kmanifest.js";
export { default } from "./kmanifest.js";
