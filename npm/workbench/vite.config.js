import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  appType: "mpa",
  // One script: a chunk that loaded later would be a request after the page has shut its network off.
  build: { chunkSizeWarningLimit: 1000, modulePreload: false },
  preview: { host: "127.0.0.1" },
});
