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
