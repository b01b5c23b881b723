// Connects OpenCode to `floppy hook`. It does nothing on a machine without floppy.
import { execFile } from "node:child_process";

const [PROGRAM, ...ARGUMENTS] = ["floppy", "hook", "--host", "opencode"];
const FILE_TOOLS = ["read", "write", "edit", "apply_patch", "bash"];

/**
 * Which copy of this file serves each folder. The project and the home folder may both have one.
 * @type {Map<string, string>}
 */
const owners = (/** @type {any} */ (globalThis).floppyPluginOwners ??= new Map());

/** @typedef {{additionalContext?: string, permissionDecisionReason?: string}} Answer */

/**
 * What floppy says to an event. It is empty if floppy has nothing or cannot be run.
 * @param {Record<string, unknown>} event
 * @returns {Promise<Answer>}
 */
function answerTo(event) {
  return new Promise((resolve) => {
    const hook = execFile(PROGRAM, ARGUMENTS, { timeout: 10_000 }, (_error, output) => {
      try {
        resolve(JSON.parse(output).hookSpecificOutput ?? {});
      } catch {
        resolve({});
      }
    });
    hook.stdin?.on("error", () => resolve({})).end(JSON.stringify(event));
  });
}

/** @param {{directory: string}} project */
export const Floppy = async ({ directory }) => {
  if (!owners.has(directory)) owners.set(directory, import.meta.url);
  if (owners.get(directory) !== import.meta.url) return {};

  /** @type {(session: string, name: string, fields: object) => Promise<Answer>} */
  const ask = (session, name, fields) =>
    answerTo({ session_id: session, hook_event_name: name, cwd: directory, ...fields });
  /** @type {(session: string, name: string, fields: object) => Promise<string>} */
  const send = async (session, name, fields) => (await ask(session, name, fields)).additionalContext ?? "";

  // The system prompt is built anew for each request. It must stay the same, or the model's cache is lost.
  /** @type {Map<string, Promise<string>>} */
  const briefs = new Map();
  /** @param {string} session */
  const briefOf = (session) => {
    if (!briefs.has(session)) briefs.set(session, send(session, "SessionStart", { source: "startup" }));
    return briefs.get(session);
  };

  return {
    /** @type {(input: {sessionID?: string}, output: {system: string[]}) => Promise<void>} */
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const brief = sessionID && (await briefOf(sessionID));
      if (brief) system.push(brief);
    },

    /** @typedef {{id: string, type: string, text?: string, synthetic?: boolean}} Part */
    /** @type {(input: {sessionID: string}, output: {parts: Part[]}) => Promise<void>} */
    "chat.message": async ({ sessionID }, { parts }) => {
      // A start makes floppy forget what it has shown, so it must come first.
      await briefOf(sessionID);
      const typed = parts.find((part) => part.type === "text" && !part.synthetic);
      if (!typed) return;
      const hits = await send(sessionID, "UserPromptSubmit", { prompt: typed.text });
      if (hits) parts.push({ ...typed, id: `${typed.id}floppy`, text: hits, synthetic: true });
    },

    /** @typedef {{filePath?: string, command?: string, patchText?: string}} Arguments */
    /** @type {(input: {sessionID: string, tool: string}, output: {args?: Arguments}) => Promise<void>} */
    "tool.execute.before": async ({ sessionID, tool }, { args }) => {
      if (tool !== "bash") return;
      const answer = await ask(sessionID, "PreToolUse", { tool_name: tool, tool_input: { command: args?.command } });
      // The host gives the model this error in place of the command's output.
      if (answer.permissionDecisionReason) throw new Error(answer.permissionDecisionReason);
    },

    /** @typedef {{output: string, metadata?: {exit?: number | null}}} Result */
    /** @type {(input: {sessionID: string, tool: string, args?: Arguments}, output: Result) => Promise<void>} */
    "tool.execute.after": async ({ sessionID, tool, args }, result) => {
      if (!FILE_TOOLS.includes(tool)) return;
      const notes = await send(sessionID, result.metadata?.exit ? "PostToolUseFailure" : "PostToolUse", {
        tool_name: tool,
        tool_input: { file_path: args?.filePath, command: args?.command ?? args?.patchText },
        tool_response: tool === "bash" ? result.output : undefined,
      });
      if (notes) result.output += `\n\n${notes}`;
    },

    /** @type {(input: {event: {type: string, properties: {sessionID: string}}}) => Promise<void>} */
    event: async ({ event }) => {
      if (event.type !== "session.compacted") return;
      const session = event.properties.sessionID;
      briefs.set(session, send(session, "SessionStart", { source: "compact" }));
    },
  };
};
