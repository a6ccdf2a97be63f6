from symhive.resolve.registry import rules_of
from tests.support.markers import check_callers, check_outline


def test_outline():
    file = check_outline(
        "cart.lua",
        """
        local json = require "json"
        local Cart = { size = 0, clear = function() end }
        Cart.__index = Cart
        Cart.LIMIT = 3

        --- Rounds down.
        local function round(n)
          local half = n / 2
          return half
        end
        function Cart:add(item) return item end
        Cart.total = function(self) end
        function greet() end
        return Cart
        """,
        """
        Cart#variable 2
        Cart.size#field 2
        Cart.clear#method 2
        Cart.LIMIT#constant 4
        round#function 7
        Cart.add#method 11
        Cart.total#method 12
        greet#function 13
        """,
    )
    assert (file.named("round")[0].doc, file.named("add")[0].signature) == ("Rounds down.", "function Cart:add(item)")
    visibility = rules_of("lua").visibility
    assert [each.name for each in file.symbols() if visibility(each) == "private"] == ["round"]


def test_a_module_is_the_table_that_it_returns():
    check_callers("""
        #- lua/app/text/init.lua
        local M = {}
        local function trim() end
        function M.trim() return trim() end
        --         ^ target
        return M
        #- lua/app/other.lua
        local M = {}
        function M.trim() end
        M.trim()
        return M
        #- lua/app/main.lua
        local text = require "app.text"
        local cut = require("app.text").trim
        local trim = text.trim
        text.trim "a"
        --   ^ caller
        cut()
        -- ^ caller
        trim()
        -- ^ caller
        require("app.text").trim()
        --                  ^ caller
        pcall(text.trim, "a")
        --         ^ caller
        local function f(text) text.trim() end
        require("vendor").trim()
    """)


def test_a_local_function_is_reached_through_the_names_that_export_it():
    for exports in (
        "return { cut = trim }",
        "local M = {}\nM.cut = trim\nreturn M",
        "local M = { cut = trim }\nreturn M",
    ):
        check_callers(f"""
#- text.lua
local function trim() end
--             ^ target
{exports}
#- main.lua
local text = require("text")
text.cut()
--   ^ caller
text.trim()
trim()
""")


def test_globals_are_seen_from_every_file():
    check_callers("""
        #- util.lua
        function clamp() end
        --       ^ target
        #- main.lua
        clamp()
        -- ^ caller
        #- own.lua
        local clamp
        clamp = function() end
        clamp()
    """)


def test_metatables_make_classes_and_heirs():
    check_callers("""
        #- animal.lua
        local Animal = {}
        Animal.__index = Animal
        function Animal.new()
          local made = setmetatable({}, Animal)
          return made
        end
        function Animal:speak() end
        --              ^ target
        function Animal:greet() self:speak() end
        --                           ^ caller
        return Animal
        #- pets.lua
        local Animal = require "animal"
        local Dog = setmetatable({}, { __index = Animal })
        function Dog:bark() self:speak() end
        --                       ^ caller
        local Cat = Animal:extend()
        function Cat:purr() self:speak() end
        --                       ^ caller
        local Fox = {}
        setmetatable(Fox, Animal)
        function Fox:speak() Animal.speak(self) end
        --                          ^ caller
        local pet = Animal.new()
        pet:speak()
        --  ^ caller
        Fox:new():speak()
        Cat():speak()
        --    ^ caller
    """)


def test_a_table_made_in_a_function_has_its_methods():
    check_callers("""
        #- counter.lua
        local M = {}
        M.timers = {}
        function M.timers.stop() end
        --                ^ target
        function M.make()
          local timers = {}
          function timers.stop() end
          timers.stop()
          M.timers.stop()
        --         ^ caller
        end
    """)
    check_callers("""
        #- counter.lua
        local function make()
          local counter = {}
          function counter.stop() end
        --                 ^ target
          counter.stop()
        --        ^ caller
        end
        local function other(counter) counter.stop() end
    """)


def test_a_field_of_self_holds_what_it_was_given():
    check_callers("""
        #- engine.lua
        local Engine = {}
        function Engine:new() return setmetatable({}, self) end
        function Engine:start() end
        --              ^ target
        return Engine
        #- car.lua
        local ok, Engine = pcall(require, "engine")
        local Car = {}
        function Car:init() self.motor = Engine:new() end
        function Car:start() self.motor:start() end
        --                              ^ caller
    """)


def test_a_standard_library_is_not_ours_even_where_it_is_patched():
    check_callers("""
        #- compat.lua
        function math.tointeger(n) end
        --            ^ target
        #- main.lua
        math.tointeger(1)
        local math = compat and compat.math
        math.tointeger(1)
    """)


def test_a_function_may_fill_a_local_that_is_declared_ahead():
    check_callers("""
        #- parse.lua
        local function parse()
          local open, close
          function open() close() end
          --              ^ caller
          function close() end
          --       ^ target
          close()
          -- ^ caller
        end
        local function other(close) close() end
    """)


def test_a_plain_word_on_an_unknown_table_is_not_taken_for_a_module_function():
    check_callers("""
        #- shell.lua
        local M = {}
        function M.system() end
        --         ^ target
        return M
        #- run.lua
        local M = {}
        function M.run(editor) editor.system() end
    """)
