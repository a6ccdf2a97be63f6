from tests.support.markers import check_callers, check_outline


def test_outline_has_every_kind_and_no_locals():
    file = check_outline(
        "shop.py",
        '''
        LIMIT = 3
        cache = {}
        cache = spare = None
        double = lambda x: x * 2

        @dataclass
        class Cart:
            """Holds items."""

            owner: str

            def __init__(self):
                local = 1
                self.items = []

            @overload
            def get(self, key: int): ...
            def get(self, key):
                def inner(): ...
        ''',
        """
        LIMIT#constant 1
        cache#variable 2
        spare#variable 3
        double#function 4
        Cart#class 7
        Cart.owner#field 10
        Cart.__init__#method 12
        Cart.items#field 14
        Cart.get#method 18
        Cart.get.inner#function 19
        """,
    )
    [cart], [get] = file.named("Cart"), file.named("get")
    assert (cart.definition.start_line, cart.signature, cart.doc) == (6, "class Cart", "Holds items.")
    assert get.source.startswith(b"@overload")


def test_callers_follow_an_alias_but_not_a_parameter_that_shadows_it():
    check_callers("""
        #- billing.py
        def charge(): ...
        #   ^ target

        #- shop.py
        from billing import charge as pay

        def checkout():
            pay()
        #   ^ caller high

        def retry(pay):
            pay()
    """)


def test_receivers_are_typed_by_annotations_constructors_fields_results_and_elements():
    check_callers("""
        #- store.py
        class Disk:
            def save(self): ...
        #       ^ target
        class Cloud:
            def save(self): ...

        #- app.py
        from typing import Optional, TypeVar, cast
        import requests
        from store import Cloud, Disk

        Alias = Optional["Disk"]
        T = TypeVar("T")

        def same(value: T) -> T: ...
        def made():
            return Disk()

        class App:
            spare: "Disk | None"
            def __init__(self, disks: list[Disk], by_name: dict[str, Disk]):
                self.disk = Disk()
                self.cloud = Cloud()
                self.disks, self.by_name = disks, by_name
                for name, disk in by_name.items():
                    disk.save()
        #                ^ caller
                [each.save() for each in sorted(disks)]
        #             ^ caller

            @property
            def first(self) -> Alias: ...

            async def run(self, thing):
                self.disk.save()
        #                 ^ caller
                self.cloud.save()
                self.spare.save()
        #                  ^ caller
                self.first.save()
        #                  ^ caller
                same(made()).save()
        #                    ^ caller
                cast(Disk, thing).save()
        #                         ^ caller
                if isinstance(thing, Disk):
                    thing.save()
        #                 ^ caller
                thing.save()
        #             ^ caller low
                requests.Session().save()
                with made() as disk:
                    disk.save()
        #                ^ caller
    """)


def test_a_reassigned_variable_has_the_type_that_it_was_last_given():
    check_callers("""
        #- a.py
        class A:
            def go(self): ...
        #       ^ target
        class B:
            def go(self): ...

        def run(flag):
            x = A()
            x.go()
        #     ^ caller
            x = B()
            x.go()
            if flag:
                x = A()
            x.go()
        #     ^ caller medium
    """)


def test_a_method_of_unknown_receiver_is_guessed_only_where_no_library_has_the_name():
    check_callers("""
        #- a.py
        class Invoice:
            def settle_up(self): ...
        #       ^ target
        import stripe
        def pay(thing):
            thing.settle_up()
        #         ^ caller medium
            stripe.fetch().settle_up()
            "text".settle_up()
    """)
    check_callers("""
        #- a.py
        class Bag:
            def append(self): ...
        #       ^ target
        def fill(items):
            items.append(1)
    """)


def test_packages_reexports_stars_and_relative_imports():
    check_callers("""
        #- src/geo/__init__.py
        from . import shapes
        from .shapes import *
        from .shapes import area as surface
        #- src/geo/shapes.py
        def area(): ...
        #   ^ target
        #- src/geo/deep/use.py
        from .. import shapes, surface
        shapes.area()
        #      ^ caller
        surface()
        # ^ caller
        #- tests/test_it.py
        import geo.shapes
        from geo import area, surface as size
        geo.shapes.area()
        #          ^ caller
        def test():
            return area() + size()
        #          ^ caller
        #                   ^ caller
        #- other.py
        from shapely import area
        area()
    """)


def test_constructors_are_called_by_class_name_subclass_cls_and_super():
    check_callers("""
        #- a.py
        class Base:
            def __init__(self): ...
        #       ^ target
            @classmethod
            def make(cls):
                return cls()
        #              ^ caller
        class Plain(Base): ...
        class Own(Base):
            def __init__(self):
                super().__init__()
        #               ^ caller
        Plain()
        # ^ caller
        Own()
    """)


def test_a_diamond_follows_the_method_resolution_order():
    check_callers("""
        #- a.py
        class Top:
            def go(self): ...
        class Left(Top): ...
        class Right(Top):
            def go(self): ...
        #       ^ target
        class Both(Left, Right): ...
        Both().go()
        #      ^ caller
        Left().go()
    """)


def test_pytest_fixtures_type_their_parameters():
    check_callers("""
        #- db.py
        class Db:
            def close(self): ...
        #       ^ target
        #- tests/conftest.py
        import pytest
        from db import Db
        @pytest.fixture
        def db():
            yield Db()
        #- tests/unit/test_db.py
        def test_it(db, tmp_file):
            db.close()
        #      ^ caller
            tmp_file.close()
    """)


def test_global_and_class_scopes():
    check_callers("""
        #- a.py
        def helper(): ...
        #   ^ target
        class A:
            def helper(self): ...
            def run(self):
                helper()
        #       ^ caller
        def later():
            helper()
            helper = None
        def text():
            return f"{helper()} helper()"
        #             ^ caller
    """)


def test_receivers_through_generators_keys_early_exits_and_a_qualified_self():
    check_callers(r"""
        #- a.py
        import typing as t
        class A:
            def hit(self): ...
        #       ^ target
            def __enter__(self) -> t.Self: ...
        class B:
            def hit(self): ...
        @contextmanager
        def opened():
            yield A()
        def run(items: list[A], thing, other):
            with A() as x, opened() as y:
                x.hit()
        #         ^ caller
                y \
                    .hit()
        #            ^ caller
            sorted(items, key=lambda each: each.hit())
        #                                       ^ caller
            match other:
                case A():
                    other.hit()
        #                 ^ caller
                case B():
                    other.hit()
            if not isinstance(thing, A):
                return thing.hit()
            thing.hit()
        #         ^ caller
    """)


def test_an_else_branch_excludes_the_classes_that_were_tested_for():
    check_callers("""
        #- cookies.py
        from http.cookiejar import CookieJar

        class Cookies:
            def clear(self): ...
        #       ^ target

        def reset(given: Cookies | CookieJar | dict):
            if isinstance(given, dict):
                given.clear()
            elif isinstance(given, Cookies):
                given.clear()
        #             ^ caller
            else:
                given.clear()
    """)


def test_a_wrapper_is_not_guessed_to_call_itself():
    check_callers("""
        #- editor.py
        class Editor:
            def set_value(self, text):
        #       ^ target
                self.widget.set_value(text)

        def fill(thing):
            thing.set_value("")
        #         ^ caller medium
    """)
