import pytest

from symhive.resolve.graph import Graph
from tests.support.markers import check_callers, check_outline
from tests.support.views import view_of


def test_outline_of_typescript():
    file = check_outline(
        "a.ts",
        """
        /** Adds. */
        export const add = (a: number) => { const local = 1; return a; };
        export function widen(v: string): string;
        export function widen(v: unknown) { return v; }
        export const api = { get() {}, put: () => 1 };
        namespace Ids { export const MAX = 3; }
        enum Level { Low, High = 2 }
        type Props = { title: string };
        @Component()
        export class Panel {
          #secret = 1;
          constructor(private readonly repo: Repo) {}
          @Get() list() {}
        }
        export default function () {}
        """,
        """
        add#function 2
        widen#function 4
        api#variable 5
        api.get#method 5
        api.put#method 5
        Ids#module 6
        Ids.MAX#constant 6
        Level#enum 7
        Level.Low#constant 7
        Level.High#constant 7
        Props#type 8
        Props.title#field 8
        Panel#class 10
        Panel.#secret#field 11
        Panel.constructor#method 12
        Panel.repo#field 12
        Panel.list#method 13
        default#function 15
        """,
    )
    [add], [panel], [listing] = file.named("add"), file.named("Panel"), file.named("list")
    assert (add.doc, add.signature) == ("Adds.", "export const add = (a: number) =>")
    assert (panel.decorators, panel.signature) == ("@Component()", "export class Panel")
    assert listing.source == b"@Get() list() {}"


def test_barrels_defaults_namespaces_and_tsconfig_paths():
    check_callers("""
        #- tsconfig.base.json
        { /* shared */ "compilerOptions": { "paths": { "@lib/*": ["libs/*/src"], }, }, }
        #- app/tsconfig.json
        { "extends": "../tsconfig.base" }
        #- libs/money/src/parse.ts
        export default function parse() {}
        //                      ^ target
        #- libs/money/src/index.ts
        export { default as read } from "./parse.js";
        export * as all from "./parse";
        #- libs/every/src/index.ts
        export * from "../../money/src";
        #- app/main.tsx
        import { read as load, all } from "@lib/every";
        import Anything from "../libs/money/src/parse";
        import { parse } from "date-fns";
        load();
        // ^ caller
        const page = <Anything />;
        //            ^ caller
        parse();
        function shadowed(load: () => void) { load(); }
    """)


def test_commonjs():
    check_callers("""
        #- lib/queue.js
        function Queue() {}
        Queue.prototype.drain = function () {};
        //              ^ target
        Queue.prototype.stop = function () { this.drain(); };
        //                                        ^ caller
        module.exports = Queue;
        #- lib/index.js
        module.exports = { Line: require("./queue") };
        #- main.js
        const Queue = require("./lib/queue");
        new Queue().drain();
        //          ^ caller
        const stream = require("stream");
        new stream.Writable().drain();
    """)
    check_callers("""
        #- title.js
        function title() {}
        //       ^ target
        module.exports = title;
        #- util.js
        const heading = require("./title");
        heading();
        // ^ caller
    """)


def test_an_exported_object_literal():
    check_callers("""
        #- api.js
        module.exports = { fetchAll() {}, other() { this.fetchAll(); } };
        //                 ^ target
        //                                               ^ caller medium
        #- main.js
        const api = require("./api");
        const { fetchAll } = require("./api");
        api.fetchAll();
        //  ^ caller
        fetchAll();
        // ^ caller
    """)
    check_callers("""
        #- api.ts
        export const api = { get() {}, all() { this.get(); } };
        //                   ^ target
        //                                          ^ caller
        #- main.ts
        import { api } from "./api";
        api.get();
        //  ^ caller
        new Map().get();
    """)


