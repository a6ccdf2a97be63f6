from tests.support.markers import check_callers, check_outline


def test_outline():
    file = check_outline(
        "lib.rs",
        """
        /// A pump.
        #[derive(Debug)]
        pub struct Pump<T> { rate: T }
        enum State { On(u8), Off }
        impl<T> Pump<T> {
            const MAX: u8 = 1;
            pub fn start(&self) {}
        }
        macro_rules! twice { ($e:expr) => { $e }; }
        cfg_net! {
            pub fn listen() {}
        }
        mod tests { fn check() {} }
        """,
        """
        Pump#class 3
        Pump.rate#field 3
        State#enum 4
        State.On#constant 4
        State.Off#constant 4
        Pump.MAX#constant 6
        Pump.start#method 7
        twice#macro 9
        listen#function 11
        tests#module 13
        tests.check#function 13
        """,
    )
    [pump] = file.named("Pump")
    assert (pump.doc, pump.definition.start_line, pump.signature) == ("A pump.", 2, "pub struct Pump<T>")


def test_paths_reexports_and_workspace_crates():
    check_callers("""
        #- net/Cargo.toml
        [package]
        name = "wire-net"
        #- net/src/lib.rs
        mod tcp;
        pub use self::tcp::{dial::connect as open};
        #- net/src/tcp.rs
        pub mod dial;
        #- net/src/tcp/dial.rs
        pub fn connect() {}
        //     ^ target
        mod tests {
            use super::*;
            fn a() { assert_eq!(connect(), crate::open()); }
        //                      ^ caller
        //                                        ^ caller
            fn b() { super::super::dial::connect(); }
        //                               ^ caller
        }
        #- app/src/main.rs
        use wire_net::{self as net, open};
        fn main() { open(); net::open(); std::net::connect(); }
        //          ^ caller
        //                       ^ caller
    """)


def test_receivers():
    check_callers("""
        #- src/lib.rs
        #[derive(Clone)]
        struct Pump { len: usize }
        impl Pump {
            fn new() -> Result<Self, Error> {}
            fn len(&self) -> usize { self.len }
        //     ^ target
        }
        enum Part { One(Pump), Named { pump: Box<Pump> } }
        struct Wrapper(Pump);
        impl Deref for Wrapper { type Target = Pump; fn deref(&self) -> &Self::Target {} }
        fn run(pumps: &[Pump], part: Part, wrapper: Wrapper, spare: Option<&Pump>) {
            pumps.len();
            let pump = Pump::new()?;
            let pump = pump.clone();
            pump.len();
        //       ^ caller
            pumps.iter().map(|each| each.len());
        //                               ^ caller
            match part {
                Part::One(ref p) => p.len(),
        //                            ^ caller
                Part::Named { pump: q } => q.len(),
        //                                   ^ caller
            };
            if let Some(p) = spare { println!("{}", p.len()); }
        //                                            ^ caller
            wrapper.0.len();
        //            ^ caller
            wrapper.len();
        //          ^ caller
        }
    """)


def test_traits_bind_through_bounds_and_objects():
    check_callers("""
        #- src/lib.rs
        trait Shape { fn area(&self) -> f64 { 0.0 } }
        //               ^ target
        struct Dot;
        impl Shape for Dot {}
        struct Disc;
        impl Shape for Disc { fn area(&self) -> f64 { 1.0 } }
        fn run<S>(a: S, b: &dyn Shape, c: impl Shape + Send, disc: Disc) where S: Shape {
            a.area(); b.area(); c.area(); Dot.area(); disc.area();
        //    ^ caller
        //              ^ caller
        //                        ^ caller
        //                                    ^ caller
        }
    """)


def test_receivers_through_conversions_parsing_and_folds():
    check_callers("""
        #- src/lib.rs
        struct A;
        impl A {
          fn hit(&self) {}
        //   ^ target
        }
        struct B;
        impl B { fn hit(&self) {} }
        fn run(all: &[A], loaded: Result<A, E>, text: &str) {
          A::from(1).hit();
        //           ^ caller
          text.parse::<A>().unwrap().hit();
        //                           ^ caller
          loaded.context("loading")?.hit();
        //                           ^ caller
          all.iter().fold(0, |n, each| each.hit());
        //                                  ^ caller
        }
    """)


def test_a_macro_may_be_named_str():
    check_outline("a.rs", 'fn a() { expect(str![["x"]]); }', "a#function 1")


def test_an_impl_may_name_its_type_by_an_import():
    check_callers("""
        #- src/lib.rs
        mod ip;
        mod parse;
        pub use ip::Address as IpAddress;
        fn run() { ip::Address::from_str(""); }
        //                      ^ caller
        #- src/ip.rs
        pub struct Address;
        #- src/parse.rs
        use crate::IpAddress;
        impl FromStr for IpAddress {
            fn from_str(text: &str) {}
        //     ^ target
        }
    """)


def test_a_closure_gets_its_parameters_from_a_bound():
    check_callers("""
        #- src/lib.rs
        struct Parser<'a> { text: &'a str }
        impl<'a> Parser<'a> {
            fn digit(&mut self) {}
        //     ^ target
            fn attempt<F, T>(&mut self, f: F) -> Option<T>
            where
                F: FnOnce(&mut Parser<'a>) -> Result<T>,
            {}
            fn run(&mut self) { match self.attempt(|p| p.digit()) {} }
        //                                               ^ caller
        }
    """)


def test_a_blanket_impl_reaches_any_receiver_where_its_trait_is_in_scope():
    check_callers("""
        #- src/lib.rs
        mod other;
        pub trait Shout { fn shout(&self) {} }
        //                   ^ target
        impl<T: Display> Shout for T {}
        struct Own;
        impl Own { fn shout(&self) {} }
        fn run(text: String, own: Own) {
            own.shout();
            text.shout();
        //       ^ caller medium
        }
        #- src/other.rs
        fn run(text: String) { text.shout(); }
    """)
