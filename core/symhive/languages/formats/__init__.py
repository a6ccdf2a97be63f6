"""Formats that have an outline and no calls."""

import re

from symhive.base.privacy import is_env_file
from symhive.languages.formats import dotenv, html, markdown, sql, stylesheets
from symhive.model.language import Language

MAX_KEYS = 500

_COMMA = re.compile(rb",(?=\s*+(?:(?://.*+|/\*[^*]*+\*/)\s*+)*+[\]}])")
_TEMPLATE_LINE = re.compile(
    rb"^[ \t]*+(?:(?:\{\{[^{}\n]*+\}\}|\{%[^%\n]*+%\}|<%[^%\n]*+%>)[ \t]*+)++(?=\r?$)", re.MULTILINE
)
_TEMPLATE_VALUE = re.compile(rb"\{\{[^{}\n]*+\}\}|<%[^%\n]*+%>")


def _without_trailing_commas(source: bytes) -> bytes:
    return _COMMA.sub(b" ", source)


def _without_templates(source: bytes) -> bytes:
    """Helm, Jinja and ERB: a line of tags becomes a blank one, and a tag within a line a plain word."""
    if b"{{" not in source and b"%" not in source:
        return source
    source = _TEMPLATE_LINE.sub(lambda tags: b" " * len(tags[0]), source)
    return _TEMPLATE_VALUE.sub(lambda tag: b"x" * len(tag[0]), source)


JSON = Language(
    name="json",
    queries=("formats/json.scm",),
    extensions=(".json", ".jsonc", ".webmanifest", ".code-workspace"),
    filenames=(".babelrc", ".swcrc", ".jshintrc"),
    is_code=False,
    prepare=_without_trailing_commas,
    max_symbols=MAX_KEYS,
)
YAML = Language(
    name="yaml",
    queries=("formats/yaml.scm",),
    extensions=(".yaml", ".yml"),
    is_code=False,
    prepare=_without_templates,
    max_symbols=MAX_KEYS,
)
TOML = Language(
    name="toml",
    queries=("formats/toml.scm",),
    extensions=(".toml",),
    filenames=("Pipfile",),
    is_code=False,
    max_symbols=MAX_KEYS,
)
LOCK = Language(
    name="lock",
    extensions=(".lock",),
    filenames=("package-lock.json", "npm-shrinkwrap.json", "packages.lock.json", "pnpm-lock.yaml", "pylock.toml"),
    is_code=False,
    scan=lambda source: (),
    max_symbols=0,
)
PROTOBUF = Language(
    name="protobuf", queries=("formats/protobuf.scm",), grammar="proto", extensions=(".proto",), is_code=False
)
HCL = Language(
    name="hcl",
    queries=("formats/hcl.scm",),
    extensions=(".tf", ".tfvars", ".hcl", ".tofu"),
    aliases=("terraform",),
    is_code=False,
)
DOTENV = Language(
    name="dotenv", aliases=("env",), claims=lambda path, data: is_env_file(path), is_code=False, scan=dotenv.scan
)
MARKDOWN = Language(name="markdown", extensions=(".md", ".markdown", ".mdx"), is_code=False, scan=markdown.scan)
HTML = Language(name="html", extensions=(".html", ".htm", ".xhtml"), is_code=False, scan=html.scan)
CSS = Language(name="css", extensions=(".css",), is_code=False, scan=stylesheets.scan)
SCSS = Language(name="scss", extensions=(".scss",), aliases=("sass",), is_code=False, scan=stylesheets.scan)
SQL = Language(name="sql", extensions=(".sql", ".ddl", ".psql"), is_code=False, scan=sql.scan)
