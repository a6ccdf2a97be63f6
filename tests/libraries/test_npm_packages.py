import json

import pytest

from symhive.base.errors import NotFoundError
from tests.support.packages import Installation, installed_by_npm
from tests.support.service import write_files

APP = {
    "package.json": json.dumps({"dependencies": {"tokens": "^9.0.0"}}),
    "src/app.ts": 'import jwt from "tokens";\nexport const check = (token: string) => jwt.verify(token);\n',
}
VERIFY = "/** Checks it. */\nexport declare function verify(token: string): boolean;\n"


def found(project, typed):
    row = project.call("get_symbol", symbol_id=typed).symbol
    return row.path, row.package, row.version


@pytest.mark.parametrize(
    ("manifest", "path"),
    [
        ({}, "index.d.ts"),
        ({"types": "lib/all.d.ts"}, "lib/all.d.ts"),
        ({"main": "lib/main"}, "lib/main.d.ts"),
        ({"exports": {".": {"react-native": "./native.js", "import": "./esm/a.mjs"}}}, "esm/a.d.mts"),
    ],
)
def test_an_import_leads_to_the_declarations(tmp_path, manifest, path):
    files = {path: VERIFY, "native.d.ts": VERIFY, "index.js": "exports.verify = () => true;"}
    project = Installation(tmp_path, APP | installed_by_npm("tokens", "9.0.2", files, **manifest))
    assert found(project, "jwt.verify") == (f"node_modules/tokens/{path}", "tokens", "9.0.2")
    assert project.call("get_symbol", symbol_id="tokens::verify").symbol.before == "/** Checks it. */\n"


def test_types_from_another_package_come_before_scripts(tmp_path):
    scripts = {"index.js": 'module.exports = require("./lib");', "lib/index.js": "exports.verify = function (t) {};"}
    project = Installation(tmp_path, APP | installed_by_npm("tokens", "9.0.2", scripts))
    assert found(project, "jwt.verify") == ("node_modules/tokens/lib/index.js", "tokens", "9.0.2")
    write_files(project.root, installed_by_npm("@types/tokens", "9.0.7", {"index.d.ts": VERIFY}))
    assert found(project, "jwt.verify") == ("node_modules/@types/tokens/index.d.ts", "@types/tokens", "9.0.7")


def test_pnpm_links_lead_to_the_version_that_each_package_uses(tmp_path):
    store = "node_modules/.pnpm"
    files = APP | installed_by_npm("tokens", "9.0.2", {"index.d.ts": 'export * from "core";'}, f"{store}/tokens@9/")
    for version in ("1.0.0", "2.0.0"):
        files |= installed_by_npm("core", version, {"index.d.ts": VERIFY}, f"{store}/core@{version}/")
    project = Installation(tmp_path, files)
    (project.root / "node_modules/tokens").symlink_to(".pnpm/tokens@9/node_modules/tokens")
    (project.root / "node_modules/core").symlink_to(".pnpm/core@2.0.0/node_modules/core")
    (project.root / f"{store}/tokens@9/node_modules/core").symlink_to("../../core@1.0.0/node_modules/core")
    assert found(project, "jwt.verify")[1:] == ("core", "1.0.0")
    assert found(project, "core::verify")[1:] == ("core", "2.0.0")


def test_packages_above_the_root_count_within_its_checkout(tmp_path):
    project = Installation(tmp_path, APP | installed_by_npm("tokens", "9.0.2", {"index.d.ts": VERIFY}, "../"))
    with pytest.raises(NotFoundError, match="not installed"):
        found(project, "jwt.verify")
    (tmp_path / ".git").mkdir()
    assert found(project, "jwt.verify")[0] == "../node_modules/tokens/index.d.ts"


