import { InternalError, init, KmanifestError, RenderError } from "kmanifest";
import { JOBS } from "../jobs";
import { capFindings } from "../jobs/findings";
import { capTrace } from "../jobs/trace";
import { pageMessage } from "../jobs/wording";
import { clip } from "../text";
import type { Fault, Order, Reply } from "./protocol";

function faultOf(error: unknown): Fault {
  if (!(error instanceof KmanifestError)) return { message: clip(String(error)) };
  if (error instanceof InternalError)
    return { message: `This input could not be handled: ${error.message}.` };
  const fault = { message: clip(pageMessage(sentenceOf(error))), findings: capFindings(error.diagnostics) };
  return error instanceof RenderError ? { ...fault, trace: capTrace(error.trace) } : fault;
}

/** Puts `Patch:3:7:` as `Patch, line 3:`, since the inputs here are panes. */
function sentenceOf({ message, file, line, column }: KmanifestError): string {
  return message.replace(`${file}:${line}:${column}:`, () => `${file}, line ${line}:`);
}

async function carryOut({ module, name, request }: Order): Promise<Reply> {
  try {
    await init(module);
    return { answer: await JOBS[name](request as never) };
  } catch (error) {
    return { fault: faultOf(error) };
  }
}

addEventListener("message", async ({ data }: MessageEvent<Order>) => postMessage(await carryOut(data)));
