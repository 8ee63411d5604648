import { el } from "./dom";
import { Engine } from "./engine/engine";
import { loadThenGoOffline } from "./engine/offline";
import { memoryNotice, rememberSwitch, restore } from "./memory";
import { catchStrayDrops } from "./parts/drops";
import { SchemaShelf } from "./parts/schema-shelf";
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
    const address = `#${label.toLowerCase()}`;
    const onShow = () => {
      current = built.get(label) ?? build(newContext());
      if (!built.has(label)) panel.append(...current.elements);
      built.set(label, current);
      document.title = `${label} · kmanifest workbench`;
      if (location.hash !== address) history.pushState(null, "", address);
    };
    return { label, address, panel, onShow };
  });
  const tabs = new Tabs("Views", pages);
  document.getElementById("navigation")?.append(tabs.list);
  document.getElementById("views")?.replaceChildren(...pages.map(({ panel }) => panel));

  const followAddress = () => {
    const page = pages.find(({ address }) => address === location.hash) ?? pages[0];
    // An address that names no view is corrected in place, or Back could never get past it.
    if (location.hash !== page?.address) history.replaceState(null, "", page?.address);
    tabs.show(page?.label);
  };
  addEventListener("hashchange", followAddress);
  followAddress();
  catchStrayDrops((files) => current?.takeFiles(files));
}

try {
  const [module] = await Promise.all([loadThenGoOffline(), restore()]);
  const first = new Engine(module);
  const { kubernetesVersions } = await first.run("about", {});
  const spare = [first];
  // Each view has its own worker, and so do the editors, so that a slow job holds up nothing else.
  const shelf = new SchemaShelf(new Engine(module), kubernetesVersions);
  document.getElementById("masthead")?.append(shelf.element);
  document.getElementById("notices")?.append(shelf.notice, memoryNotice);
  showViews(() => ({ engine: spare.pop() ?? new Engine(module), shelf }));
  document.getElementById("footer")?.append(rememberSwitch());
} catch (error) {
  document.getElementById("splash")?.replaceChildren(`The workbench could not start. ${error}`);
  throw error;
}
