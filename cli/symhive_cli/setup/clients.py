"""Where each client reads its servers and its rules. Only the user's files are changed, never a project's."""

import os
import shutil
import sys
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from symhive.base.platform import WINDOWS
from symhive_cli.background import PROGRAM
from symhive_cli.setup import hooks
from symhive_cli.setup.parts import NAME, Block, JsonServer, OwnFile, Part, TomlServer

RULES = files(__package__).joinpath("rules.md").read_text("utf-8")
SELF_REVIEW = files(__package__).joinpath("self-review.md").read_text("utf-8")


class AgentClient(NamedTuple):
    folder: Path
    program: str
    parts: list[Part]

    @property
    def is_installed(self) -> bool:
        return self.folder.is_dir() or self.parts[0].path.exists() or bool(shutil.which(self.program))


def all_clients(variables: Mapping[str, str]) -> dict[str, AgentClient]:
    """Every client, by name.

    `variables` go to the bridge, whose full path is used as desktop apps have a short PATH.
    """
    home = Path.home()
    config = _folder("XDG_CONFIG_HOME", home / ".config")
    desktop = home / "Library/Application Support" if sys.platform == "darwin" else config
    desktop = _folder("APPDATA", home / "AppData/Roaming") if WINDOWS else desktop
    # As a packaged Windows app, Claude Desktop reads a private copy of that folder.
    packaged = _folder("LOCALAPPDATA", home / "AppData/Local").glob("Packages/Claude_*/LocalCache/Roaming/Claude")
    claude_desktop = next(iter(packaged), desktop / "Claude")
    claude, codex = _folder("CLAUDE_CONFIG_DIR", home / ".claude"), _folder("CODEX_HOME", home / ".codex")
    gemini, kiro = _folder("GEMINI_CLI_HOME", home) / ".gemini", home / ".kiro"
    copilot_rules = _folder("COPILOT_HOME", home / ".copilot") / f"instructions/{NAME}.instructions.md"
    command: dict[str, Any] = {"command": PROGRAM, "args": ["mcp"], **({"env": variables} if variables else {})}
    typed, hook = {"type": "stdio", **command}, hooks.command_with(variables)
    return {
        "claude-code": AgentClient(claude, "claude", [
            JsonServer(_folder("CLAUDE_CONFIG_DIR", home) / ".claude.json", typed),
            OwnFile(claude / f"rules/{NAME}.md", RULES),
            *hooks.claude_plugin(claude / "skills" / NAME, hooks.command_with(variables, in_bash=True)),
            OwnFile(claude / "skills" / NAME / "skills/self-review/SKILL.md", SELF_REVIEW),
        ]),
        "claude-desktop": AgentClient(claude_desktop, "claude-desktop", [
            JsonServer(claude_desktop / "claude_desktop_config.json", command),
        ]),
        "codex": AgentClient(codex, "codex", [
            TomlServer(codex / "config.toml", command),
            Block(codex / "AGENTS.md", RULES),
            hooks.codex_hooks(codex, hook),
        ]),
        "cursor": AgentClient(home / ".cursor", "cursor", [
            JsonServer(home / ".cursor/mcp.json", typed),
            *hooks.cursor_plugin(home / ".cursor/plugins/local" / NAME, hook, RULES),
        ]),
        "gemini": AgentClient(gemini, "gemini", [
            JsonServer(gemini / "settings.json", command),
            Block(gemini / "GEMINI.md", RULES),
            *hooks.gemini_extension(gemini / "extensions" / NAME, hook),
        ]),
        "vscode": AgentClient(desktop / "Code", "code", [
            JsonServer(desktop / "Code/User/mcp.json", typed, (("servers",),)),
            OwnFile(copilot_rules, f'---\napplyTo: "**"\n---\n{RULES}'),
        ]),
        "kilo-code": _like_opencode(config / "kilo", claude, variables),
        "kiro": AgentClient(kiro, "kiro", [
            JsonServer(kiro / "settings/mcp.json", command),
            OwnFile(kiro / f"steering/{NAME}.md", RULES),
        ]),
        "opencode": _like_opencode(config / "opencode", claude, variables),
    }  # fmt: skip


def _like_opencode(folder: Path, claude: Path, variables: Mapping[str, str]) -> AgentClient:
    """OpenCode 2 lists servers under `mcp.servers`, and still reads those directly under `mcp`."""
    entry = {"type": "local", "command": [PROGRAM, "mcp"], **({"environment": variables} if variables else {})}
    plain, commented = (folder / f"{folder.name}.{ending}" for ending in ("json", "jsonc"))
    parts: list[Part] = [JsonServer(commented if commented.exists() else plain, entry, (("mcp", "servers"), ("mcp",)))]
    # Without an AGENTS.md these clients read the user's CLAUDE.md, which a new one would hide.
    if (folder / "AGENTS.md").exists() or not (claude / "CLAUDE.md").exists():
        parts.append(Block(folder / "AGENTS.md", RULES))
    return AgentClient(folder, folder.name, parts)


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()
