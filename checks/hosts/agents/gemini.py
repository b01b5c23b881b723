"""Gemini CLI."""

import json
import shlex
from pathlib import Path

from hosts.agents import API_KEY, Agent, Route
from hosts.protocols.google import Google
from hosts.sandbox import write_json
from hosts.script import Json, Reply, calling

SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "model": {"name": "gemini-2.5-pro"},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "telemetry": {"enabled": False},
    "privacy": {"usageStatisticsEnabled": False},
}


class Gemini(Agent):
    name = "gemini"
    protocol = Google()
    instructions = "GEMINI.md"
    # It starts in an untrusted folder only with `--skip-trust`, which lets personal settings work.
    trust_routes = (Route.TEAM,)
    skill_entry = r"<name>([\w:-]+)</name>"

    def configure(self) -> None:
        self.sandbox.environment.update(
            GEMINI_API_KEY=API_KEY,
            GOOGLE_GEMINI_BASE_URL=self.model.url,
            # It would start itself a second time, only to get a larger heap.
            GEMINI_CLI_NO_RELAUNCH="true",
        )
        write_json(self.sandbox.home / ".gemini" / "settings.json", SETTINGS)

    @property
    def _trusted_folders(self) -> Path:
        return self.sandbox.home / ".gemini" / "trustedFolders.json"

    def headless(self, prompt: str) -> list[str]:
        # In any other approval mode, a headless session has neither a shell nor MCP tools.
        command = ["gemini", "--approval-mode", "yolo", "--prompt", prompt]
        if not self._trusted_folders.exists():
            # Without this it would not start. The project's hooks stay off.
            command.append("--skip-trust")
        return command

    def read(self, file: Path) -> Reply:
        return calling("read_file", {"file_path": str(file)})

    def shell(self, command: str) -> Reply:
        return calling("run_shell_command", {"command": command})

    def mcp(self, tool: str, **arguments: Json) -> Reply:
        if tool == "add":
            # The host offers this on every tool, and does not take it out again for the server.
            arguments["wait_for_previous"] = True
        return calling(f"mcp_floppy_{tool}", arguments)

    def overflow(self) -> Reply:
        # It compacts only up to a prompt, so a hook of the user's gives the session a second one.
        answer = json.dumps({"decision": "deny", "reason": "Please continue."})
        once = f"mkdir ~/continued 2>/dev/null && echo {shlex.quote(answer)} || true"
        hooks = {"AfterAgent": [{"hooks": [{"type": "command", "command": once}]}]}
        file = self.sandbox.home / ".gemini" / "settings.json"
        write_json(file, json.loads(file.read_bytes()) | {"hooks": hooks})
        # Past the model's whole window it would stop instead.
        return Reply(context_tokens=800_000)

    def start_subagent(self, errand: str) -> Reply:
        return calling("invoke_agent", {"agent_name": "generalist", "prompt": errand})

    def trust(self) -> None:
        write_json(self._trusted_folders, {str(self.sandbox.project): "TRUST_FOLDER"})

    def distrust(self) -> None:
        self._trusted_folders.unlink()

    def as_delivered(self, hook_output: str) -> str:
        return hook_output.replace("<", "&lt;").replace(">", "&gt;")
