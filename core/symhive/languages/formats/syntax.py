import re

from symhive.base.privacy import is_env_file
from symhive.languages.formats import builds, dotenv, html, markdown, prisma, sql, stylesheets
from symhive.model.language import Language, Parsing, Recognition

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
    is_code=False,
    recognition=Recognition(
        extensions=(".json", ".jsonc", ".webmanifest", ".code-workspace"), filenames=(".babelrc", ".swcrc", ".jshintrc")
    ),
    parsing=Parsing(queries=("formats/json.scm",), prepare=_without_trailing_commas, max_symbols=MAX_KEYS),
)
YAML = Language(
    name="yaml",
    is_code=False,
    recognition=Recognition(extensions=(".yaml", ".yml")),
    parsing=Parsing(queries=("formats/yaml.scm",), prepare=_without_templates, max_symbols=MAX_KEYS),
)
TOML = Language(
    name="toml",
    is_code=False,
    recognition=Recognition(extensions=(".toml",), filenames=("Pipfile",)),
    parsing=Parsing(queries=("formats/toml.scm",), max_symbols=MAX_KEYS),
)
LOCK = Language(
    name="lock",
    is_code=False,
    recognition=Recognition(
        extensions=(".lock",),
        filenames=("package-lock.json", "npm-shrinkwrap.json", "packages.lock.json", "pnpm-lock.yaml", "pylock.toml"),
    ),
    parsing=Parsing(scan=lambda source: (), max_symbols=0),
)
PROTOBUF = Language(
    name="protobuf",
    is_code=False,
    recognition=Recognition(extensions=(".proto",)),
    parsing=Parsing(queries=("formats/protobuf.scm",), grammar="proto"),
)
GRAPHQL = Language(
    name="graphql",
    is_code=False,
    recognition=Recognition(extensions=(".graphql", ".graphqls", ".gql")),
    parsing=Parsing(queries=("formats/graphql.scm",)),
)
HCL = Language(
    name="hcl",
    is_code=False,
    recognition=Recognition(extensions=(".tf", ".tfvars", ".hcl", ".tofu"), aliases=("terraform",)),
    parsing=Parsing(queries=("formats/hcl.scm",)),
)
DOTENV = Language(
    name="dotenv",
    is_code=False,
    recognition=Recognition(aliases=("env",), claims=lambda path, data: is_env_file(path)),
    parsing=Parsing(scan=dotenv.scan),
)
MARKDOWN = Language(
    name="markdown",
    is_prose=True,
    is_code=False,
    recognition=Recognition(extensions=(".md", ".markdown", ".mdx")),
    parsing=Parsing(scan=markdown.scan),
)
HTML = Language(
    name="html",
    is_code=False,
    recognition=Recognition(extensions=(".html", ".htm", ".xhtml")),
    parsing=Parsing(scan=html.scan),
)
CSS = Language(
    name="css", is_code=False, recognition=Recognition(extensions=(".css",)), parsing=Parsing(scan=stylesheets.scan)
)
SCSS = Language(
    name="scss",
    is_code=False,
    recognition=Recognition(extensions=(".scss",), aliases=("sass",)),
    parsing=Parsing(scan=stylesheets.scan),
)
SQL = Language(
    name="sql",
    is_code=False,
    recognition=Recognition(extensions=(".sql", ".ddl", ".psql")),
    parsing=Parsing(scan=sql.scan),
)
PRISMA = Language(
    name="prisma", is_code=False, recognition=Recognition(extensions=(".prisma",)), parsing=Parsing(scan=prisma.scan)
)
DOCKERFILE = Language(
    name="dockerfile",
    is_code=False,
    recognition=Recognition(
        extensions=(".dockerfile",), filenames=("Dockerfile", "Containerfile"), claims=builds.is_dockerfile_variant
    ),
    parsing=Parsing(scan=builds.scan_dockerfile),
)
MAKEFILE = Language(
    name="makefile",
    is_code=False,
    recognition=Recognition(
        extensions=(".mk", ".mak"), filenames=("Makefile", "makefile", "GNUmakefile", "Makefile.am")
    ),
    parsing=Parsing(scan=builds.scan_makefile, max_symbols=MAX_KEYS),
)
