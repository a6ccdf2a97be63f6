import pytest

from tests.support.markers import check_callers, check_outline


def test_outline():
    file = check_outline(
        "a.go",
        """
        package a

        // Gate opens.
        type Gate struct {
            *Logger
            a, b int
        }
        type Closer interface{ Close() error }
        const (
            Small = iota
            Large
        )
        var x, y = 1, 2
        func (g *Gate) Close() error { var local int; return nil }
        """,
        """
        Gate#class 4
        Gate.Logger#field 5
        Gate.a#field 6
        Gate.b#field 6
        Closer#interface 8
        Closer.Close#method 8
        Small#constant 10
        Large#constant 11
        x#variable 13
        y#variable 13
        Gate.Close#method 14
        """,
    )
    [gate] = file.named("Gate")
    assert (gate.doc, gate.signature) == ("Gate opens.", "type Gate struct")


def test_receivers():
    check_callers("""
        #- go.mod
        module example.test/m/v2
        #- go-store/store.go
        package storage
        type Conn struct{}
        func (c *Conn) Close() {}
        //             ^ target
        type Pool struct{ *Conn; Spare []Conn }
        type ByName map[string]*Conn
        func Open() (conn *Conn, err error) { return }
        var Default = &Conn{}
        #- main.go
        package main
        import ("os"; "example.test/m/v2/go-store")
        func run(pool storage.Pool, names storage.ByName, x any, ch chan *storage.Conn) {
            c, err := storage.Open()
            defer c.Close()
        //          ^ caller
            pool.Close()
        //       ^ caller
            pool.Spare[0].Close()
        //                ^ caller
            for _, each := range names { each.Close() }
        //                                    ^ caller
            if c, ok := x.(*os.File); ok { c.Close() }
            switch v := x.(type) {
            case *storage.Conn:
                v.Close()
        //        ^ caller
            case *os.File:
                v.Close()
            }
            (<-ch).Close()
        //         ^ caller
            storage.Default.Close()
        //                  ^ caller
            f, _ := os.Open("a")
            f.Close()
        }
    """)


def test_a_package_is_its_folder_and_external_tests_are_another():
    check_callers("""
        #- go.mod
        module m
        #- a/a.go
        package a
        func Run() {}
        //   ^ target
        #- a/b.go
        package a
        func b(xs []int) { Run(); Run := func() {}; Run() }
        //                 ^ caller
        #- a/a_test.go
        package a_test
        import "m/a"
        func Run() { a.Run(); Run() }
        //             ^ caller
        #- b/b.go
        package b
        func Run() { Run() }
    """)


@pytest.mark.parametrize(
    "code",
    [
        "func f() { Third.On() }",
        "func f(c Config) { c.Core.Level.On() }",
        "func f() { for _, row := range []struct{ name string; a, b Level }{} { row.b.On() } }",
        "var rows = []struct {\n\tname string // a name\n\tmake func() Level\n}{}; func f() { rows[0].make().On() }",
        "func f(all []Level) { for _, each := range slices.Backward(all) { each.On() } }",
    ],
)
def test_receivers_of_everyday_go(code):
    code = code.replace("\n", "\n        ")
    check_callers(f"""
        #- go.mod
        module example.org/trace
        #- trace.go
        package trace
        type Level int
        func (l Level) On() {{}}
        //             ^ target
        type Other int
        func (o Other) On() {{}}
        const (
            First Level = iota
            Second
            Third
        )
        type Config struct {{ Core struct {{ Level Level }} }}
        #- trace_test.go
        package trace_test
        import ("slices"; . "example.org/trace")
        {code}
        //^ caller
    """)
