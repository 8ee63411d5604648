// A fix has its places in the text that was checked, which may have been edited since.
import { isolateHistory } from "@codemirror/commands";
import { ChangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import type { Fix } from "kmanifest";
import { extentOf } from "./places";

/** Says that the findings are now those of the present text. */
export const checked = StateEffect.define();

const unchanged = (doc: Text) => ({ doc, since: ChangeSet.empty(doc.length) });

export const lastChecked = StateField.define({
  create: ({ doc }) => unchanged(doc),
  update(last, { effects, changes, newDoc }) {
    if (effects.some((effect) => effect.is(checked))) return unchanged(newDoc);
    return changes.empty ? last : { doc: last.doc, since: last.since.compose(changes) };
  },
});

/** Makes the fixes as one step to undo. It skips any whose text an edit or an earlier fix has touched. */
export function applyFixes(view: EditorView, fixes: Fix[]): void {
  const { doc, since } = view.state.field(lastChecked);
  let changes = ChangeSet.empty(view.state.doc.length);
  for (const { edits } of fixes) {
    const done = since.compose(changes);
    const ranges = edits.map((edit) => ({ ...extentOf(doc, edit), insert: edit.text }));
    if (ranges.some(({ from, to }) => done.touchesRange(from, to))) continue;
    changes = changes.compose(ChangeSet.of(ranges, doc.length).map(done));
  }
  let end: number | undefined;
  changes.iterChangedRanges((_from, _to, _newFrom, newTo) => {
    end = newTo;
  });
  if (end === undefined) return;
  view.dispatch({ changes, selection: { anchor: end }, annotations: isolateHistory.of("full") });
}
