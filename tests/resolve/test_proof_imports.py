"""An import is followed with `high` only where the project's own files say where it leads."""

import json

import pytest

from tests.support.verdicts import verdict

STRIPE = {"shop/gateways/stripe.py": "def hit(): ...", "use.py": "from stripe import hit\nhit()\n"}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("requirements.txt", "# payments\r\nStripe[async]>=5 ; python_version > '3'\r\n"),
        ("requirements/base.in", "-r other.in\nstripe\n"),
        ("pyproject.toml", '[project]\ndependencies = ["stripe>=5"]'),
        ("pyproject.toml", '[project.optional-dependencies]\npay = ["stripe"]'),
        ("pyproject.toml", '[tool.poetry.group.pay.dependencies]\nstripe = { version = "5" }'),
        ("Pipfile", '[packages]\nstripe = "*"'),
        ("setup.py", 'setup(install_requires=["celery[redis]", "stripe"])\n'),
        ("setup.cfg", "[options]\ninstall_requires =\n    django\n    stripe>=5\n"),
    ],
)
def test_an_installed_package_is_not_our_file_of_that_name(path, text):
    assert verdict(STRIPE | {path: text}) == []


def test_an_installed_package_is_not_the_file_beside_its_importer():
    files = STRIPE | {"requirements.txt": "stripe", "shop/gateways/use.py": STRIPE["use.py"]}
    assert verdict(files, "shop/gateways/use.py") == []


@pytest.mark.parametrize(
    "manifest", ["", "[broken", '[tool.setuptools]\nname = "stripe"', '[tool.mypy]\npackages = ["stripe"]']
)
def test_a_file_that_is_in_no_source_root_is_a_guess(manifest):
    assert verdict(STRIPE | {"pyproject.toml": manifest}) == [("medium", ["shop/gateways/stripe.py"])]


def test_a_project_of_the_repository_is_ours_though_it_is_required():
    files = {"pay/pyproject.toml": "", "pay/src/stripe.py": "def hit(): ...", "requirements.txt": "stripe"}
    assert verdict(files | {"use.py": STRIPE["use.py"]}) == [("high", ["pay/src/stripe.py"])]


def test_a_module_inside_a_package_may_be_meant():
    assert verdict(STRIPE | {"shop/gateways/__init__.py": ""}) == [("low", [])]


def imported(spec, files, **dependencies):
    sources = dict.fromkeys(("src/api.js", "src/lib/api.js", "src/web/api.js"), "export function hit() {}")
    manifest = json.dumps({"dependencies": dependencies})
    use = f'import {{ hit }} from "{spec}";\nhit();\n'
    return verdict(sources | files | {"package.json": manifest, "src/use.js": use}, "src/use.js")


@pytest.mark.parametrize(
    ("path", "aliases"),
    [
        ("vite.config.js", '{ "@x": "./src", "@": path.resolve(__dirname, "src/web"), }'),
        ("vite.config.ts", "{\r\n  // '@': './src',\r\n  '@': fileURLToPath(new URL('./src/web', import.meta.url)) }"),
        ("vite.config.mjs", "[{ find: /^~/, replacement: '' }, { find: '@', replacement: '/src/web' }]"),
        ("electron.vite.config.js", "{ '@': resolve('src/web') }"),
        ("webpack.config.js", "{ '@': path.join(__dirname, 'src', 'web') }"),
        ("webpack.common.js", "{ '@/api$': `${__dirname}/src/web/api.js` }"),
        ("svelte.config.js", "{ '@/*': 'src/web/*' }"),
    ],
)
def test_a_bundler_says_where_an_alias_leads(path, aliases):
    config = f"export default {{ resolve: {{ alias: {aliases} }} }};"
    assert imported("@/api", {path: config}) == [("high", ["src/web/api.js"])]


@pytest.mark.parametrize(
    ("target", "expected"), [("resolve(root, 'src/web')", ("medium", ["src/web/api.js"])), ("sources", ("low", []))]
)
def test_a_computed_alias_is_not_proven_and_is_not_the_customary_one(target, expected):
    assert imported("@/api", {"vite.config.js": f"export default {{ alias: {{ '@': {target} }} }}"}) == [expected]


def test_a_customary_alias_is_a_guess_without_its_framework():
    assert imported("@/api", {}) == [("medium", ["src/api.js"])]
    assert imported("$lib/api", {}, **{"@sveltejs/kit": "2"}) == [("high", ["src/lib/api.js"])]


@pytest.mark.parametrize("spec", ["@shared/api", "api", "./generated", "ours"])
def test_an_import_that_nothing_explains_is_unresolved(spec):
    assert imported(spec, {}, ours="workspace:*") == [("low", [])]


@pytest.mark.parametrize("spec", ["stripe", "@acme/pay/v2", "fs/promises", "node:test"])
def test_a_listed_or_builtin_package_is_a_third_partys(spec):
    assert imported(spec, {}, stripe="^5", **{"@acme/pay": "1"}) == []


def test_a_workspace_package_under_another_name():
    package = {"text/package.json": '{"name": "@acme/text"}', "text/index.js": "export function hit() {}"}
    assert imported("words", package, words="workspace:@acme/text@*") == [("high", ["text/index.js"])]


def test_a_go_package_is_a_guess_without_its_module():
    use = 'package main\nimport "example.com/shop/log"\nfunc main() { log.Hit() }'
    files = {"log/a.go": "package log\nfunc Hit() {}", "main.go": use}
    assert verdict(files, "main.go", "Hit") == [("medium", ["log/a.go"])]
    assert verdict(files | {"go.mod": "module example.com/shop"}, "main.go", "Hit") == [("high", ["log/a.go"])]
