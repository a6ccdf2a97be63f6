from tests.support.markers import check_callers, check_outline


def test_outline_has_every_kind_and_no_locals():
    file = check_outline(
        "shop.py",
        '''
        LIMIT = 3
        cache = {}
        cache = None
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
