"""Each trace is written as its runtime writes it, on another machine, and mostly of another version."""

import json
from textwrap import dedent, indent

import pytest

from symhive.features.search.filters import Filters
from symhive.features.search.mentions import Mentions
from symhive.features.search.ranker import rank
from symhive.features.search.report import Report
from tests.support.views import view_of

VIEW = view_of("""
    #- src/shop/cart.py
    class Wishes:
        def add(self): ...
    class Cart:
        def add(self):
            return weigh()
    def weigh():
        return 1 / 0
    def decode(): ...

    #- web/src/basket.ts
    export class Basket {
      constructor() { this.fill() }
      fill() { return pick() }
    }
    export function pick() {
      return [1].map((each) => each.x.y)
    }

    #- api/src/main/java/com/shop/Till.java
    package com.shop;
    class Till {
        Till() { open(); }
        void open() { run(() -> count()); }
        void count() {}
        static class Drawer { void count() {} }
    }

    #- mobile/Receipt.kt
    package com.shop.print
    class Receipt {
        suspend fun render() { fold() }
    }
    fun fold() {}

    #- store/shelf.go
    package store
    type Shelf struct{}
    func (s *Shelf) Take() { func() { Stock() }() }
    func Stock() {}

    #- crates/scale/src/dial.rs
    struct Dial;
    impl Dial {
        fn turn(&self) { panic!() }
    }
    impl Display for Dial {
        fn fmt(&self) { self.turn() }
    }

    #- Shop/Billing/Invoice.cs
    namespace Shop.Billing;
    class Invoice {
        public Invoice() {}
        async Task SendAsync() {}
        T Sum<T>(int count) {}
    }

    #- app/models/coupon.rb
    class Coupon
      def valid?
        rules.all? { |rule| rule.check }
      end
      def redeem!; end
    end

    #- app/Mail/Letter.php
    <?php namespace App\\Mail;
    class Letter {
        function seal() { throw new Exception(); }
        function post() { $this->seal(); }
    }

    #- native/crate.cpp
    namespace depot {
    struct Crate { void lift(int by); };
    void Crate::lift(int by) {}
    }
    int unload(char *name) { return 0; }

    #- lib/shop/queue.ex
    defmodule Shop.Queue do
      def push(job), do: job
    end

    #- lib/src/badge.dart
    class Badge { void paint() {} }
""")

