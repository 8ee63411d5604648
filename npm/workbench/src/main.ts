import { el } from "./dom";
import { Engine } from "./engine/engine";
import { loadThenGoOffline } from "./engine/offline";
import { rememberSwitch } from "./memory";
import { catchStrayDrops } from "./parts/drops";
import { Tabs } from "./parts/tabs";
import { diffView } from "./views/diff";
import { mergeView } from "./views/merge";
import { redactView } from "./views/redact";
import { renderView } from "./views/render";
import { validateView } from "./views/validate";
import type { Context, View } from "./views/view";

const VIEWS = {
  Validate: validateView,
  Redact: redactView,
  Diff: diffView,
  Merge: mergeView,
  Render: renderView,
};

function showViews(newContext: () => Context): void {
  const built = new Map<string, View>();
  let current: View | undefined;
  const pages = Object.entries(VIEWS).map(([label, build]) => {
    const panel = el("section", { class: "view" });
    const onShow = () => {
      current = built.get(label) ?? build(newContext());
      if (!built.has(label)) panel.append(...current.elements);
      built.set(label, current);
      history.replaceState(null, "", `#${label.toLowerCase()}`);
    };
    return { label, panel, onShow };
  });
  const tabs = new Tabs("Views", pages);
  document.getElementById("navigation")?.append(tabs.list);
  document.getElementById("views")?.replaceChildren(...pages.map(({ panel }) => panel));

  const followAddress = () =>
    tabs.show(pages.find(({ label }) => `#${label.toLowerCase()}` === location.hash)?.label);
  addEventListener("hashchange", followAddress);
  followAddress();
  catchStrayDrops((files) => current?.takeFiles(files));
}

try {
  const module = await loadThenGoOffline();
  const first = new Engine(module);
  const about = await first.run("about", {});
  const spare = [first];
  // Each view has its own worker, so that a slow job holds up no other view.
  showViews(() => ({ engine: spare.pop() ?? new Engine(module), about }));
  document.getElementById("footer")?.append(rememberSwitch());
} catch (error) {
  document.getElementById("splash")?.replaceChildren(`The workbench could not start. ${error}`);
  throw error;
}
