// Converts between the library's lines and columns, from 1, and the editor's offsets. Both count UTF-16 units.
import type { Text } from "@codemirror/state";
import type { Diagnostic, TextEdit } from "kmanifest";

export type Place = Pick<Diagnostic, "line"> & Partial<Pick<Diagnostic, "column" | "endLine" | "endColumn">>;

function offsetOf(doc: Text, line: number, column: number): number {
  if (line > doc.lines) return doc.length;
  const { from, to } = doc.line(Math.max(line, 1));
  return Math.min(from + column - 1, to);
}

export function positionOf(doc: Text, offset: number) {
  const line = doc.lineAt(offset);
  return { line: line.number, column: offset - line.from + 1 };
}

export function extentOf(doc: Text, { line, column, endLine, endColumn }: Omit<TextEdit, "text">) {
  return { from: offsetOf(doc, line, column), to: offsetOf(doc, endLine, endColumn) };
}

/** A place with no extent, or one that spans lines, is marked to the end of its first line. */
export function rangeOf(doc: Text, { line, column, endLine, endColumn }: Place) {
  const first = doc.line(Math.min(Math.max(line ?? 1, 1), doc.lines));
  const from = offsetOf(doc, first.number, column ?? 1);
  const end = endLine === line && endColumn ? offsetOf(doc, first.number, endColumn) : first.to;
  return { from, to: end > from ? end : first.to };
}
