"""Codex CLI."""

import json
import re
import shlex
import tomllib
from pathlib import Path

from hosts.agents import API_KEY, Agent, Route
from hosts.protocols.openai import OpenAi
from hosts.sandbox import write
from hosts.script import Json, Reply, Request, Session, ToolCall, all_text, calling

SETTINGS = """\
model_provider = "scripted"
check_for_update_on_startup = false

[analytics]
enabled = false

[feedback]
enabled = false

[model_providers.scripted]
name = "Scripted"
wire_api = "responses"
base_url = "{url}/v1"
env_key = "SCRIPTED_API_KEY"

[sandbox_workspace_write]
# The scratch home may lie in /tmp, and must be as closed to commands as a real one.
exclude_slash_tmp = true
"""

LIST_TOOLS = calling("exec", "for (const tool of ALL_TOOLS) text(`tool ${tool.name}`)")


class Codex(Agent):
    name = "codex"
    protocol = OpenAi()
    trust_routes = (Route.ME, Route.TEAM)
    tells_of_failure = False
    skill_entry = r"^- ([\w:-]+):.*SKILL\.md"

    @property
    def _settings(self) -> Path:
        return self.sandbox.home / ".codex" / "config.toml"

    def configure(self) -> None:
        self.sandbox.environment["SCRIPTED_API_KEY"] = API_KEY
        write(self._settings, SETTINGS.format(url=self.model.url))

    def headless(self, prompt: str) -> list[str]:
        return ["codex", "exec", prompt]

    def read(self, file: Path) -> Reply:
        return self.shell(f"cat {shlex.quote(str(file))}")

    def shell(self, command: str) -> Reply:
        # By default the host stops waiting for a command after ten seconds.
        return _javascript("exec_command", {"cmd": command, "yield_time_ms": 30_000})

    def mcp(self, tool: str, **arguments: Json) -> Reply:
        return _javascript(f"mcp__floppy__{tool}", arguments)

    def start_subagent(self, errand: str) -> Reply:
        arguments = {"task_name": "errand", "message": errand, "fork_turns": "none"}
        return Reply(call=ToolCall("spawn_agent", arguments, namespace="collaboration"))

    def trust(self) -> None:
        project = str(self.sandbox.project)
        self._add_table(["projects", project], "trust_level", "trusted")
        client = {"clientInfo": {"name": "checks", "version": "0"}}
        listed = self.sandbox.call(
            ["codex", "app-server"],
            [{"id": 0, "method": "initialize", "params": client}, {"method": "initialized"}],
            {"method": "hooks/list", "params": {"cwds": [project]}},
        )
        for hook in listed["data"][0]["hooks"]:
            self._add_table(["hooks", "state", hook["key"]], "trusted_hash", hook["currentHash"])

    def distrust(self) -> None:
        """Each hook is trusted by its hash, so a new one waits even in a trusted project."""

    def _add_table(self, path: list[str], key: str, value: str) -> None:
        # `floppy setup` edits this file too, so it is read anew each time.
        text = self._settings.read_text(encoding="utf-8")
        table = tomllib.loads(text)
        for name in path:
            table = table.get(name, {})
        if table.get(key) != value:
            header = ".".join([*path[:-1], json.dumps(path[-1])])
            write(self._settings, f"{text}\n[{header}]\n{key} = {json.dumps(value)}\n")

    def discover(self, tools: list[str]) -> list[Reply]:
        return [LIST_TOOLS]

    def is_turn(self, request: Request) -> bool:
        # The request for a summary keeps the tools.
        asks_for_summary = "CHECKPOINT COMPACTION" in all_text(request.body["input"][-1])
        return super().is_turn(request) and not asks_for_summary

    def offered_tools(self, session: Session) -> list[str]:
        return re.findall(r"^tool (\S+)$", session.result_of(LIST_TOOLS), re.MULTILINE)


def _javascript(tool: str, arguments: Json) -> Reply:
    """The default model has one tool, which runs JavaScript that calls the others."""
    return calling("exec", f"text(await tools.{tool}({json.dumps(arguments)}))")