@pytest.mark.parametrize("inside", ["function read(): void;", "interface A { read(): void }; const a: A; export = a;"])
def test_a_module_of_node_is_read_from_its_types(tmp_path, inside):
    declared = f'declare module "fs" {{ {inside} }}\ndeclare module "node:fs" {{ export * from "fs"; }}'
    app = {"a.ts": 'import { read } from "node:fs";\nread();\n'}
    project = Installation(tmp_path, app | installed_by_npm("@types/node", "22.1.0", {"fs.d.ts": declared}))
    assert found(project, "read") == ("node_modules/@types/node/fs.d.ts", "@types/node", "22.1.0")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("package-lock.json", json.dumps({"packages": {"node_modules/tokens": {"version": "9.0.2"}}}, indent=2)),
        ("pnpm-lock.yaml", "    dependencies:\n      tokens:\n        specifier: ^9.0.0\n        version: 9.0.2(a@1)"),
        ("yarn.lock", 'tokens@^8.0.0:\n  version "8.5.1"\n\ntokens@^9.0.0, tokens@^9.0.1:\n  version "9.0.2"\n'),
        ("yarn.lock", '"tokens@npm:^9.0.0":\n  version: 9.0.2\n'),
        ("bun.lock", '{"packages": {"tokens": ["tokens@9.0.2", "", {}]}}'),
    ],
)  # fmt: skip
def test_the_lock_file_names_the_version_of_what_is_not_installed(tmp_path, name, text):
    project = Installation(tmp_path, APP | {name: text})
    with pytest.raises(NotFoundError, match=f"not installed for sample. {name} names tokens 9.0.2"):
        found(project, "jwt.verify")
    assert project.call("get_callers", symbol_id="jwt.verify").total == 1


def test_nothing_outside_a_package_folder_is_served(tmp_path):
    private = {"../private/index.d.ts": VERIFY, "../private/package.json": '{"name": "private"}'}
    files = (
        APP | private | installed_by_npm("tokens", "9.0.2", {".npmrc": "token=1"}, types="../../../private/index.d.ts")
    )
    project = Installation(tmp_path, files)
    (project.root / "node_modules/linked").symlink_to(tmp_path / "private")
    (project.root / "node_modules/tokens/link.d.ts").symlink_to(tmp_path / "private/index.d.ts")
    for typed in ("jwt.verify", "linked::verify", "node_modules/tokens/link.d.ts::verify"):
        with pytest.raises(NotFoundError):
            found(project, typed)
    paths = ["linked/index.d.ts", "tokens/link.d.ts", "../../private/index.d.ts", "tokens/.npmrc", "tokens/\0"]
    for typed in (*(f"node_modules/{each}" for each in paths), f"{tmp_path}/private/index.d.ts"):
        with pytest.raises(NotFoundError):
            project.call("get_file_content", file_path=typed)
    assert project.host.read == []


def test_a_package_folder_that_is_a_link_is_not_followed(tmp_path):
    project = Installation(tmp_path, APP | installed_by_npm("tokens", "9.0.2", {"index.d.ts": VERIFY}, "../other/"))
    (project.root / "node_modules").symlink_to(tmp_path / "other/node_modules")
    with pytest.raises(NotFoundError, match="not installed"):
        found(project, "jwt.verify")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("tokens.verify", r"is from tokens, .* names tokens \^9"),
        ("socket.io.listen", r"is from socket\.io, .* names socket\.io 4"),
        ("fs.readFile", "from the standard library"),
    ],
)
def test_a_dotted_name_is_split_where_its_package_ends(tmp_path, typed, said):
    manifest = json.dumps({"dependencies": {"tokens": "^9.0.0", "socket.io": "4"}})
    more = 'import io from "socket.io";\nimport files from "fs";\nio.listen(1);\nfiles.readFile("a");\n'
    with pytest.raises(NotFoundError, match=said):
        found(Installation(tmp_path, APP | {"package.json": manifest, "src/more.ts": more}), typed)


def test_a_modules_other_members_are_no_doubtful_callers(tmp_path):
    more = 'import jwt from "tokens";\njwt.sign(1);\n'
    answer = Installation(tmp_path, APP | {"src/more.ts": more}).call("get_callers", symbol_id="jwt.verify")
    assert ([each.path for each in answer.callers], answer.unsure) == (["src/app.ts"], 0)
