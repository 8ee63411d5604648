import * as library from "kmanifest";
import { run } from "./run.js";

globalThis.results = run(library);
