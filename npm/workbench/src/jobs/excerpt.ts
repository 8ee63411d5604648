// Shortens two versions of a long text to the places where they differ.
import { presentableDiff } from "@codemirror/merge";
import { clip, count } from "../text";

const SHOWN_WHOLE = 500;
/** Characters on each side of a difference. */
const CONTEXT = 60;
const MAX_DIFFERENCES = 20;
/** Past these, the differences that are found are coarser. */
const EFFORT = { scanLimit: 5000, timeout: 50 };

export interface Piece {
  text: string;
  /** A `gap` stands for text that is left out. */
  role: "same" | "changed" | "gap";
}

/** An absent side has no pieces. */
export function excerpts(a: string | undefined, b: string | undefined): [Piece[], Piece[]] {
  const isLong = a !== undefined && b !== undefined && Math.max(a.length, b.length) > SHOWN_WHOLE;
  const changes = isLong ? presentableDiff(a, b, EFFORT) : [];
  const side = (text: string | undefined, ranges: [number, number][]): Piece[] => {
    if (text === undefined) return [];
    return ranges.length > 0 ? around(text, ranges) : [{ text: clip(text, SHOWN_WHOLE), role: "same" }];
  };
  const inA = changes.map(({ fromA, toA }): [number, number] => [fromA, toA]);
  const inB = changes.map(({ fromB, toB }): [number, number] => [fromB, toB]);
  return [side(a, inA), side(b, inB)];
}

function around(text: string, ranges: [number, number][]): Piece[] {
  const pieces: Piece[] = [];
  let at = 0;
  for (const [from, to] of ranges.slice(0, MAX_DIFFERENCES)) {
    pieces.push(...ends(text.slice(at, from), "same", at === 0 ? 0 : CONTEXT, CONTEXT));
    pieces.push(...ends(text.slice(from, to), "changed", SHOWN_WHOLE / 2, SHOWN_WHOLE / 2));
    at = to;
  }
  const more = ranges.length - MAX_DIFFERENCES;
  if (more > 0) return [...pieces, { text: `… ${count(more, "more difference")}`, role: "gap" }];
  return [...pieces, ...ends(text.slice(at), "same", CONTEXT, 0)];
}

/** Keeps `head` and `tail` characters, if that leaves out enough to be worth it. */
function ends(text: string, role: Piece["role"], head: number, tail: number): Piece[] {
  if (text.length <= head + tail + CONTEXT) return text ? [{ text, role }] : [];
  const start = text.slice(0, head).replace(/\p{Surrogate}$/u, "");
  const end = text.slice(text.length - tail).replace(/^\p{Surrogate}/u, "");
  const gap = `… ${count(text.length - start.length - end.length, "character")} …`;
  const pieces: Piece[] = [
    { text: start, role },
    { text: gap, role: "gap" },
    { text: end, role },
  ];
  return pieces.filter((piece) => piece.text !== "");
}
