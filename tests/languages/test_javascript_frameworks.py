import pytest

from tests.support.markers import check_callers, check_outline
from tests.support.receivers import check_receivers


@pytest.mark.parametrize("path", ["page.jsx", "page.tsx"])
def test_a_wrapped_function_is_a_function_and_other_results_are_not(path):
    check_outline(
        path,
        """
        export const Input = React.memo(forwardRef((props, ref) => {
          const change = useCallback(/* on a key */ async () => {}, []);
          const total = useMemo(() => 1, []);
          const done = withRetry(async (attempt) => 1);
        }));
        export const list = guard(async (request) => []);
        export const timer = setTimeout(() => {}, 1);
        exports.drop = catchAsync(function (request) {});
        exports.size = measure(1);
        const posts = router({ byId: open.input(id).query(() => 1), rows: db.query(() => 1, 2) });
        class Search { run = debounce(() => {}, 5); found = items.filter(() => 1); }
        export default memo(() => 1);
        module.exports = { show: guard(async (request) => 1) };
        """,
        """
        Input#function 1
        Input.change#function 2
        list#function 6
        timer#variable 7
        drop#function 8
        posts#variable 10
        posts.byId#method 10
        Search#class 11
        Search.run#method 11
        Search.found#field 11
        default#function 12
        show#method 13
        """,
    )


def test_a_component_is_called_through_its_wrappers_under_any_name():
    check_callers("""
        #- Card.tsx
        import { memo } from "react";
        import { connect } from "react-redux";
        import { withAuth } from "./auth";
        export function Card() { return <i />; }
        //              ^ target
        export const Guarded = withAuth(Card);
        export const Listed = list(Card);
        export default connect(select)(memo(Card));
        #- auth.tsx
        export function withAuth(inner) { return inner; }
        #- Shelf.tsx
        import { lazy, memo } from "react";
        import Shown, { Guarded, Listed } from "./Card";
        const Later = lazy(() => import("./Card"));
        const Picked = lazy(() => import("./Card").then((all) => ({ default: all.Card })));
        const Awaited = dynamic(async () => (await import("./Card")).Card, { ssr: false });
        const Twice = memo(Shown);
        const Other = lazy(() => import("./auth"));
        export const all = [
          <Shown />,
        // ^ caller high
          <Later />,
        // ^ caller high
          <Picked />,
        // ^ caller high
          <Awaited />,
        // ^ caller high
          <Twice />,
        // ^ caller high
          <Guarded />,
        // ^ caller medium
          <Listed />,
          <Other />,
        ];
    """)


def test_a_named_function_inside_a_wrapper_has_the_callers_of_the_variable():
    check_callers("""
        #- Input.jsx
        export default React.forwardRef(function Input(props, ref) { return <i />; });
        //                                       ^ target
        #- Form.jsx
        import Field from "./Input";
        const form = <Field />;
        //            ^ caller high
    """)


def test_wrappers_that_wrap_each_other_end():
    check_callers("""
        #- loop.js
        const A = memo(B);
        //    ^ target
        const B = memo(A);
        A();
        // ^ caller high
        B();
        // ^ caller high
    """)


def test_zustand_actions_are_reached_in_every_usual_way():
    check_receivers("""
        #- stores.ts
        import { create, useStore, type StateCreator } from "zustand";
        import { devtools, persist } from "zustand/middleware";
        import { useShallow } from "zustand/react/shallow";
        interface Cart { hit: () => void; owner: Owner }
        class Owner { hit() {} }
        export const useCart = create<Cart>()(devtools(persist((set, get) => ({
          owner: null,
          hit: () => {},
          again() { get().hit(); },  // => Cart useCart
        }), { name: "cart" })));
        const slice: StateCreator<Whole> = (set, get) => ({
          hit() {},
          again() { get().hit(); },  // => slice
        });
        const useWhole = create((...all) => ({ ...slice(...all) }));
        function makeStore(methods) { return create(methods); }
        const useOwnStore = makeStore((set, get) => ({ hit() {} }));
        function Page() {
          useCart().hit();  // => Cart useCart
          useCart.getState().owner.hit();  // => Owner
          useWhole((state) => state.hit);  // => slice
          useStore(useWhole).hit();  // => slice
          const { hit } = useWhole(useShallow((state) => ({ hit: state.hit })));
          hit();  // => slice
          useOwnStore.getState().hit();  // => useOwnStore?
        }
    """)


def test_pinia_stores_have_their_actions_and_their_state():
    check_receivers("""
        #- stores.ts
        import { defineStore } from "pinia";
        import { ref } from "vue";
        export class Owner { hit() {} }
        export const useSetup = defineStore("setup", () => {
          const owner = ref<Owner>();
          function hit() {}
          return { owner, hit };
        });
        export const useOptions = defineStore("options", {
          state: () => ({ owner: new Owner() }),
          actions: {
            hit() {},
            again() { this.hit(); },  // => useOptions
          },
        });
        export const useHidden = defineStore("hidden", () => {
          function hit() {}
          return {};
        });
        #- List.vue
        <script setup lang="ts">
        import { useHidden, useOptions, useSetup } from "./stores";
        const store = useSetup();
        store.hit();  // => useSetup
        store.owner.hit();  // => Owner
        useOptions().hit();  // => useOptions
        useOptions().owner.hit();  // => Owner
        useHidden().hit();  // =>
        </script>
    """)


def test_a_container_gives_the_class_that_it_is_asked_for():
    check_receivers("""
        #- job.ts
        import { ModuleRef } from "@nestjs/core";
        import { container } from "tsyringe";
        class Prices { hit() {} }
        class Other { hit() {} }
        async function run(modules: ModuleRef, made: Map<Function, Other>, app) {
          modules.get(Prices).hit();  // => Prices
          (await modules.resolve(Prices)).hit();  // => Prices
          container.resolve<Prices>("prices").hit();  // => Prices
          app.get(Prices).hit();  // => Prices?
          made.get(Prices).hit();  // => Other
        }
    """)
