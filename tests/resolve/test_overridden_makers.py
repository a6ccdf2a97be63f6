"""What `self.make()` gives depends on which class `self` is."""

from tests.support.receivers import check_receivers


def test_an_override_that_gives_an_unrelated_object_puts_the_call_in_doubt():
    check_receivers("""
        #- shop.py
        class A:
            def hit(self): ...
        class Special(A):
            def hit(self): ...
        class B:
            def hit(self): ...
        class Base:
            def make(self): return A()
            def like(self): return A()
            def declared(self) -> A: return A()
            def run(self):
                self.make().hit()  # => A? B?
                self.like().hit()  # => A
                self.declared().hit()  # => A
        class Heir(Base):
            def make(self):
                super().make().hit()  # => A
                return B()
            def like(self): return Special()
            def declared(self): return B()
        class Sibling(Base):
            def run(self):
                self.make().hit()  # => A
        Base().make().hit()  # => A
        #- shop.rb
        class C; def hit; end; end
        class D; def hit; end; end
        class Base
          def make
            C.new
          end
          def run
            make.hit  # => C? D?
          end
        end
        class Heir < Base
          def make
            D.new
          end
        end
    """)
