"""The grammars of these formats forgive some errors, so each format's own parser is asked too."""

import json
import re
import tomllib

from symhive.base.text import decode
from symhive.model.language import Parse
from symhive.model.shard import SyntaxProblem
from symhive.resolve.edit_rules import EditRules

_JSON_WITH_COMMENTS = re.compile(
    r"(?<!\.json)$|(?:^|/)(?:\.|(?:[tj]sconfig|appsettings|devcontainer|deno|turbo|biome|tslint)[^/]*$)"
)
_TEMPLATE = re.compile(rb"\{[{%]|<%")


def check_json(path: str, source: bytes, parse: Parse) -> SyntaxProblem | None:
    if _JSON_WITH_COMMENTS.search(path):
        return None
    try:
        json.loads(decode(source))
    except json.JSONDecodeError as error:
        return SyntaxProblem(error.lineno, error.colno, error.msg)
    return None


def check_toml(path: str, source: bytes, parse: Parse) -> SyntaxProblem | None:
    try:
        tomllib.loads(decode(source))
    except tomllib.TOMLDecodeError as error:
        message, _, place = str(error).partition(" (at ")
        line, column = map(int, re.findall(r"\d+", place) or (source.rstrip().count(b"\n") + 1, 1))
        return SyntaxProblem(line, column, message)
    return None


def check_yaml(path: str, source: bytes, parse: Parse) -> SyntaxProblem | None:
    import yaml

    try:
        list(yaml.compose_all(decode(source), yaml.SafeLoader))
    except yaml.YAMLError as error:
        if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark and not _TEMPLATE.search(source):
            return SyntaxProblem(error.problem_mark.line + 1, error.problem_mark.column + 1, str(error.problem))
    return None


JSON = EditRules(("json",), strict_check=check_json, always_lists=True)
TOML = EditRules(("toml",), strict_check=check_toml)
YAML = EditRules(("yaml",), strict_check=check_yaml, has_lists=False)
