"""Which rules find the secrets of which file.

A file that exists to hold secrets keeps only its names. Any other file keeps everything but what looks like a secret.
"""

import re
from collections.abc import Callable, Iterable, Iterator

from symhive.base.privacy import kubernetes, shapes, values
from symhive.base.privacy.masks import Secret
from symhive.base.privacy.paths import is_env_file, original_name

_DATA = r"(?:json[c5]?|ya?ml|toml|ini|cfg|conf|config|properties|xml|plist|xcconfig|txt|csv)"
_STAGE = r"[._-](?:local|dev|test|qa|stag|prod|live|\d)\w*"
_HOLDS_SECRETS = re.compile(
    rf"""(?:.*[._-])?(?:secrets?|credentials?|creds|passwords|accesskeys)(?:\..*|{_STAGE})?\.{_DATA}
    | \.?(?:secrets|credentials)(?:{_STAGE})? | kubeconfig(?:[_-][^.]*|{_STAGE})? | .*kubeconfig.*\.(?:ya?ml|json|conf)
    | .*\.(?:tfvars|tfstate|pkrvars\.hcl|kubeconfig|secrets?|postman_environment\.json)(?:\.json)?
    | \.?mcp(?:[._-](?:config|settings|local))?\.json | (?:claude_desktop_config|cline_mcp_settings|\.claude)\.json
    | (?:local\.settings|.*\.env|\.terraformrc|.*\.tfrc|tokens?_cache|accesstokens)\.json
    | \.(?:terraformrc|s3cfg|boto|my\.cnf|databrickscfg|pg_service\.conf) | rclone\.conf | (?:key|keystore)\.properties
    | \.(?:[\w.-]*[._-])?(?:token|pass|passwd|password|api[_-]?key)(?:\.txt)?""",
    re.VERBOSE,
)
_SECRETS_FOLDER = re.compile(r"(?:^|/)[._]?(?:secrets?|credentials|creds|\.kube|\.envs)/", re.IGNORECASE)
_DATA_NAME = re.compile(rf"\.?[^.]*|.*\.{_DATA}")
# Build and project files. They are not secret, even in a package that is called `secrets`.
_DESCRIBES_CODE = re.compile(
    r"""(?:package|package-lock|composer|project|deno|[tj]sconfig.*)\.json | (?:cargo|pyproject)\.toml | pom\.xml
    | (?:cmakelists|requirements.*|readme|license)\.txt | (?:kustomization|chart|pubspec)\.ya?ml | setup\.cfg
    | (?:docker|container|make|rake|gem|jenkins|just)file | build | readme | license | owners
    | \.git(?:ignore|keep|attributes) | .*[.-]schema\.json""",
    re.VERBOSE,
)
_ABOUT_SECRETS = re.compile(r"(?:^|/)(?:\.github/workflows|locales?|i18n|lang|translations)/")
_NAMES_A_SECRET = re.compile(r"(?:^|[._-])(?:token|secret|pass|passwd|password|passphrase|(?:api)?key|pat)(?:\.txt)?$")
_ONE_WORD = re.compile(rb"\s*+[^\s(]++\s*+")
_TERRAFORM_STATE = re.compile(rb'\s*+\{\s*+"(?:format_)?version":[^,]*+,\s*+"terraform_version"')
_SETTINGS_NAME = re.compile(
    rf""".*\.(?:{_DATA}|cnf|tf|hcl|service|(?:ba|z)?sh|ps1|bat|cmd|pubxml|ovpn|http)(?:\.(?:j2|tpl|tmpl|erb|dist))?
    | config | hosts | inventory | settings | \.?env | .*\.{_DATA}\.(?:example|sample|template)
    | (?:docker|container|make|proc)file.* | \.\w+rc(?:\.\w+)? | \.\w*profile | \.zshenv | \.gitconfig""",
    re.VERBOSE,
)
# In these, `"password": "Passwort"` is a label, and `"token": "1.2.3"` a dependency.
_NOT_SETTINGS = re.compile(
    r"(?:^|[/._-])(?:locales?|i18n|l10n|intl|langs?|languages?|translations?|messages|strings|lock)[/._-]"
    r"|(?:^|/)(?!db|ci)[a-z]{2}(?:[_-][A-Z]{2})?\.(?:json|ya?ml)$|\.(?:txt|csv)$|(?:package|composer)\.json$"
)
_TEST_PATH = re.compile(r"(?:^|[/._-])(?:tests?|specs?|testdata|fixtures?)[/._-]|[a-z]Tests?\.\w+$")

Finder = Callable[[bytes], Iterable[Secret]]
_VALUES_BY_ENDING: dict[tuple[str, ...], Finder] = {
    (".json", ".jsonc", ".json5", ".tfstate"): values.of_json,
    (".yaml", ".yml", "kubeconfig"): values.of_yaml,
    (".xml", ".plist", ".config"): values.of_xml,
    (".tfvars", ".hcl", ".toml", ".ini", "cfg", ".conf", ".cnf", ".properties", ".xcconfig", "rc", ".boto"): (
        values.of_assignments
    ),
}


def secrets_in(path: str, text: bytes) -> Iterator[Secret]:
    """Finds the file's secrets, by the rules for its kind. The results may overlap."""
    name = original_name(path)
    if is_env_file(path):
        yield from values.of_env(text)
    elif _holds_only_secrets(path, name, text):
        yield from _values_finder(name, text)(text)
        yield from shapes.IN_TESTS.secrets_in(text)  # names stay visible, but a name may itself be a token
    elif _SETTINGS_NAME.fullmatch(name) and not _NOT_SETTINGS.search(path):
        yield from shapes.IN_SETTINGS.secrets_in(text)
        yield from kubernetes.secret_data(text)
    else:
        yield from (shapes.IN_TESTS if _TEST_PATH.search(path) else shapes.IN_CODE).secrets_in(text)


def _holds_only_secrets(path: str, name: str, text: bytes) -> bool:
    if _HOLDS_SECRETS.fullmatch(name) or _TERRAFORM_STATE.match(text):
        is_secret = True
    elif _ONE_WORD.fullmatch(text):
        is_secret = bool(_SECRETS_FOLDER.search(path) or _NAMES_A_SECRET.search(name))
    else:
        is_secret = bool(_DATA_NAME.fullmatch(name) and _SECRETS_FOLDER.search(path))
    return is_secret and not (_DESCRIBES_CODE.fullmatch(name) or _ABOUT_SECRETS.search(path) or text.startswith(b"#!"))


def _values_finder(name: str, text: bytes) -> Finder:
    """Picks the finder for the format. In an unknown one names cannot be told from values, so every line is hidden."""
    for endings, finder in _VALUES_BY_ENDING.items():
        if name.endswith(endings):
            return finder
    return values.of_json if re.match(rb'\s*\{\s*"', text) else values.of_lines
