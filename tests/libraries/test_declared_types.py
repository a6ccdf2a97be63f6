import pytest

from symhive.resolve.files import syntax_of
from tests.support.packages import Installation, installed_by_npm, installed_in_venv
from tests.support.views import view_of

ROW = "export declare class Row { save(): void }\n"


def called(project):
    rows = project.call("get_dependencies", file_path="app.ts").outside
    return [row.definition.id.rpartition("::")[2] for row in rows if row.definition]


@pytest.mark.parametrize(
    "declared",
    [
        "export declare function make<T>(a?: T): T extends string ? never : T extends { a: 1 } ? Row : number;",
        "interface Maker { /** One. */ (name: string): Row; other(): string }\nexport declare const make: Maker;",
        "type Maker<T> = { <A>(a: A): T; not: Maker<T[]>; no: Maker<[T]> } & {};\nexport const make: Maker<Row>;",
        "export declare function make(): Both;\ninterface Both extends Row {}\ndeclare class Both {}",
        "declare class Made extends Row {}\ndeclare function make(): Made;\nexport { make };",
        "export declare function make(): Row;\nexport declare function make(a: string): number;",
        'export declare function make(): import("./index").Row;',
        "type Boxed<T> = { [K in keyof T]: Box<T[K]> };\nexport declare function make(): Boxed<Row>;",
    ],
    ids=[
        "conditional",
        "call signature",
        "recursive object type",
        "merged",
        "export list",
        "overloads",
        "import",
        "mapped",
    ],
)
def test_a_result_is_followed_through_declarations(tmp_path, declared):
    app = {"app.ts": 'import { make } from "orm";\nmake().save();\n'}
    project = Installation(tmp_path, app | installed_by_npm("orm", "1.0.0", {"index.d.ts": ROW + declared}))
    assert "Row.save#method" in called(project)


def test_a_builder_keeps_its_type_and_a_callback_gets_its_parameters(tmp_path):
    declared = ROW + (
        "declare class Base { named(): this & { _: true } }\n"
        "declare class Column extends Base { get row(): Row }\n"
        "export const test: { (title: string, body: (args: { column: Column }) => void): void; skip(): void };\n"
    )
    app = {
        "app.ts": 'import { test } from "orm";\ntest("a", ({ column }) => column.named().row.save());\ntest.skip();\n'
    }
    project = Installation(tmp_path, app | installed_by_npm("orm", "1.0.0", {"index.d.ts": declared}))
    assert sorted(called(project)) == ["Base.named#method", "Row.save#method", "test#variable", "test#variable"]


def test_a_generic_library_type_hands_back_the_projects_class(tmp_path):
    declared = "export declare class Cache<T> { read(key: string): Promise<T> }\n"
    app = (
        'import { Cache } from "orm";\n'
        "class User { greet() {} }\nclass Robot { greet() {} }\n"
        'async function run(cache: Cache<User>) { (await cache.read("a")).greet(); }\n'
    )
    project = Installation(tmp_path, {"app.ts": app} | installed_by_npm("orm", "1.0.0", {"index.d.ts": declared}))
    assert [(each.line, each.confidence) for each in project.call("get_callers", symbol_id="User.greet").callers] == [
        (4, "high")
    ]
    assert project.call("get_callers", symbol_id="Robot.greet").total == 0


def test_a_field_gives_what_its_descriptor_returns(tmp_path):
    library = "class Rows:\n    def select(self): ...\nclass Many:\n    def __get__(self, on, owner) -> Rows: ...\n"
    app = "import orm\nclass User:\n    posts: orm.Many\n    def feed(self):\n        return self.posts.select()\n"
    project = Installation(tmp_path, {"app.py": app} | installed_in_venv("orm", "1", {"orm.py": library}))
    assert [row.name for row in project.call("get_dependencies", symbol_id="feed").outside] == ["orm::Rows.select"]


def test_thousands_of_exported_names_are_read():
    names = ",\n".join(f"Icon{number} as Shown{number}" for number in range(3000))
    imports = syntax_of(view_of({"a.d.ts": f"export {{ {names} }} from 'icons';"}).files["a.d.ts"]).imports
    assert [(each.module, each.name, each.alias) for each in imports[::2999]] == [
        ("icons", "Icon0", "Shown0"),
        ("icons", "Icon2999", "Shown2999"),
    ]


def test_each_listed_name_leads_back_to_its_own_calls(tmp_path):
    declared = (
        "export declare const toast: (() => void) & { error(): void; done(): void };\n"
        "export declare function toasts(): void;\nexport default function show(): void;\n"
    )
    app = {
        "package.json": '{"dependencies": {"toasts": "1"}}',
        "app.ts": 'import open, { toast, toasts } from "toasts";\n'
        "toast();\ntoast.error();\ntoast.done();\ntoasts();\nopen();",
    }
    project = Installation(tmp_path, app | installed_by_npm("toasts", "1.0.0", {"index.d.ts": declared}))
    rows = project.call("get_dependencies", file_path="app.ts").outside
    assert [row.lines for row in rows] == [[2], [3], [4], [5], [6]]
    for row in rows:
        assert [each.line for each in project.call("get_callers", symbol_id=row.name).callers] == row.lines
        assert project.call("get_symbol", symbol_id=row.name).symbol.id == row.definition.id
