"""JavaScript's classes from before `class`, and CommonJS modules that pass others on."""

from tests.support.markers import check_callers, check_outline
from tests.support.receivers import check_receivers

SHAPES = """
    #- shapes.js
    class A { hit() {} }
    class B { hit() {} }
    module.exports = { A, B };
"""


def test_a_constructor_function_has_fields_and_a_prototype():
    source = """
        function Shop() { this.cart = 1; }
        function plain() { this.other = 1; }
        Shop.prototype = { open() {}, close: function () {} };
        Shop.prototype.Cart = Cart;
        Object.assign(Shop.prototype, { sell() {} });
    """
    expected = """
        Shop#function 1
        Shop.cart#field 1
        plain#function 2
        Shop.open#method 3
        Shop.close#method 3
        Shop.Cart#field 4
        Shop.sell#method 5
    """
    check_outline("shop.js", source, expected)


def test_members_of_a_prototype():
    check_receivers(f"""{SHAPES}
    #- shop.js
    const {{ A, B }} = require("./shapes");
    function Shop() {{ this.first = new A(); this.changing = new A(); }}
    Shop.prototype = {{
      second() {{ return new B(); }},
      run: function () {{
        this.first.hit();  // => A
        this.second().hit();  // => B
      }},
    }};
    Shop.prototype.Kind = B;
    Shop.prototype.change = function () {{ this.changing = new B(); }};
    new Shop().changing.hit();  // => A? B?
    new (new Shop().Kind)().hit();  // => B
    A.prototype.hit.call(other);  // => A
    """)


def test_ways_to_inherit():
    check_receivers(f"""{SHAPES}
    #- heirs.js
    const util = require("util");
    const {{ A, B }} = require("./shapes");
    function One() {{}}
    util.inherits(One, A);
    function Two() {{}}
    Two.prototype = Object.create(B.prototype);
    function Three() {{}}
    Three.prototype = new A();
    function Four() {{}}
    Object.setPrototypeOf(Four.prototype, B.prototype);
    new One().hit();  // => A
    new Two().hit();  // => B
    new Three().hit();  // => A
    new Four().hit();  // => B
    """)


def test_a_module_that_is_another_module():
    check_callers("""
        #- lib/shop.js
        function Shop() { if (!(this instanceof Shop)) return new Shop(); }
        Shop.prototype.open = function () {};
        //             ^ target
        module.exports = Shop;
        #- index.js
        module.exports = require("./lib/shop");
        #- all.js
        exports.shop = require("./lib/shop");
        #- use.js
        require("./index")().open();
        //                   ^ caller high
        require("./all").shop().open();
        //                      ^ caller high
    """)


def test_a_bound_function_runs_the_function():
    check_callers("""
        #- a.js
        class Shop { open() {} }
        //           ^ target
        const shop = new Shop();
        function run() {
          const open = shop.open.bind(shop);
             open();
          // ^ caller high
        }
        class Door {
          constructor() { this.open = shop.open.bind(shop); }
          push() { this.open(); }
          //            ^ caller medium
        }
    """)


def test_an_object_of_methods_that_is_exported_and_mixed_in():
    check_receivers("""
    #- methods.js
    var shop = exports = module.exports = {};
    shop.hit = function hit() {};
    shop.start = function () {
      this.other = new Other({
        size: 1,
      });
    };
    shop.open = function open() {
      this.other.hit();  // => Other?
      this.hit();  // => shop
    };
    class Other { hit() {} }
    #- make.js
    var methods = require("./methods");
    function make() {
      function made() {}
      Object.assign(made, methods);
      return made;
    }
    make().hit();  // => shop?
    Object.create(methods).hit();  // => shop?
    """)


def test_a_class_may_be_stored_anywhere():
    check_receivers(f"""{SHAPES}
    #- one.js
    const {{ A, B }} = require("./shapes");
    const internals = {{}};
    exports = module.exports = internals.One = class {{
      Inner = class extends B {{}};
      hit() {{}}
      mixed() {{ return class extends A {{ run() {{ this.hit(); }} }}; }}  // => A
    }};
    internals.One.Part = class extends A {{}};
    new internals.One().hit();  // => One
    new internals.One.Part().hit();  // => A
    #- two.js
    const tools = {{ Three: class {{ hit() {{}} }} }};
    exports.Two = class {{ hit() {{}} }};
    exports.Three = tools.Three;
    #- use.js
    const One = require("./one"), {{ Two, Three }} = require("./two");
    new One().hit();  // => One
    new Two().hit();  // => Two
    new Three().hit();  // => Three
    const one = new One();
    new one.Inner().hit();  // => B
    """)


def test_the_base_of_a_nameless_class_is_not_that_of_the_class_around_it():
    check_receivers(f"""{SHAPES}
    #- maker.js
    const {{ A }} = require("./shapes");
    class Maker {{
      make() {{ return class extends A {{}}; }}
      Kind = class extends A {{}};
    }}
    new Maker().hit();  // =>
    """)


def test_a_constructor_function_in_a_namespace_object():
    check_receivers(f"""{SHAPES}
    #- app.js
    const app = {{}};
    app.Shop = function () {{}};
    app.Shop.prototype.hit = function () {{}};
    app.Shop.prototype.run = function () {{ this.hit(); }};  // => Shop
    new app.Shop().hit();  // => Shop
    """)


def test_a_folder_is_loaded_by_its_manifest_and_a_module_may_be_loaded_late():
    check_callers("""
        #- package.json
        {"main": "lib/shop.js"}
        #- lib/shop.js
        module.exports = class Shop {};
        //                     ^ target
        #- test/shop.js
        const Shop = require("..");
        new Shop();
        //  ^ caller high
        #- lib/late.js
        let Shop = null;
        exports.load = () => { Shop = require("./shop"); };
        exports.make = () => new Shop();
        //                       ^ caller medium
    """)


def test_what_a_test_puts_on_a_global_holds_only_in_that_test():
    check_callers("""
        #- test/log.js
        it("logs", () => {
          console.error = () => {};
          //      ^ target
          console.error(1);
          //      ^ caller medium
        });
        it("is quiet", () => { console.error(2); });
        #- log.js
        console.error(3);
    """)


def test_jsdoc_may_stand_apart_from_its_function():
    check_receivers(f"""{SHAPES}
    #- use.js
    const {{ B }} = require("./shapes");
    /** @param {{B}} shape */

    function draw(shape) {{ shape.hit(); }}  // => B
    function other(shape) {{ shape.hit(); }}  // =>
    """)


def test_results_of_call_and_apply_and_the_this_of_a_bound_function():
    check_receivers(f"""{SHAPES}
    #- use.js
    const {{ A, B }} = require("./shapes");
    function make() {{ return new A(); }}
    make.call(null).hit();  // => A
    make.apply(null, []).hit();  // => A
    class Timer extends B {{
      start() {{
        setTimeout(function () {{ this.hit(); }}.bind(this));  // => B
        setTimeout(function () {{ this.hit(); }}.bind(other));  // =>
      }}
    }}
    """)


def test_jsdoc_says_what_a_function_returns_where_its_code_does_not():
    check_receivers(f"""{SHAPES}
    #- use.js
    const {{ A, B }} = require("./shapes");
    /** @returns {{A}} */
    function find(table) {{ return table.first; }}
    /** @return {{A}} */
    function make() {{ return new B(); }}
    find().hit();  // => A?
    make().hit();  // => B
    """)
