import random

import pytest

from symhive.languages.c.syntax import CPP, C
from symhive.model.registry import detect_language
from symhive.resolve.graph import Graph
from tests.support.markers import check_callers, check_outline
from tests.support.views import view_of


def test_outline_has_every_kind_of_declarator():
    file = check_outline(
        "ring.c",
        """
        #define CAP 16
        #define NEXT(i) (((i) + 1) % CAP)
        typedef struct { int *slots[CAP], size; void (*drop)(int slot); } ring_t, *ring_ptr;
        typedef struct node { struct node *next; union { int id; char tag; }; } node_t;
        typedef int (*visit_fn)(int value);
        typedef enum { DROP, BLOCK } mode;
        struct point { int x; } origin;
        static const char *const names[] = {"a"}, **other;
        int (*handler)(int);
        char ***table(void);
        /** Picks a visitor. */
        int (*visitor(void))(int) { int local; return 0; }
        int (shielded)(int a) { return a; }
        """,
        """
        CAP#macro 1
        NEXT#macro 2
        ring_t#class 3
        ring_t.slots#field 3
        ring_t.size#field 3
        ring_t.drop#field 3
        ring_t.ring_ptr#type 3
        node_t#type 4
        node#class 4
        node.next#field 4
        node.id#field 4
        node.tag#field 4
        visit_fn#type 5
        mode#enum 6
        mode.DROP#constant 6
        mode.BLOCK#constant 6
        point#class 7
        point.x#field 7
        origin#variable 7
        names#variable 8
        other#variable 8
        handler#variable 9
        table#function 10
        visitor#function 12
        shielded#function 13
        """,
    )
    [visitor] = file.named("visitor")
    assert (visitor.signature, visitor.doc) == ("int (*visitor(void))(int)", "Picks a visitor.")


def test_annotations_and_loop_macros_do_not_break_the_outline():
    file = check_outline(
        "driver.c",
        """
        #define __init __section(".init.text")
        static int debug __read_mostly;
        static DEFINE_SPINLOCK(lock);
        struct regs { void __iomem *base; } __packed;
        /* Starts it. */
        asmlinkage __visible void __init start(char __user *name)
            __acquires(lock)
        {
            struct dev *dev = container_of(name, struct dev, name);
            list_for_each_entry(dev, &all, link) {
                probe(dev);
            }
            for_each_cpu(cpu, mask)
                wake(cpu);
        }
        SYSCALL_DEFINE2(rename, const char __user *, from, const char __user *, to)
        {
            return 0;
        }
        LIB_API int WINAPI exported(void) { return 0; }
        static DEFINE_PER_CPU(struct task *, running) = NULL;
        typedef BOOL (WINAPI *compare_fn)(_In_ HANDLE a);
        enum flag {
            FLAG_FIRST,
        #define FLAG_OLD FLAG_FIRST
            FLAG_LAST
        };
        UNUSED(static void digit(int c)) { switch (c) { case '0' ... '9': break; } }
        """,
        """
        __init#macro 1
        debug#variable 2
        lock#variable 3
        regs#class 4
        regs.base#field 4
        start#function 6
        rename#function 16
        exported#function 20
        running#variable 21
        compare_fn#type 22
        flag#enum 23
        flag.FLAG_FIRST#constant 24
        flag.FLAG_OLD#macro 25
        flag.FLAG_LAST#constant 26
        digit#function 28
        """,
    )
    assert file.named("start")[0].doc == "Starts it."
    assert file.named("exported")[0].signature == "LIB_API int WINAPI exported(void)"


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_all_branches_are_read_unless_they_split_a_construct(saved):
    source = """#if 0
int dead(void) { return 0; }
#endif
#ifdef _WIN32
int nap(int ms) { return 1; }
#else /* POSIX */
int nap(int ms) { return 2; }
#endif
#define TWICE(x) /* both */ \\
    do { x; /* again */ x; } \\
    while (0)
#if WIDE
int wmain(void)
#else
int main(void)
#endif
{
#ifdef FAST
    if (nap(1)) {
#else
    if (nap(2)) {
#endif
    }
}
int after;
"""
    expected = "nap#function 5\nnap#function~2 7\nTWICE#macro 9\nwmain#function 13\nafter#variable 25"
    check_outline("a.c", saved(source), expected)


