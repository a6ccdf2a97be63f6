"""What a path alone says about a file's secrets."""

import re
from functools import lru_cache

from symhive.base.limits import MAX_FILE_BYTES, MB

SECRET_FOLDERS = frozenset({".git", ".ssh", ".gnupg", ".aws"})

# What editors, tools and people add to the name of a copy. The copy holds the same secrets.
_COPY_ENDING = re.compile(r"(?:[~#]| copy| \(\d+\)|[._-](?:bak|backup|old|orig|save|swp|tmp)|\.\d[\d_-]{0,20}){1,4}$")
_NEVER_STORED_PATH = re.compile(
    r"""(?:^|/)(?:
        (?:\.git|\.ssh|\.gnupg|\.aws)/
        | (?:\.docker/config\.json | \.kube/config | \.cargo/credentials | \.config/gh/hosts\.yml)$
    )""",
    re.VERBOSE,
)
_NEVER_STORED_NAME = re.compile(
    r"""id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)? | [._]netrc | credentials | kubeconfig
    | \.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|dockerconfigjson|credentials|secrets?|authinfo)
    | \.\w+_history | pgpass\.conf | htpasswd | cookies\.(?:txt|jar)
    | \.?credentials\.(?:json|ya?ml|toml|ini|xml|txt)
    | (?:client_secret|service[-_]account).*\.json
    | .*\.(?:key|p12|pfx|jks|keystore|ppk|kdbx|keytab)""",
    re.VERBOSE,
)
_ENV_NAME = re.compile(
    r"""\.env(?:rc)?(?:[._-].*)? | .*\.env | \.dev\.vars(?:\..*)? | \.flaskenv
    | (?:.*\.)?env\.(?:local|dev|development|test|stage|staging|prod|production|list|vars)""",
    re.VERBOSE,
)
_SOURCE_NAME = re.compile(r".*\.(?:[cm]?[jt]sx?|py|rb|go|rs|php|md)")


class SkippedError(Exception):
    """The file is not indexed. The message is the reason."""


def check_path(path: str, size: int = 0) -> None:
    is_hidden = path.startswith(".") or "/." in path
    if _NEVER_STORED_NAME.fullmatch(original_name(path)) or (is_hidden and _NEVER_STORED_PATH.search(path.lower())):
        raise SkippedError("secret")
    if size > MAX_FILE_BYTES:
        raise SkippedError(f"too large (over {MAX_FILE_BYTES // MB} MB)")


@lru_cache(maxsize=1)  # each rule asks about the same file in turn
def original_name(path: str) -> str:
    """The file's name in lower case, without what marks a copy: `.env~` and `#.env#` give `.env`."""
    return _COPY_ENDING.sub("", path.rpartition("/")[2].lower().removeprefix("#"))


def is_env_file(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    if "env" not in name and ".vars" not in name:
        return False
    return bool(_ENV_NAME.fullmatch(name := original_name(name))) and not _SOURCE_NAME.fullmatch(name)
