import * as library from "../../node_modules/kmanifest/npm/dist/lite.js";
import { run } from "./run.js";

run(library).then(postMessage, (error) => postMessage(String(error)));