@pytest.mark.parametrize("language", [C, CPP])
def test_preparing_keeps_every_offset_and_line_end(language):
    written = """#if #else #endif #define 0 \\ ( ) { } ; , /* */ // " __init __aligned MY_API GUARDED_BY
                 static struct class int a for_each_x LIST_HEAD \ufeff"""
    tokens = written.split() + [" ", "\n", "\r\n"] * 6
    chance = random.Random(1)
    for _ in range(2000):
        source = "".join(chance.choices(tokens, k=30)).encode()
        assert [*map(len, language.parsing.prepare(source).split(b"\n"))] == [*map(len, source.split(b"\n"))]


def test_a_call_reaches_the_definition_through_its_prototype():
    check_callers("""
        #- include/net/sock.h
        int connect_to(int port);
        #define RETRY(port) (connect_to(port) || wrap_##connect_to(port) /* connect_to() */)
        //                   ^ caller

        #- src/sock.c
        #include <net/sock.h>
        int connect_to(int port) { return port; }
        //  ^ target

        #- src/main.c
        #include "net/sock.h"
        int main(void) { return connect_to(80); }
        //                      ^ caller

        #- src/local.c
        int run(void) { extern int connect_to(int); return connect_to(1); }
        //                                                 ^ caller

        #- src/own.c
        static int connect_to(int port);
        int own(void) { return connect_to(1); }
        static int connect_to(int port) { return 0; }

        #- src/pointer.c
        struct ops { int (*connect_to)(int); };
        int field(struct ops *ops) { return ops->connect_to(1) + (*ops->connect_to)(2); }
        int parameter(int (*connect_to)(int)) { return connect_to(1); }

        #- app/main.cpp
        extern "C" {
        #include "net/sock.h"
        }
        int start() { return connect_to(80); }
        //                   ^ caller
    """)


def test_a_prototype_has_the_callers_of_its_definition():
    check_callers("""
        #- a.h
        void flush(void);
        //   ^ target
        #- a.c
        void flush(void) {}
        #- b.c
        #include "a.h"
        void b(void) { flush(); }
        //             ^ caller
    """)


def test_what_is_static_in_a_header_reaches_only_those_that_include_it():
    check_callers("""
        #- lib/bits.h
        static inline int ffs(int x) { return x; }
        //                ^ target
        #- lib/all.h
        #include "bits.h"
        #- a.c
        #include "lib/all.h"
        int a(void) { return ffs(1); }
        //                   ^ caller
        #- b.c
        #include <strings.h>
        int b(void) { return ffs(1); }
    """)


def test_two_programs_keep_their_namesakes_apart():
    check_callers("""
        #- client/log.c
        void note(void) {}
        //   ^ target
        #- client/main.c
        void note(void);
        int main(void) { note(); }
        //               ^ caller
        #- server/log.c
        void note(void) {}
        #- server/main.c
        int main(void) { note(); }
    """)


def test_a_stub_for_another_configuration_does_not_hide_the_definition():
    check_callers("""
        #- include/trace.h
        #ifdef CONFIG_TRACE
        void trace(void);
        #else
        static inline void trace(void) {}
        #endif
        #- trace.c
        void trace(void) {}
        //   ^ target
        #- main.c
        #include <trace.h>
        int main(void) { trace(); }
        //               ^ caller medium
    """)


def test_a_function_pointer_field_is_found_by_the_type_of_its_struct():
    check_callers("""
        #- ops.h
        typedef struct file file;
        struct ops { int (*read)(file *); };
        //                 ^ target
        struct other { int (*read)(void); };
        struct file { const struct ops *ops; struct ops all[2]; struct other *other; };
        file *current(void);

        #- a.c
        #include "ops.h"
        int a(file *f, void *raw) {
            f->ops->read(f);
        //          ^ caller
            f->all[1].read(f);
        //            ^ caller
            current()->ops->read(f);
        //                  ^ caller
            ((struct ops *)raw)->read(f);
        //                       ^ caller
            (*f).ops->read(f);
        //            ^ caller
            f->other->read();
            return read(0);
        }
    """)


def test_a_function_and_a_struct_may_share_a_name():
    check_callers("""
        #- a.h
        struct info { int size; };
        //     ^ target
        int info(struct info *out);
        #- b.c
        #include "a.h"
        int b(void) { struct info out; return info(&out); }
    """)


def test_a_function_like_macro_has_callers():
    check_callers("""
        #- a.h
        struct flags {
        #define IS_SET(x) ((x) & 1)
        //      ^ target
            int bits;
        };
        #- a.c
        #include "a.h"
        int a(int x) { return IS_SET(x); }
        //                    ^ caller
        #- b.c
        #define IS_SET(x) (x)
        int b(int x) { return IS_SET(x); }
    """)


