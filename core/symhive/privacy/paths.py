"""What a path alone says about a file's secrets."""

import re

from symhive.limits import MAX_FILE_BYTES, MB

SECRET_FOLDERS = frozenset({".git", ".ssh", ".gnupg", ".aws"})

_SECRET_PATH = re.compile(
    r"""(?:^|/)(?:
        (?:\.git|\.ssh|\.gnupg|\.aws)/.*
        | \.docker/config\.json | \.kube/config | kubeconfig | \.cargo/credentials
        | id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)? | [._]netrc
        | \.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|credentials|secrets?)
        | \.?(?:credentials|secrets?)\.(?:json|ya?ml|toml|ini|xml|txt) | credentials
        | (?:client_secret|service[-_]account)[^/]*\.json
        | [^/]*\.(?:key|p12|pfx|jks|keystore|ppk|kdbx|tfstate|tfstate\.backup)
    )$""",
    re.VERBOSE | re.IGNORECASE,
)
_ENV_NAME = re.compile(r"\.env(?:rc)?|\.env[.-].*|.*\.env")
_SOURCE_NAME = re.compile(r".*\.(?:[cm]?[jt]sx?|py|rb|go|rs|php|md)")


class SkippedError(Exception):
    """The file is not indexed. The message is the reason."""


def check_path(path: str, size: int = 0) -> None:
    if _SECRET_PATH.search(path):
        raise SkippedError("secret")
    if size > MAX_FILE_BYTES:
        raise SkippedError(f"too large (over {MAX_FILE_BYTES // MB} MB)")


def is_env_file(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return ".env" in name and bool(_ENV_NAME.fullmatch(name)) and not _SOURCE_NAME.fullmatch(name)