TRACES = {
    "python": (
        """
        Traceback (most recent call last):
          File "/srv/venv/lib/python3.12/site-packages/shop/cart.py", line 6, in add
            return weigh()
          File "C:\\Users\\Ann Lee\\shop\\cart.py", line 70, in weigh
          File "/usr/lib/python3.12/json/cart.py", line 337, in decode
        ZeroDivisionError: division by zero
        """,
        "weigh Cart.add",
    ),
    "pytest": ("src/shop/cart.py:5: in add\n    weigh()\nsrc/shop/cart.py:7: ZeroDivisionError", "weigh Cart.add"),
    "ipython": ("File ~/env/shop/cart.py:90, in Wishes.add(self)\n~/env/shop/cart.py in weigh()", "weigh Wishes.add"),
    "node": (
        """
        TypeError: Cannot read properties of undefined (reading 'y')
            at file:///home/ci/web/src/basket.ts:6:30
            at Array.map (<anonymous>)
            at async Basket.fill [as refill] (/app/dist/bundle.js:1:9921)
            at new Basket (webpack-internal:///(app)/./src/basket.ts?t=17:20:5)
            at pick (/app/node_modules/lodash/basket.js:3:1)
        """,
        "pick Basket.fill Basket.constructor",
    ),
    "compiled": ("Error: no\n    at pick (/app/dist/basket.js:41:7)", "pick"),
    "firefox": (
        "pick/<@http://localhost:5173/src/basket.ts?t=1:9:3\nfill@http://x/src/basket.ts:3:9",
        "pick Basket.fill",
    ),
    "java": (
        """
        java.lang.IllegalStateException: closed
        \tat app//com.shop.Till.<init>(Till.java:30)
        \tat java.base/java.lang.Thread.run(Thread.java:833)
        Caused by: java.lang.NullPointerException
        \tat org.other.Till.count(Till.java:5) ~[other-1.0.jar:1.0]
        \tat com.shop.Till$Drawer.count(Till.java:5) ~[classes/:na]
        \tat com.shop.Till.lambda$open$0(Till.java:40)
        """,
        "Till.Drawer.count Till.open Till.Till",
    ),
    "kotlin": (
        """
        at com.shop.print.ReceiptKt.fold$default(Receipt.kt:50)
        at com.shop.print.Receipt$render$1.invokeSuspend(Receipt.kt:30)
        """,
        "fold Receipt.render",
    ),
    "go": (
        """
        panic: runtime error: index out of range [3] with length 3

        goroutine 1 [running]:
        example.com/shop/store.Stock(...)
        \t/home/ann/go/pkg/mod/example.com/shop@v1.2.0/store/shelf.go:40
        example.com/shop/store.(*Shelf).Take.func1({0xc000012345, 0x3})
        \t/build/store/shelf.go:31 +0x1d
        """,
        "Stock Shelf.Take",
    ),
    "rust": (
        """
        thread 'main' panicked at crates/scale/src/dial.rs:3:22:
        stack backtrace:
           0: core::panicking::panic_fmt
                     at /rustc/90b35a62/library/core/src/panicking.rs:72:14
           1: <scale::dial::Dial as core::fmt::Display>::fmt::{{closure}}
                     at ./src/dial.rs:60:9
        """,
        "Dial.turn Dial.fmt",
    ),
    "stripped rust": ("  7:     0x55d0c8a1b2c3 - scale::dial::Dial::turn::h0123456789abcdef", "Dial.turn"),
    "c#": (
        """
        System.InvalidOperationException: Sequence contains no elements
           at System.Linq.Enumerable.Sum[T](IEnumerable`1 source)
           at Shop.Billing.Invoice.Sum[T](Int32 count) in D:\\a\\1\\s\\Shop\\Billing\\Invoice.cs:line 50
           at Shop.Billing.Invoice.<SendAsync>d__3.MoveNext()
           bei Shop.Billing.Invoice..ctor() in C:\\My Code\\Billing\\Invoice.cs:Zeile 9.
        """,
        "Invoice.Sum Invoice.SendAsync Invoice.Invoice",
    ),
    "ruby": (
        """
        /var/www/releases/7/app/models/coupon.rb:30:in `block in valid?': undefined method `check' (NoMethodError)
        \tfrom /var/www/releases/7/app/models/coupon.rb:50:in 'Coupon#redeem!'
        """,
        "Coupon.valid? Coupon.redeem!",
    ),
    "php": (
        """
        PHP Fatal error:  Uncaught Exception in /var/www/app/Mail/Letter.php:3
        Stack trace:
        #0 /var/www/vendor/x/Pipe.php(4): App\\Mail\\Letter->seal()
        #1 /var/www/app/Mail/Letter.php(4): array_map(Object(Closure), Array)
        #2 {main}
        """,
        "Letter.seal Letter.post",
    ),
    "gdb": (
        """
        #0  depot::Crate::lift (this=0x0, by=2) at ../native/crate.cpp:30
        #1  0x00005555555551a9 in unload (name=0x7ffe "a") at crate.cpp:50
        """,
        "Crate.lift unload",
    ),
    "sanitizer": (
        """
            #0 0x4f5b2c in depot::Crate::lift(int) /src/native/crate.cpp:30:5
            #1 0x4f5c11 in unload (/out/depot+0x4f5c11)
        """,
        "Crate.lift unload",
    ),
    "valgrind": ("==71==    at 0x10916B: depot::Crate::lift(int) (crate.cpp:30)", "Crate.lift"),
    "lldb": ("  * frame #0: 0x0000000100003f6c depot`unload(name=0x0) at crate.cpp:50:3", "unload"),
    "elixir": ("    (shop 0.1.0) lib/shop/queue.ex:20: anonymous fn/1 in Shop.Queue.push/1", "push"),
    "dart": ("#0      Badge.paint.<anonymous closure> (package:shop/src/badge.dart:10:5)", "Badge.paint"),
}


def assert_frames(text, expected):
    found = [f".{each.qualified_name}" for each in Mentions(VIEW, Report(text)).frames]
    assert len(found) == len(expected.split()), found
    assert all(name.endswith(f".{end}") for name, end in zip(found, expected.split(), strict=True)), found


@pytest.mark.parametrize(("trace", "expected"), TRACES.values(), ids=TRACES)
def test_the_frames_of_this_repository_are_found_innermost_first(trace, expected):
    assert_frames(dedent(trace), expected)


@pytest.mark.parametrize(("trace", "expected"), TRACES.values(), ids=TRACES)
def test_a_trace_is_read_when_quoted_coloured_or_copied_from_a_log(trace, expected):
    assert_frames(indent(dedent(trace), "> ").replace("\n", "\r\n"), expected)
    assert_frames(indent(dedent(trace), "web-1  | \x1b[31m"), expected)
    assert_frames(indent(dedent(trace), "2026-05-24T15:09:55.7820000Z "), expected)
    assert_frames(indent(dedent(trace), "05-24 15:09:55.782: E/AndroidRuntime(17609):    "), expected)


def test_a_trace_is_read_inside_a_json_string():
    for trace, expected in (TRACES["python"], TRACES["node"], TRACES["java"]):
        assert_frames(json.dumps({"stack": dedent(trace)}), expected)


@pytest.mark.parametrize(
    "frame",
    [
        "net/http.(*Shelf).Take(0x1)\n\t/usr/local/go/src/net/http/shelf.go:3 +0x1d",
        "panicked at /home/ann/.cargo/registry/src/index/gauge-0.1.5/src/dial.rs:3:9",
        "at org.other.Till.open(Till.java:4)",
        "at com.shop.Till.removedSince(Till.java:4)",
    ],
)
def test_a_frame_in_other_peoples_code_or_in_a_removed_function_is_not_ours(frame):
    assert_frames(frame, "")


@pytest.mark.parametrize(("trace", "expected"), TRACES.values(), ids=TRACES)
def test_a_bare_trace_leads_to_its_innermost_frame(trace, expected):
    best = rank(VIEW, dedent(trace), Filters(), 1, is_task=True).hits[0].symbol
    assert f".{best.qualified_name}".endswith(f".{expected.split()[0]}")