def test_typed_receivers():
    check_callers("""
        #- a.ts
        export class Repo { find() {} static open(): Repo {} chain(): this {} }
        //                  ^ target
        class Box<T> { value: T; each(f: (item: T) => void) {} }
        interface Deps { repo: Repo }
        async function load(): Promise<Repo> {}
        async function run(repos: Repo[], map: Map<string, Repo>, box: Box<Repo>, { repo }: Deps, x) {
          repos.find((each) => each.find());
        //                          ^ caller
          map.get("a")?.find();
        //              ^ caller
          box.value!.find();
        //           ^ caller
          box.each((item) => item.find());
        //                        ^ caller
          repo.find();
        //     ^ caller
          (await load()).find();
        //               ^ caller
          (x as Repo).find();
        //            ^ caller
          if (x instanceof Repo) x.find();
        //                         ^ caller
          for (const one of repos) one.find();
        //                             ^ caller
          Repo.open() // first
            .chain()
            .find();
        //   ^ caller
          let late;
          late = new Repo();
          late.find();
        //     ^ caller
        }
        function inline({ repo }: { repo: Repo }, options: { spare?: Repo }) {
          repo.find();
        //     ^ caller
          options.spare?.find();
        //               ^ caller
        }
    """)


def test_properties_of_objects_written_in_place():
    check_callers("""
        #- a.js
        export function useCart() {
          function refresh() {}
        //         ^ target
          return { refresh, again: refresh };
        }
        const registry = { cart: useCart(), other() {} };
        #- b.js
        import { useCart } from "./a";
        const { refresh } = useCart();
        refresh();
        // ^ caller
    """)


def test_this_is_lexical_only_in_arrow_functions():
    check_callers("""
        #- a.js
        class A {
          close() {}
        //^ target
          run() {
            on({ done: () => this.close(), other() { this.close(); } });
        //                        ^ caller
            on(function () { this.close(); });
          }
        }
    """)


def test_wrapped_components_are_called_as_variables():
    check_callers("""
        #- Button.tsx
        export const Button = memo(forwardRef((props, ref) => <button />));
        //           ^ target
        #- Page.tsx
        import { Button } from "./Button";
        export const Page = () => <Button>Button</Button>;
        //                         ^ caller
    """)


def test_a_function_takes_its_parameter_types_from_the_type_expected_of_it():
    check_callers("""
        #- a.ts
        export class A {
          hit() {}
        //^ target
        }
        export class B { hit() {} }
        type Handler = (given: A) => void
        const held: Handler = (x) => x.hit()
        //                             ^ caller
        const short = (): Handler => async (x) => x.hit()
        //                                          ^ caller
        const long = (): Handler => {
          other((x) => x.hit())
          return async function named(x) { x.hit() }
        //                                   ^ caller
        }
        const sum = (all: A[]) => all.reduce((n, x) => x.hit(), 0)
        //                                               ^ caller
    """)


def test_generic_calls_are_read_where_the_grammar_misreads_them():
    check_callers("""
        #- a.ts
        interface Overloaded {
          <T>(one: T): Promise<T>
          // Without a semicolon.
          <
            T,
            U,
          >(one: T, two: U): Promise<[T, U]>
        }
        export const hit = <T>() => true
        //           ^ target
        async function run() {
          await hit<string>()
        //      ^ caller
          return !hit<string>()
        //        ^ caller
        }
    """)


def test_receivers_through_utility_types_injection_late_assignment_and_early_exits():
    check_callers("""
        #- a.ts
        export class A {
          hit() {}
        //^ target
        }
        export class B { hit() {} }
        const make = () => new A()
        let late
        beforeEach(() => { late = new A() })
        function run(made: ReturnType<typeof make>, either: A | B) {
          made.hit()
        //     ^ caller
          late.hit()
        //     ^ caller
          inject(A).hit()
        //          ^ caller
          const [state] = useState<A>()
          state.hit()
        //      ^ caller
          if (!(either instanceof B)) return either.hit()
        //                                          ^ caller medium
          either.hit()
        }
    """)


