"""What a framework lets the resolver follow must not make a rename change a name that is something else's."""

from tests.editing.test_rename import check


def test_a_variable_that_wraps_a_component_keeps_its_name():
    check("card.tsx::Old", """
        #- card.tsx
        export function «Old»() { return <i />; }
        export default memo(«Old»);
        #- App.tsx
        const Old = lazy(() => import("./card"));
        const page = <Old />;
        #- Shelf.tsx
        import Old from "./card";
        const page = <Old />;
    """, "Fresh")  # fmt: skip


def test_a_stores_key_stays_when_its_function_is_renamed():
    check("store.ts::useCart.old", """
        #- store.ts
        import { defineStore } from "pinia";
        export const useCart = defineStore("cart", () => {
          function «old»() {}
          return { «old|old: fresh» };
        });
        #- use.ts
        import { useCart } from "./store";
        useCart().old();
    """)  # fmt: skip


def test_a_scope_is_renamed_with_its_calls():
    check("Post.scopeOld", """
        #- Post.php
        <?php
        class Post extends Model { function «scopeOld»($query) {} }
        Post::«old|fresh»();
        $unknown->¿old();
    """, "scopeFresh")  # fmt: skip


def test_a_field_is_renamed_with_its_builders_method():
    check("A.old", """
        #- A.java
        @lombok.Builder class A { int «old»; }
        #- B.java
        class B { A f() { return A.builder().«old»(1).build(); } }
    """)  # fmt: skip
