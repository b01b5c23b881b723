// A scratch home and repository for the binary in FLOPPY_BINARY.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const built = fileURLToPath(new URL("../target/debug/floppy", import.meta.url));
export const binary = resolve(process.env.FLOPPY_BINARY ?? built);

export function scratch() {
  const home = mkdtempSync(join(tmpdir(), "floppy-check-"));
  process.on("exit", () => rmSync(home, { recursive: true, force: true }));
  const cwd = join(home, "shop");
  const env = { HOME: home, PATH: process.env.PATH ?? "", GIT_CONFIG_NOSYSTEM: "1" };

  /** @type {(path: string, text: string) => void} */
  const write = (path, text) => {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  };
  /** @type {(program: string) => (...words: string[]) => string} */
  const runner =
    (program) =>
    (...words) =>
      execFileSync(program, words, { cwd, env, encoding: "utf8", stdio: "pipe" });

  mkdirSync(cwd);
  write("../.gitconfig", "[user]\nname = Check\nemail = check@example.com\n");
  const [git, floppy] = [runner("git"), runner(binary)];
  git("init", "--quiet");
  floppy("init");
  return { cwd, env, write, git, floppy };
}
