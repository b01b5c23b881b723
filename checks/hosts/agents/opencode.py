"""OpenCode."""

from pathlib import Path

from hosts.agents import API_KEY, Agent
from hosts.protocols.anthropic import Anthropic
from hosts.sandbox import write_json
from hosts.script import Json, Reply, calling


class OpenCode(Agent):
    name = "opencode"
    protocol = Anthropic()
    skill_entry = r"<name>([\w:-]+)</name>"

    def configure(self) -> None:
        self.sandbox.environment.update(
            OPENCODE_DISABLE_AUTOUPDATE="1",
            OPENCODE_DISABLE_DEFAULT_PLUGINS="1",
            OPENCODE_DISABLE_LSP_DOWNLOAD="1",
            OPENCODE_DISABLE_MODELS_FETCH="1",
            # Before it loads a plugin it installs a package, and would retry for over a minute.
            npm_config_offline="true",
        )
        options = {"apiKey": API_KEY, "baseURL": f"{self.model.url}/v1"}
        write_json(
            self.sandbox.home / ".config" / "opencode" / "opencode.json",
            {
                "model": "anthropic/claude-sonnet-4-5",
                "provider": {"anthropic": {"options": options}},
                "share": "disabled",
            },
        )

    def headless(self, prompt: str) -> list[str]:
        return ["opencode", "run", prompt]

    def read(self, file: Path) -> Reply:
        return calling("read", {"filePath": str(file)})

    def shell(self, command: str) -> Reply:
        return calling("bash", {"command": command, "description": "A step of the script"})

    def mcp(self, tool: str, **arguments: Json) -> Reply:
        return calling(f"floppy_{tool}", arguments)

    def start_subagent(self, errand: str) -> Reply:
        task = {"description": "An errand", "prompt": errand, "subagent_type": "general"}
        return calling("task", task)

    def trust(self) -> None:
        """It asks no such question."""

    def distrust(self) -> None:
        """It asks no such question."""
