// Drives the TypeScript back end through the official SDK, against a scripted model on loopback.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";

import Anthropic from "@anthropic-ai/sdk";

import { floppyMemory } from "./build/floppy-memory.js";
import { binary, scratch } from "./scratch.js";

/** @type {{input: object, result: string, is_error?: boolean}[]} */
const steps = JSON.parse(readFileSync(new URL("memory-tool.json", import.meta.url), "utf8"));

const { cwd, env, floppy } = scratch();
// The SDK and the binary must see none of this machine's settings.
process.env = env;

/** @type {any[]} */
const requests = [];
const server = createServer(async (request, response) => {
  const step = steps[requests.length];
  requests.push(await json(request));
  const id = `step_${requests.length}`;
  const block = step ? { type: "tool_use", id, name: "memory", input: step.input } : { type: "text", text: "Done." };
  const message = {
    id,
    type: "message",
    role: "assistant",
    model: "scripted",
    content: [block],
    stop_reason: step ? "tool_use" : "end_turn",
    usage: { input_tokens: 1, output_tokens: 1 },
  };
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(message));
});
await once(server.listen(0, "127.0.0.1"), "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

const client = new Anthropic({ baseURL: `http://127.0.0.1:${port}`, apiKey: "made-up", maxRetries: 0 });
await client.beta.messages.toolRunner({
  model: "scripted",
  max_tokens: 100,
  messages: [{ role: "user", content: "Plan the migration." }],
  tools: [floppyMemory(["-C", cwd], binary)],
});
server.close();

assert.deepEqual(requests[0].tools, [{ type: "memory_20250818", name: "memory" }]);
const told = requests.slice(1).map((request) => request.messages.at(-1).content[0]);
assert.deepEqual(
  told.map((block) => [block.content, block.is_error ?? false]),
  steps.map((step) => [step.result, step.is_error ?? false]),
);
floppy("undo");
assert.equal(readFileSync(join(cwd, ".agent-memory/done/plan.xml"), "utf8"), "<plan>\n移行\n</plan>\n");
console.log(`Memory tool: ${steps.length} commands through the TypeScript SDK`);
