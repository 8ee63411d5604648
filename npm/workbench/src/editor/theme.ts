// Colours come from the page's variables, so one theme serves light and dark.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const underline = (tone: string) => ({
  backgroundImage: "none",
  backgroundColor: `var(--${tone}-wash)`,
  textDecoration: `underline wavy var(--${tone}) 1px`,
  textDecorationSkipInk: "none",
  textUnderlineOffset: "3px",
});

const control = { background: "var(--surface)", border: "1px solid var(--border)", borderRadius: "4px" };

const selected = { background: "var(--accent)", color: "var(--surface)" };

const chrome = EditorView.theme({
  "&": { height: "100%", fontSize: "13px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55" },
  ".cm-content": { padding: "8px 0", caretColor: "var(--text)" },
  ".cm-gutters": { backgroundColor: "var(--surface)", color: "var(--muted)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 8px 0 12px", minWidth: "38px" },
  ".cm-activeLine": { backgroundColor: "transparent" },
  "&.cm-focused .cm-activeLine": { backgroundColor: "var(--hover)" },
  ".cm-placeholder": { color: "var(--muted)", fontFamily: "var(--sans)" },
  ".cm-panels": { backgroundColor: "var(--raised)", color: "var(--text)", borderColor: "var(--border)" },
  ".cm-button, .cm-textfield": control,
  ".cm-searchMatch": { backgroundColor: "var(--warning-wash)", outline: "1px solid var(--warning)" },
  ".cm-tooltip": {
    ...control,
    maxWidth: "min(34rem, 90vw)",
    overflowWrap: "anywhere",
    boxShadow: "0 4px 14px #0003",
  },
  ".cm-tooltip-section:not(:first-child)": { borderColor: "var(--border)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)", maxHeight: "16em" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "4px 8px" },
  ".cm-tooltip-autocomplete ul li[aria-selected], .cm-panel.cm-panel-lint ul [aria-selected]": selected,
  ".cm-completionMatchedText": { textDecoration: "none", fontWeight: "700" },
  ".cm-completionDetail": { marginLeft: "1.5em", fontStyle: "normal", opacity: "0.8" },
  ".cm-tooltip.cm-completionInfo": { maxHeight: "16em", overflowY: "auto", padding: "6px 9px" },
  ".cm-diagnosticAction": { ...selected, margin: "6px 0 3px", padding: "3px 9px", borderRadius: "5px" },
  ".cm-lintRange-error": underline("error"),
  ".cm-lintRange-warning": underline("warning"),
  ".cm-lintRange-info": underline("note"),
});

const syntax = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--key)" },
  { tag: tags.string, color: "var(--string)" },
  { tag: [tags.labelName, tags.typeName, tags.keyword], color: "var(--anchor)" },
  { tag: [tags.comment, tags.meta, tags.punctuation], color: "var(--muted)" },
]);

export const theme = [chrome, syntaxHighlighting(syntax)];
