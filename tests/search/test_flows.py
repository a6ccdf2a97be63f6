"""`get_context` answers "how does X reach Y" with the path, and fills the rest with what is one hop away."""

import pytest

from symhive.tools.budget import fit
from symhive.tools.core.context import get_context
from symhive.tools.tokens import estimate_tokens
from tests.support.views import view_of

SHOP = """
    #- web/SignUp.tsx
    import { register } from "./api"
    export function SignUp() {
      const send = () => register()
      return <form onSubmit={send} />
    }
    #- web/AddItem.tsx
    export function AddItem() {
      return <form onSubmit={() => fetch("/items", { method: "POST" })} />
    }
    #- web/api.ts
    export function register() {
      return fetch("/users/signup", { method: "POST" })
    }
    #- app/routes.py
    from fastapi import FastAPI
    from app.users import add_user

    app = FastAPI()

    @app.post("/users/signup")
    def sign_up(session):
        return add_user(session)

    @app.post("/items")
    def create_item(session, seen):
        seen.add(1)
        session.add(2)

    @app.get("/health")
    def health():
        return {}.get("ok")
    #- app/users.py
    from app.mail import Mailer, retry, welcome_text

    def add_user(session, mailer: Mailer = None):
        mailer.send()
        retry(welcome_text)
        session.commit()

    def remove_user(job):
        job.close()
    #- app/mail.py
    class Mailer:
        def send(self): ...
        def __call__(self):
            open_socket()

    class Smtp(Mailer):
        def send(self):
            open_socket()

    class Dummy(Mailer):
        def send(self):
            super().send()

    class Greets:
        def greet(self):
            self.write()

    class Queue:
        def write(self): ...

    class Greeter(Greets, Queue): ...

    class Job:
        def close(self): ...
    class Other:
        def close(self): ...

    def open_socket(): ...
    def welcome_text(): ...
    def retry(action):
        action()
    def run_mailer(mailer: Mailer):
        mailer()
    TABLE = {"a": welcome_text}
    READY = open_socket()
    def look_up(key):
        return TABLE[key](READY)
"""


@pytest.fixture(scope="module")
def shop():
    return view_of(SHOP)


def hops(view, focus):
    flow = get_context(view, focus).flow
    return [f"{each.path}:{each.line} {each.via or each.how}" for each in flow.hops]


@pytest.mark.parametrize(
    "focus",
    [
        "how does sign_up reach open_socket?",
        "from `sign_up()` to app/mail.py::open_socket",
        "sign_up -> open_socket",
        "sign_up open_socket",
        "app/routes.py::sign_up#function app/mail.py::open_socket#function",
        "open_socket and sign_up",
        "how is open_socket reached from app/routes.py:8",
    ],
)
def test_two_names_give_the_path_through_an_override(shop, focus):
    assert hops(shop, focus) == ["app/routes.py:8 call", "app/users.py:4 override", "app/mail.py:8 call"]


@pytest.mark.parametrize(
    ("focus", "expected"),
    [
        ("add_user -> welcome_text", ["app/users.py:5 callback"]),
        ("from retry to welcome_text", ["app/mail.py:31 callback"]),
        ("look_up -> welcome_text", ["app/mail.py:37 use", "app/mail.py:34 callback"]),
        ("run_mailer -> open_socket", ["app/mail.py:33 implicit", "app/mail.py:4 call"]),
        ("Greets.greet -> write", ["app/mail.py:16 call"]),
        ("SignUp -> add_user", ["web/SignUp.tsx:3 call", "web/api.ts:2 http", "app/routes.py:8 call"]),
        ("how does POST /users/signup get to add_user", ["app/routes.py:6 route", "app/routes.py:8 call"]),
    ],
)
def test_a_path_follows_what_is_no_plain_call(shop, focus, expected):
    assert hops(shop, focus) == expected


@pytest.mark.parametrize("focus", ["Dummy.send -> open_socket", "look_up -> open_socket", "health -> add_user"])
def test_no_path_is_made_up(shop, focus):
    assert fit(get_context(shop, focus), 4000).text.startswith("No path was found from")


def test_a_break_is_named(shop):
    text = fit(get_context(shop, "remove_user -> Job.close"), 4000).text
    assert "app/users.py:9?? remove_user → Job.close" in text
    assert "The path breaks at app/users.py:9" in text
    assert "unresolved: close at app/users.py:9" in get_context(shop, "remove_user -> open_socket").flow.notes[0]


@pytest.mark.parametrize(
    ("focus", "expected"),
    [
        ("POST /items", ["app/routes.py:10 route", "app/routes.py:13 storage"]),
        ("create_item", ["app/routes.py:13 storage"]),
        ("GET /health", []),
        ("from the form to the database", ["web/AddItem.tsx:2 http", "app/routes.py:13 storage"]),
        (
            "from the sign up form to the database",
            ["web/SignUp.tsx:3 call", "web/api.ts:2 http", "app/routes.py:8 call", "app/users.py:6 storage"],
        ),
    ],
)
def test_an_entry_point_gives_the_flow_down_to_storage(shop, focus, expected):
    assert hops(shop, focus) == expected


@pytest.mark.parametrize("focus", ["add a user", "how to send mail", "Mailer", "move from Dummy to Smtp"])
def test_a_plain_task_gets_no_path(shop, focus):
    assert get_context(shop, focus).flow is None


def test_a_name_that_qualifies_another_gets_a_path_only_if_one_is_near(shop):
    assert get_context(shop, "open_socket vs look_up").flow is None
    assert hops(shop, "add_user in sign_up") == ["app/routes.py:8 call"]


def test_a_long_function_is_shown_around_its_hop_within_the_budget():
    filler = "".join(f"    value{n} = {n}\n" for n in range(200))
    view = view_of({"a.py": f"def first():\n{filler}    last()\n{filler}\ndef last():\n    pass\n"})
    answer = get_context(view, "first -> last", max_tokens=300)
    text = fit(answer, 300).text
    assert [each.name for each in answer.symbols] == ["first", "last"]
    assert "lines before\n" in text
    assert "\n    last()\n" in text
    assert 260 <= estimate_tokens(text) <= 300


def test_a_long_class_leaves_room_for_what_is_one_hop_away():
    methods = "".join(f"    def step{n}(self):\n" + "        self.size += 1\n" * 30 for n in range(20))
    view = view_of({
        "cart.py": f"from tax import levy\nclass Cart:\n{methods}    def checkout(self):\n        return levy()\n",
        "tax.py": "def levy():\n    return 1\n",
        "shop.py": "from cart import Cart\ndef buy(basket: Cart):\n    basket.checkout()\n",
    })  # fmt: skip
    reasons = {each.name: each.reason for each in get_context(view, "Cart checkout rules", max_tokens=600).symbols}
    assert reasons.keys() >= {"Cart", "checkout", "levy", "buy"}
    assert reasons["levy"] == "dependency"


def test_the_diagram_keeps_names_as_text(service):
    text = service.index(SHOP).text("get_context", focus="from the sign up form to the database", mermaid=True)
    assert '```mermaid\ngraph TD\n n0["SignUp"]' in text
    assert '|"via http"| n2' in text
    hostile = view_of({"a.js": "const app = require('express')()\napp.post('/a\"]', () => db.insert(1))\n"})
    assert '["POST /a#34;#93;"]' in get_context(hostile, "trace a.js:2", mermaid=True).flow.mermaid
