// A back end for the Anthropic API's memory tool that keeps its files in floppy.
//
//   const tools = [floppyMemory()]; // or floppyMemory(["--dir", "notes"]) for a plain folder
//   await client.beta.messages.toolRunner({ model, max_tokens, messages, tools });

import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";

import { betaMemoryTool } from "@anthropic-ai/sdk/helpers/beta/memory";
import { ToolError } from "@anthropic-ai/sdk/lib/tools/ToolError";

/** Hands each command to `floppy memory-tool`, with `options` such as `-C DIR`. */
export function floppyMemory(options: string[] = [], binary = "floppy") {
  async function run(command: object): Promise<string> {
    const floppy = spawn(binary, ["memory-tool", ...options], { stdio: ["pipe", "pipe", "inherit"] });
    const [[code], output] = await Promise.all([
      once(floppy, "close"),
      text(floppy.stdout),
      pipeline([JSON.stringify(command)], floppy.stdin),
    ]);
    const result = output.replace(/\n$/, "");
    if (code !== 0) {
      throw new ToolError(result || `floppy exited with ${code}`);
    }
    return result;
  }
  return betaMemoryTool({ view: run, create: run, str_replace: run, insert: run, delete: run, rename: run });
}
