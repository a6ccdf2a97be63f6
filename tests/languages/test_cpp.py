from symhive.languages.c.rules import CPP_RULES
from tests.support.markers import check_callers, check_outline


def test_outline_and_visibility():
    file = check_outline(
        "axis.h",
        """
        LIB_BEGIN_NAMESPACE
        namespace plot::core {
        /// An axis.
        template <typename T>
        class PLOT_API Axis final : public Base<T> {
            Q_OBJECT
            int size_ GUARDED_BY(mutex_) = 0;
        public:
            explicit Axis(int size);
            ~Axis() override;
            Axis& operator=(const Axis&) = delete;
            operator bool() const { return true; }
            virtual const T* at(int i) const = 0;
            enum class Side { Left };
            using Ticks = std::vector<T>;
            DISALLOW_COPY(Axis);
        protected:
            static int count() LOCKS_EXCLUDED(mutex_);
        };
        template <typename T> Axis<T>::Axis(int size) : size_(size) { Lock guard(mutex_); }
        int other::Grid::cells = 0;
        template <> struct Hash<int> {};
        namespace { void hidden() {} }
        }
        TEST(AxisTest, Grows) {}
        """,
        """
        plot::core#module 2
        Axis#class 5
        Axis.size_#field 7
        Axis.Axis#method 9
        Axis.~Axis#method 10
        Axis.operator=#method 11
        Axis.operator bool#method 12
        Axis.at#method 13
        Axis.Side#enum 14
        Axis.Side.Left#constant 14
        Axis.Ticks#type 15
        Axis.count#method 18
        Axis.Axis#method~2 20
        Grid.cells#field 21
        Hash#class 22
        hidden#function 23
        Grows#function 25
        """,
    )
    axis = file.named("Axis")[0]
    assert (axis.definition.start_line, axis.doc) == (4, "An axis.")
    seen = [CPP_RULES.visibility(file.named(name)[0]) for name in ("size_", "at", "count")]
    assert seen == ["private", "public", "protected"]


def test_receivers_lead_to_a_method_defined_outside_its_class():
    check_callers("""
        #- mixer.h
        namespace audio {
        class Mixer {
        public:
            void reset(int level = 0);
            static Mixer& shared();
            auto next() -> Mixer*;
            void twice() { reset(); }
        //                 ^ caller
        };
        struct Tape { void reset(); };
        template <class T> struct Handle { T* operator->(); T& operator[](int); };
        using MixerPtr = std::shared_ptr<Mixer>;
        }

        #- mixer.cpp
        #include "mixer.h"
        using namespace audio;
        void Mixer::reset(int level) {}
        //          ^ target
        void audio::Tape::reset() { reset(); }
        Mixer* audio::Mixer::next() { this->reset(); }
        //                                  ^ caller

        #- main.cpp
        #include "mixer.h"
        namespace a = audio;
        using audio::Mixer;
        struct Studio : Mixer {
            std::unique_ptr<Mixer> owned;
            std::vector<std::unique_ptr<Mixer>> all;
            std::map<int, Mixer> byId;
            void run(a::MixerPtr shared, audio::Handle<Mixer> handle, ::audio::Tape& tape, void* raw);
        };
        void Studio::run(a::MixerPtr shared, audio::Handle<Mixer> handle, ::audio::Tape& tape, void* raw) {
            reset();
        //  ^ caller
            Mixer::reset(1);
        //         ^ caller
            owned->reset();
        //         ^ caller
            owned.reset();
            owned.get()->reset();
        //               ^ caller
            (*owned).reset();
        //           ^ caller
            shared->reset();
        //          ^ caller
            shared.reset();
            handle->reset();
        //          ^ caller
            handle[0].reset();
        //            ^ caller
            tape.reset();
            all[0]->reset();
        //          ^ caller
            all.back().reset();
            for (const auto& each : all) each->reset();
        //                                     ^ caller
            for (auto& [id, mixer] : byId) mixer.reset();
        //                                       ^ caller
            byId.find(1)->second.reset();
        //                       ^ caller
            Mixer::shared().next()->reset();
        //                          ^ caller
            static_cast<Mixer*>(raw)->reset();
        //                            ^ caller
            auto made = std::make_unique<Mixer>();
            made->reset();
        //        ^ caller
            auto* fresh = new Mixer;
            fresh->reset();
        //         ^ caller
            Mixer local(raw);
            local.reset();
        //        ^ caller
            if (auto* found = next()) found->reset();
        //                                   ^ caller
            auto later = [&](Mixer& m) { m.reset(); };
        //                                 ^ caller
        }
    """)


