import * as library from "../../node_modules/kmanifest/npm/dist/index.js";
import { run } from "./run.js";

globalThis.results = run(library);
