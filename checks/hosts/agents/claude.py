"""Claude Code."""

import json
import re
from pathlib import Path

from hosts.agents import API_KEY, Agent, Route
from hosts.protocols.anthropic import Anthropic
from hosts.sandbox import write_json
from hosts.script import Json, Reply, Request, Session, all_text, calling

# This repository is the plugin's marketplace.
MARKETPLACE = Path(__file__).parents[3]
PLUGIN = "floppy@floppy"


class Claude(Agent):
    name = "claude"
    protocol = Anthropic()
    routes = (Route.ME, Route.TEAM, Route.PLUGIN)
    skill_entry = r"^- ([\w:-]+)(?:: |$)"

    _server = "mcp__floppy"

    def configure(self) -> None:
        self.sandbox.environment.update(
            ANTHROPIC_API_KEY=API_KEY,
            ANTHROPIC_BASE_URL=self.model.url,
            CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
            DISABLE_AUTOUPDATER="1",
            DISABLE_ERROR_REPORTING="1",
            DISABLE_TELEMETRY="1",
        )

    def headless(self, prompt: str) -> list[str]:
        # `Write` is left out on purpose: a scenario checks where it needs no approval.
        return ["claude", "--print", prompt, "--allowedTools", "Bash", "Read", self._server]

    def read(self, file: Path) -> Reply:
        return calling("Read", {"file_path": str(file)})

    def write(self, file: Path, text: str) -> Reply:
        return calling("Write", {"file_path": str(file), "content": text})

    def shell(self, command: str) -> Reply:
        return calling("Bash", {"command": command})

    def mcp(self, tool: str, **arguments: Json) -> Reply:
        return calling(f"{self._server}__{tool}", arguments)

    def start_subagent(self, errand: str) -> Reply:
        return calling("Agent", {"description": "An errand", "prompt": errand})

    def trust(self) -> None:
        self._answer_dialogs(True)

    def distrust(self) -> None:
        self._answer_dialogs(False)

    def _answer_dialogs(self, answer: bool) -> None:
        file = self.sandbox.home / ".claude.json"
        state = json.loads(file.read_bytes()) if file.exists() else {}
        project = state.setdefault("projects", {}).setdefault(str(self.sandbox.project), {})
        project.update(hasTrustDialogAccepted=answer, enableAllProjectMcpServers=answer)
        write_json(file, state)

    def discover(self, tools: list[str]) -> list[Reply]:
        # The host names MCP tools in a message, and sends a schema only once it is asked for.
        wanted = ",".join(f"{self._server}__{tool}" for tool in tools)
        return [calling("ToolSearch", {"query": f"select:{wanted}", "max_results": len(tools)})]

    def offered_tools(self, session: Session) -> list[str]:
        return re.findall(r"^mcp__\w+$", session.first.text, re.MULTILINE)

    def is_turn(self, request: Request) -> bool:
        # The request for a summary keeps the tools, so that it can use the prompt cache.
        last = all_text(request.body["messages"][-1])
        asks_for_summary = "<summary>" in last and "<task-notification>" not in last
        return super().is_turn(request) and not asks_for_summary

    def set_up(self, route: Route) -> None:
        if route is not Route.PLUGIN:
            super().set_up(route)
            return
        for folder in (MARKETPLACE, MARKETPLACE / "floppy-agent" / "plugin"):
            self.sandbox.run("claude", "plugin", "validate", "--strict", str(folder))
        self.sandbox.run("claude", "plugin", "marketplace", "add", str(MARKETPLACE))
        self.sandbox.run("claude", "plugin", "install", PLUGIN)
        self._server = "mcp__plugin_floppy_floppy"

    def remove(self, route: Route) -> None:
        if route is Route.PLUGIN:
            self.sandbox.run("claude", "plugin", "uninstall", PLUGIN)
        else:
            super().remove(route)