def test_overloads_are_told_apart_across_files():
    check_callers("""
        #- log.h
        namespace app {
        struct Record {};
        void put(int code);
        void put(const std::string& text, bool flush = false);
        void put(const Record&);
        }
        #- log.cpp
        #include "log.h"
        namespace app {
        void put(int code) { put("code"); }
        //                   ^ caller
        void put(const std::string& text, bool flush) {}
        //   ^ target
        void put(const Record& record) { put(1); }
        }
        #- main.cpp
        #include "log.h"
        namespace app::inner {
        void run(std::string name, Record record) {
            put(name);
        //  ^ caller
            app::put("a", true);
        //       ^ caller
            put(record);
            put(2);
            std::put(name);
        }
        }
    """)


def test_every_way_to_construct_calls_the_constructor():
    check_callers("""
        #- lock.h
        struct Lock {
            Lock();
            explicit Lock(int depth);
        };
        #- lock.cpp
        #include "lock.h"
        Lock::Lock() : Lock(1) {}
        //             ^ caller
        Lock::Lock(int depth) {}
        //    ^ target
        #- main.cpp
        #include "lock.h"
        struct Deep : Lock { Deep() : Lock(2) {} };
        //                            ^ caller
        void run(int depth) {
            Lock a(1);
        //  ^ caller
            Lock b{depth};
        //  ^ caller
            Lock c(depth);
        //  ^ caller
            Lock d;
            Lock* e = nullptr;
            auto f = Lock(3);
        //           ^ caller
            new Lock(4);
        //      ^ caller
            std::make_shared<Lock>(5);
        //                   ^ caller
        }
    """)


def test_a_call_inside_what_looks_like_a_prototype_counts():
    check_callers("""
        #- a.cpp
        int depth(int key) { return key; }
        //  ^ target
        void run(int key) {
            Lock guard(depth(key));
        //             ^ caller
        }
    """)


def test_an_anonymous_namespace_is_private_to_its_file():
    check_callers("""
        #- a.cpp
        namespace db { namespace {
        int clamp(int x) { return x; }
        //  ^ target
        }
        int a() { return clamp(1); }
        //               ^ caller
        }
        #- b.cpp
        using namespace std;
        namespace db { int b() { return clamp(1); } }
    """)


def test_a_virtual_call_binds_to_the_declared_type():
    check_callers("""
        #- shape.h
        struct Shape { virtual int area(int unit) const = 0; int area() const; };
        //                         ^ target
        struct Square : public Shape { int area(int unit) const override { return 1; } };
        template <class T> T* find();
        #- shape.cpp
        #include "shape.h"
        int Shape::area() const { return area(1); }
        //                               ^ caller
        int total(Shape* shape, Square square) {
            find<Shape>()->area(1);
        //                 ^ caller
            return shape->area(1) + shape->area() + square.area(1);
        //                ^ caller
        }
    """)


def test_an_argument_brings_the_functions_of_its_namespace():
    check_callers("""
        #- geo.h
        namespace geo { struct Point {}; inline int norm(Point p) { return 0; } }
        //                                          ^ target
        #- main.cpp
        #include "geo.h"
        int run(geo::Point p) { return norm(p) + norm(1); }
        //                             ^ caller
    """)