def test_includes_lead_to_files():
    view = view_of({
        "src/a.c": '#include "a.h"\n#include "../b.h"\n#include <lib/c.h>\n#include <time.h>\n',
        **dict.fromkeys(["src/a.h", "a.h", "b.h", "include/lib/c.h", "compat/sys/time.h"], ""),
    })  # fmt: skip
    found = [each.paths for each in view.derived(Graph).imports_of(view.files["src/a.c"])]
    assert found == [("src/a.h",), ("b.h",), ("include/lib/c.h",), ()]


@pytest.mark.parametrize(
    ("source", "language"),
    [
        ('#ifdef __cplusplus\nextern "C" {\n#endif\n/*\n * class of a::b\n */\nint f(int class);', "c"),
        ("static inline int f(int a, int b)\n{\n\treturn a & b;\n}", "c"),
        ("static inline void f(void)\n{\n\tg(a, &b);\n\tif (a) {\n\t} else if(b) {\n\t}\n}", "c"),
        ("namespace a {}", "cpp"),
        ("class API Axis : public Base {};", "cpp"),
        ("#include <vector>", "cpp"),
        ("struct Tape {\n  void play() {}\n};", "cpp"),
        ("std::string name();", "cpp"),
        ("void draw(const Shape& shape);", "cpp"),
    ],
)
def test_a_header_goes_by_its_content(source, language):
    assert detect_language("a.h", source.encode()) == language


def test_a_header_may_rely_on_what_its_users_include():
    check_callers("""
        #- lock.h
        static inline void lock(void) {}
        //                 ^ target
        #- queue.h
        static inline void push(void) { lock(); }
        //                              ^ caller medium
    """)


def test_includes_are_followed_through_any_cycles():
    chance = random.Random(2)
    for _ in range(30):
        paths = [f"{number}.h" for number in range(8)]
        includes = {path: chance.sample(paths, chance.randrange(3)) for path in paths}
        view = view_of({path: "".join(f'#include "{x}"\n' for x in includes[path]) for path in paths})
        linkage = view.derived(Graph).resolver.linkage
        for path in chance.sample(paths, len(paths)):
            found = {other for other in paths if linkage.includes(view.files[path], other)}
            assert found == linkage.included(path)


def test_an_include_folder_serves_the_code_beside_it():
    check_callers("""
        #- include/linux/list.h
        static inline void list_add(void) {}
        //                 ^ target
        #- tools/include/linux/list.h
        static inline void list_add(void) {}
        #- kernel/fork.c
        #include <linux/list.h>
        void fork(void) { list_add(); }
        //                ^ caller
        #- tools/perf/top.c
        #include <linux/list.h>
        void top(void) { list_add(); }
    """)


def test_a_stand_in_for_a_system_function_is_not_credited_with_its_calls():
    check_callers("""
        #- tests/fake.h
        int read(int fd);
        #- tests/fake.c
        int read(int fd) { return 0; }
        //  ^ target
        #- tests/run.c
        #include "fake.h"
        int run(void) { return read(0); }
        //                     ^ caller
        #- src/main.c
        #include <unistd.h>
        int main(void) { return read(0); }
    """)


def test_an_attribute_macro_may_stand_before_the_name_or_after_the_parameters():
    check_outline(
        "log.c",
        """
        enum status error(const char *format, ...) PRINTF_LIKE(1, 2) COLD;
        struct line * PRINTF_LIKE(1, 2)
        add_line(const char *format, ...) { return 0; }
        """,
        """
        error#function 1
        add_line#function 3
        """,
    )


def test_a_macro_may_be_defined_among_the_items_of_an_array():
    check_outline(
        "views.c",
        """
        static struct view *views[] = {
        #define VIEW_DATA(name) { #name, &name##_view }
            VIEW_INFO(VIEW_DATA)
        #undef VIEW_DATA
        };
        int count(void) { return 1; }
        """,
        """
        views#variable 1
        views.VIEW_DATA#macro 2
        count#function 6
        """,
    )


def test_a_macro_among_the_items_of_an_array_makes_calls():
    check_callers("""
        #- views.c
        #define SIZE(text) sizeof(text)
        //      ^ target
        int sizes[] = {
        #define ENTRY(name) SIZE(#name)
        //                  ^ caller
            ENTRY(main),
        };
    """)


def test_an_array_that_a_macro_opens_does_not_hold_the_next_macro():
    source = "#define START \\\n  static task tasks[] = {\n#define END };\n"
    check_outline("tasks.h", source, "START#macro 1\nEND#macro 3")
