"""A back end for the Anthropic API's memory tool that keeps its files in floppy.

tools = [FloppyMemory()]  # or FloppyMemory("--dir", "notes") for a plain folder
client.beta.messages.tool_runner(model=..., max_tokens=..., messages=..., tools=tools).until_done()
"""

import subprocess

from anthropic import BaseModel
from anthropic.tools import ToolError
from anthropic.tools.memory import BetaAbstractMemoryTool


class FloppyMemory(BetaAbstractMemoryTool):
    """Hands each command to `floppy memory-tool`, with `options` such as `-C DIR`."""

    def __init__(self, *options: str, binary: str = "floppy") -> None:
        super().__init__()
        self._arguments = [binary, "memory-tool", *options]

    def _run(self, command: BaseModel) -> str:
        done = subprocess.run(
            self._arguments,
            input=command.to_json(warnings=False),
            stdout=subprocess.PIPE,
            encoding="utf-8",
            check=False,
        )
        text = done.stdout.removesuffix("\n")
        if done.returncode != 0:
            raise ToolError(text or f"floppy exited with {done.returncode}")
        return text

    view = create = str_replace = insert = delete = rename = _run
