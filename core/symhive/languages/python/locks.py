"""The versions that a Python project's lock files and requirements name."""

import re

from symhive.languages.python.requirements import lists_in
from symhive.libraries.ecosystem import Locked, Package
from symhive.resolve.project import Project, folders_above, join

_IN_TOML = re.compile(r'^name = "(.+)"\r?\nversion = "(.+)"', re.MULTILINE)
_LOCK_FILES = {
    **dict.fromkeys(("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml"), _IN_TOML),
    "Pipfile.lock": re.compile(r'"([\w.-]+)": \{[^{}]*"version": "==([^"]+)"'),
}
_REQUIREMENT = re.compile(
    r"""(?:^|["'])[ \t]*([A-Za-z][\w.-]*)(?:\[.*?\])? *(?:==|(?=[<>~!]=?))([^\s;"'\\#]+)""", re.MULTILINE
)
# Modules whose package has quite another name. Once it is installed, its own records say so.
_PACKAGES = {
    "PIL": "pillow", "bs4": "beautifulsoup4", "cv2": "opencv-python", "sklearn": "scikit-learn", "attr": "attrs",
    "skimage": "scikit-image", "rest_framework": "djangorestframework", "MySQLdb": "mysqlclient", "git": "gitpython",
    "grpc": "grpcio", "Crypto": "pycryptodome", "dns": "dnspython", "OpenSSL": "pyopenssl",
}  # fmt: skip


def normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def locked(project: Project, module: str, importer: str) -> Locked | None:
    parts = module.split(".")
    # `google.cloud.storage` is in `google-cloud-storage`.
    starts = [normalised("-".join(parts[:length])) for length in range(len(parts), 0, -1)]
    forms = ("{}", "py{}", "python-{}", "{}-binary", "django-{}", "{}-py")
    names = [_PACKAGES.get(parts[0], ""), *(form.format(start) for form in forms for start in starts)]
    listed = (project.remember(_locked_in, folder) for folder in folders_above(importer))
    found = [each[name] for each in listed for name in names if name in each]
    return next((each for each in found if each.path.endswith(tuple(_LOCK_FILES))), found[0] if found else None)


def _locked_in(project: Project, folder: str) -> dict[str, Locked]:
    patterns = {join(folder, name): pattern for name, pattern in _LOCK_FILES.items()}
    patterns |= dict.fromkeys((*lists_in(project, folder), join(folder, "pyproject.toml")), _REQUIREMENT)
    found: dict[str, Locked] = {}
    for path, pattern in patterns.items():
        for name, version in pattern.findall(project.text(path)):
            found.setdefault(normalised(name), Locked(Package(name, version), path))
    return found
