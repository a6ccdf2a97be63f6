"""Calls that do not name their function in the usual way, and syntax that is newer than the grammars."""

from tests.support.markers import check_callers, check_outline


def test_call_and_apply_call_the_function():
    check_callers("""
        #- a.js
        export function check() {}
        //              ^ target
        #- b.js
        import * as tools from "./a";
        import { check } from "./a";
           check.call(this, 1);
        // ^ caller high
        tools.check.apply(this, []);
        //    ^ caller high
        const later = check.bind(this);
        function other(check) { check.call(this); }
    """)


def test_a_function_or_method_named_call_keeps_its_callers():
    check_callers("""
        #- rpc.ts
        export function call() {}
        //              ^ target
        export default function other() {}
        #- b.ts
        import * as rpc from "./rpc";
        rpc.call();
        //  ^ caller high
    """)
    check_callers("""
        #- a.ts
        class Client { call() {} }
        //             ^ target
        class Shop {
          client: Client;
          get same(): Client { return this.client; }
          run(own: Client) {
            this.client.call();
            //          ^ caller high
            this.same.call();
            //        ^ caller high
            own.call();
            //  ^ caller high
          }
        }
    """)


def test_an_exported_instance():
    check_callers("""
        #- mailer.js
        class Mailer { send() {} }
        //             ^ target
        module.exports = new Mailer();
        #- main.js
        const mailer = require("./mailer");
        mailer.send();
        //     ^ caller high
        require("./mailer").send();
        //                  ^ caller high
        #- other.mjs
        import mailer from "./mailer";
        mailer.send();
        //     ^ caller high
    """)


KOTLIN_USE_CASE = """
    #- Load.kt
    class Load {{
        operator fun invoke(page: Int) = page
        //           {invoke}
        operator fun invoke() = 0
    }}
    #- Model.kt
    class Model(private val load: Load, val plain: (Int) -> Int) {{
        //                  {field}
        fun refresh(given: Load) {{
               load(1)
            // ^ caller high
            val made = Load()
               made(2)
            // {call}
               given(3)
            // {call}
            given()
            plain(4)
        }}
    }}
"""


def test_calling_an_object_calls_its_invoke_and_still_uses_the_field():
    check_callers(KOTLIN_USE_CASE.format(invoke="^ target", field="", call="^ caller high"))
    check_callers(KOTLIN_USE_CASE.format(invoke="", field="^ target", call=""))


def test_a_constructors_parameter_is_invoked_in_initialisers_but_not_in_methods():
    check_callers("""
        #- A.kt
        class Load { operator fun invoke() = 1 }
        //                        ^ target
        class Model(load: Load) {
            val first = load()
            //          ^ caller high
            val later = lazy { load() }
            //                 ^ caller high
            fun other() = load()
        }
    """)


def test_the_invoke_of_an_object_declaration():
    check_callers("""
        #- A.kt
        object Parse {
            operator fun invoke(text: String) = 1
            //           ^ target
        }
        fun run() = Parse("a")
        //          ^ caller high
    """)


def test_context_parameters_hold_in_their_declaration_alone():
    check_callers("""
        #- A.kt
        class Journal { fun note() {} }
        //                  ^ target
        class Diary { fun note() {} }
        val log = Diary()

        context(names: Map<String, Int>, log: Journal)
        fun begin() {
            log.note()
            //  ^ caller high
        }
        context(log: Diary) fun middle() = log.note()
        fun end() = log.note()
        class Work {
            context(book: Journal) fun walk() = book.note()
            //                                       ^ caller high
            @Timed
            context(book: Journal)
            private fun run() = book.note()
            //                       ^ caller high
        }
    """)


def test_context_parameters_right_after_the_imports():
    check_callers("""
        #- A.kt
        import a.B
        context(log: Journal)
        fun begin() = log.note()
        //                ^ caller high
        class Journal { fun note() {} }
        //                  ^ target
    """)


def test_the_block_of_a_struct_holds_its_methods():
    check_callers("""
        #- slip.rb
        Slip = Struct.new(:net) do
          def gross; end
          #   ^ target
          def twice = gross * 2
          #           ^ caller high
        end
        Other = Data.define(:a) { def gross; end }
        Slip.new(1).gross
        #           ^ caller high
        Other.new(1).gross
    """)


def test_a_dot_shorthand_means_the_expected_type():
    check_callers("""
        #- a.dart
        class Tone {
          Tone.mixed(int a);
          //   ^ target
        }
        class Other { Other.mixed(int a); }
        void mixed(int a) {}
        void paint(Tone tone, {Other? other}) {}
        Tone start() {
          paint(.mixed(1), other: .mixed(2));
          //     ^ caller high
          Tone tone = .mixed(3);
          //           ^ caller high
          return .mixed(4);
          //      ^ caller high
        }
    """)
    check_callers("""
        #- a.dart
        class Tone { Tone(); }
        //    ^ target
        void paint(Tone tone) { paint(.new()); }
        //                             ^ caller high
    """)


def test_dot_shorthands_are_no_syntax_errors():
    source = """
        int pick(Tone tone) {
          if (tone == .warm) return [1] // first,
              .length;
          switch (tone) { case .cold: return 1; }
          return switch (tone) { .warm => 1, .cold => 2 };
        }
    """
    check_outline("a.dart", source, "pick#function 1")


def test_await_in_a_condition():
    check_callers("""
        #- a.swift
        func token() async throws -> String? { nil }
        //   ^ target
        func run() async throws {
            if let found = try await token() { print(found) }
            //                       ^ caller high
            while await token() != nil { }
            //          ^ caller high
        }
    """)
