// The types of `import` fit those of `require`.
import { Client } from "kmanifest";
import { currencies } from "./service.js";

export const found = currencies(Client.inMemory());