def test_modules_that_are_used_in_place_or_spread():
    check_callers("""
        #- a.js
        function hit() {}
        //       ^ target
        module.exports = { hit }
        #- b.js
        module.exports = { ...require("./a") }
        #- use.js
        require("./b").hit()
        //             ^ caller
        import("./a").then((loaded) => loaded.hit())
        //                                    ^ caller
        const a = require("./a")
        const all = { ...a }, replaced = { ...a, hit() {} }
        all.hit()
        //  ^ caller
        replaced.hit()
    """)


SCENE = """
        #- scene.ts
        export class Scene {
          clear() {}
        //^ target
          constructor(options?: object) {}
        }
        export class App { scene = new Scene(); }
"""


@pytest.mark.parametrize(
    "code",
    [
        'function f(scene: App["scene"]) { scene.clear(); }',
        "const first = new Scene(); function f(scene: typeof first) { scene.clear(); }",
        "const scene = new Scene({ clear() {} }); scene.clear();",
        "declare global { interface Window { app: App } } const { app } = window; app.scene.clear();",
        "const Shared = React.createContext<App>(null!); useContext(Shared).scene.clear();",
        "const box = React.useRef<Scene>(null); box.current?.clear();",
        "const [scene] = React.useState<Scene>(); scene.clear();",
        "const scene = React.useMemo(() => new Scene(), []); scene.clear();",
        "const scene = ref(new Scene()); computed(() => scene.value).value.clear();",
        "Object.assign(() => {}, { scene: new Scene() }).scene.clear();",
        "interface Action { run(app: App): void } const a: Action = { run(app) { app.scene.clear(); } };",
        "type A = { run: (a: App) => void }; function add<T extends A>(a: T) {} add({ run: (x) => x.scene.clear() });",
    ],
)
def test_receivers_of_everyday_typescript(code):
    check_callers(f"""{SCENE}
        #- use.ts
        import React, {{ useContext }} from "react";
        import {{ computed, ref }} from "vue";
        import {{ App, Scene }} from "./scene";
        {code}
        //^ caller
    """)


def test_a_parameter_with_the_type_of_a_method_is_not_known_to_be_that_method():
    check_callers(f"""{SCENE}
        function reset(clear: Scene["clear"]) {{ clear(); }}
        //^ caller low
    """)


def test_jsdoc_gives_a_parameter_its_class():
    check_callers(f"""{SCENE}
        #- use.js
        const {{ Scene }} = require("./scene");
        /**
         * @param {{Map}} map
         * @param {{?Scene[]}} [scenes]
         */
        function reset(map, scenes) {{
          map.clear();
          scenes[0].clear();
        //          ^ caller
        }}
    """)


def test_a_commonjs_module_calls_its_own_exports():
    check_callers("""
        #- rules.js
        module.exports = {
          test() {},
        //^ target
          "test of words"() { module.exports.test(); },
        //                                   ^ caller
        };
    """)


def test_an_anonymous_function_can_be_a_commonjs_module():
    view = view_of({"a.js": "module.exports = function () {};", "b.js": "const run = require('./a');\nrun();"})
    [function] = view.files["a.js"].symbols()
    assert [(each.file.path, each.line) for each in view.derived(Graph).calls_to(function)] == [("b.js", 2)]


def test_the_words_of_a_key_shadow_nothing():
    check_callers("""
        #- rule.js
        function report() {}
        //       ^ target
        const create = () => ({ "Label > report"() { report(); } });
        //                                           ^ caller
    """)


def test_the_props_of_one_file_are_not_guessed_in_another():
    check_callers("""
        #- Popover.tsx
        type Props = { onClose(): void };
        //             ^ target
        #- Modal.tsx
        export const Modal = (props) => props.onClose();
    """)


def test_the_type_of_a_module_may_be_a_type_argument():
    check_outline("a.ts", 'const real = load<\n  typeof import("./b")\n>();', "real#variable 1")
