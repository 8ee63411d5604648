import { badge, button, type Child, el } from "../dom";
import type { TreeNode } from "../jobs/render";
import { remainder } from "../parts/lists";
import type { Capped } from "../text";

/** The XR and what it composes, as nested lists that the style sheet joins with lines. */
export function resourceTree(nodes: Capped<TreeNode>, onChoose: (node: TreeNode) => void): Child[] {
  const branches = (parent: number | undefined): Child => {
    const items = nodes.items.flatMap((node, index) =>
      node.parent === parent ? [el("li", {}, box(node, onChoose), branches(index))] : [],
    );
    return items.length > 0 && el("ul", {}, ...items);
  };
  return [remainder(nodes, "objects"), el("div", { class: "tree" }, branches(undefined))];
}

function box(node: TreeNode, onChoose: (node: TreeNode) => void): HTMLElement {
  const [tone, state] = readiness(node);
  const key = node.key !== node.kind.toLowerCase() && node.key;
  const title = el("span", {}, el("strong", {}, node.kind), " ", el("span", { class: "help" }, key));
  const lines = el("span", { class: "lines" }, title, el("span", { class: "place" }, node.name));
  return button({ class: `node ${tone}` }, () => onChoose(node), lines, badge(tone, state));
}

function readiness({ ready, exists }: TreeNode) {
  if (ready) return ["good", "ready"] as const;
  return exists ? (["warning", "not ready"] as const) : (["note", "not created"] as const);
}
