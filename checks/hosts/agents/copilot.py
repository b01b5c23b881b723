"""GitHub Copilot CLI."""

from pathlib import Path

from hosts.agents import API_KEY, Agent, Route
from hosts.protocols.anthropic import Anthropic
from hosts.sandbox import write_json
from hosts.script import Json, Reply, Request, all_text, calling


class Copilot(Agent):
    name = "copilot"
    protocol = Anthropic()
    trust_routes = (Route.ME, Route.TEAM)
    gets_server_instructions = False
    skill_entry = r"<name>([\w:-]+)</name>"

    def configure(self) -> None:
        self.sandbox.environment.update(
            COPILOT_AUTO_UPDATE="false",
            COPILOT_MODEL="claude-sonnet-4.5",
            COPILOT_OFFLINE="true",
            COPILOT_PROVIDER_API_KEY=API_KEY,
            COPILOT_PROVIDER_BASE_URL=self.model.url,
            COPILOT_PROVIDER_TYPE="anthropic",
        )

    def headless(self, prompt: str) -> list[str]:
        return ["copilot", "--allow-all-tools", "--disable-client-telemetry", "--prompt", prompt]

    def read(self, file: Path) -> Reply:
        return calling("view", {"path": str(file)})

    def shell(self, command: str) -> Reply:
        return calling("bash", {"command": command, "description": "A step of the script"})

    def mcp(self, tool: str, **arguments: Json) -> Reply:
        return calling(f"floppy-{tool}", arguments)

    def is_turn(self, request: Request) -> bool:
        # The request for a summary keeps the tools.
        asks_for_summary = "history is being compacted" in all_text(request.body["messages"][-1])
        return super().is_turn(request) and not asks_for_summary

    def start_subagent(self, errand: str) -> Reply:
        task = {"name": "errand", "description": "An errand", "prompt": errand}
        return calling("task", task | {"agent_type": "general-purpose"})

    def trust(self) -> None:
        self._trust_only([str(self.sandbox.project)])

    def distrust(self) -> None:
        self._trust_only([])

    def _trust_only(self, folders: list[str]) -> None:
        write_json(self.sandbox.home / ".copilot" / "config.json", {"trustedFolders": folders})