def test_everyday_idioms():
    check_callers("""
        #- net.hpp
        namespace net { inline namespace v2 {
        class Socket;
        class Socket {
        public:
            struct Options { Socket* owner; };
            template <class T> bool send(const T& data) const;
        //                          ^ target
            Socket& self();
        };
        typedef Socket* Handle;
        template <class T> struct Pool { T& take(); using Item = T; };
        struct Sockets : Pool<Socket> {};
        inline Socket& Socket::self() { return send(1); }
        //                                     ^ caller
        } }
        #- main.cpp
        #include "net.hpp"
        #include <sys/socket.h>
        using namespace net;
        static Socket shared;
        class Server::Impl { public: Socket socket; void run(); std::vector<Socket> lanes[2]; };
        class Server { class Impl; std::unique_ptr<Impl> impl; void start(); };
        void Server::start() { impl->socket.send(1); }
        //                                  ^ caller
        void Server::Impl::run() { socket.send(1); lanes[0].back().send(1); }
        //                                ^ caller
        //                                                         ^ caller
        struct Fixture { Socket socket; };
        TEST_F(Fixture, Sends) { EXPECT_TRUE(socket.send(1)); }
        //                                          ^ caller
        TEST_CASE("sends, twice", "[net]") {
            SECTION("once") { shared.send(1); }
        //                           ^ caller
        }
        void run(Handle handle, Sockets& pool, Socket::Options options, std::optional<Socket> maybe,
                 std::weak_ptr<Socket> weak, std::vector<Socket> all, Socket* const* table) {
            handle->send<int>(1);
        //          ^ caller
            pool.take().send(1);
        //              ^ caller
            options.owner->self().send(1);
        //                        ^ caller
            maybe->send(1);
        //         ^ caller
            maybe.value().send(1);
        //                ^ caller
            weak.lock()->send(1);
        //               ^ caller
            table[1]->send(1);
        //            ^ caller
            Socket{}.send(1);
        //           ^ caller
            Socket().send(1);
        //           ^ caller
            for (auto it = all.begin(); it != all.end(); ++it) it->send(1);
        //                                                         ^ caller
            auto& first = *all.begin();
            first.send(1);
        //        ^ caller
            const auto moved = std::move(handle);
            moved->send(1);
        //         ^ caller
            std::for_each(all.begin(), all.end(), [](auto& each) { each.send(1); });
        //                                                              ^ caller
            std::thread(&Socket::send<int>, handle);
            ::send(1, 0, 0, 0);
            send(1, 0, 0, 0);
        }
    """)


def test_a_member_hides_a_function_and_a_namespace_hides_the_root():
    check_callers("""
        #- a.cpp
        void flush() {}
        //   ^ target
        struct File { void flush(); void close() { flush(); ::flush(); } };
        //                                                    ^ caller
        namespace io { void flush(); void close() { flush(); } }
        void stop(std::function<void()> flush) { flush(); }
        void quit() { flush(); std::cout.flush(); }
        //            ^ caller
    """)


def test_a_function_may_be_defined_with_its_namespace():
    check_callers("""
        #- a.h
        namespace io { void flush(int fd); }
        #- a.cpp
        #include "a.h"
        void io::flush(int fd) {}
        //       ^ target
        #- b.cpp
        #include "a.h"
        void quit() { io::flush(1); }
        //                ^ caller
    """)


def test_a_member_may_be_named_with_its_class_after_a_receiver():
    check_callers("""
        #- node.cpp
        struct Node { void clear() {} };
        //                 ^ target
        struct Leaf : Node {
          void clear() { this->Node::clear(); }
        //                           ^ caller
        };
        void reset(Leaf& leaf) {
          leaf.Node::clear();
        //           ^ caller
          leaf.clear();
        }
    """)


def test_an_iterator_whose_type_is_written_out_points_to_its_elements():
    check_callers("""
        #- pool.cpp
        struct Pool { void dump() {} };
        //                 ^ target
        void show(std::map<int, Pool*> pools) {
          for (std::map<int, Pool*>::const_iterator it = pools.begin(); it != pools.end(); ++it) it->second->dump();
          // ^ caller
          auto own = std::unique_ptr<Pool>(new Pool);
          own->dump();
          //   ^ caller
        }
    """)


def test_the_first_of_a_pair_has_its_type():
    check_callers("""
        #- node.cpp
        struct Node { bool ready() { return true; } };
        //                 ^ target
        bool check(std::pair<Node, int> pair, std::map<Node*, int> counts) {
          return pair.first.ready()
        //                  ^ caller
              && counts.begin()->first->ready();
        //                              ^ caller
        }
    """)


def test_a_converting_constructor_or_an_equal_nested_type_decides_an_overload():
    check_callers("""
        #- keys.cc
        struct Slice { Slice(const std::string& text); };
        struct Key { explicit Key(const std::string& text); };
        using Rows = std::map<int, int>;
        void show(const Slice& slice, Rows::iterator at) {}
        //   ^ target
        void show(const Slice& slice, Rows::reverse_iterator at) {}
        void show(const Key& key, Rows::iterator at) {}
        void run(std::string text, Rows::iterator forwards, Rows::reverse_iterator backwards) {
          show(Slice(text), forwards);
        // ^ caller high
          show(text, forwards);
        // ^ caller high
          show(Slice(text), backwards);
        }
    """)
