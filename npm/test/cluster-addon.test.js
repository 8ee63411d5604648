import { clusterTests } from "./cluster/suite.js";

await clusterTests("addon");
