from symhive.languages.csharp.rules import CSHARP_RULES
from tests.support.markers import check_callers, check_outline


def test_outline_and_visibility():
    file = check_outline(
        "Order.cs",
        """
        namespace Shop.Sales;
        public record Line(string Sku);
        delegate void Changed(int total);
        enum State { Open }
        /// <summary>An order of <see cref="Line"/> items.</summary>
        [Table("orders")]
        public class Order<T> : IOrder
        {
            const int Most = 9;
            int count, spare;
            public event Changed OnChanged;
            public int Total { get { var sum = 0; return sum; } }
            public Line this[int at] => null;
            internal Order() {}
            public static Order<T> operator +(Order<T> a, Line b) => a;
        #if DEBUG
            void Check() { int Twice(int x) => x * 2; }
        #endif
        }
        """,
        """
        Shop.Sales#module 1
        Line#class 2
        Line.Sku#field 2
        Changed#type 3
        State#enum 4
        State.Open#constant 4
        Order#class 7
        Order.Most#constant 9
        Order.count#field 10
        Order.spare#field 10
        Order.OnChanged#field 11
        Order.Total#field 12
        Order.this#method 13
        Order.Order#method 14
        Order.operator +#method 15
        Order.Check#method 17
        Order.Check.Twice#function 17
        """,
    )
    order = file.named("Order")[0]
    assert (order.definition.start_line, order.signature) == (6, "public class Order<T> : IOrder")
    assert order.doc == "An order of Line items."
    seen = [CSHARP_RULES.visibility(file.named(name)[0]) for name in ("Sku", "State", "count", "Total")]
    assert seen == ["public", "package", "private", "public"]


def test_receivers():
    check_callers("""
        #- Order.cs
        namespace Shop.Sales;
        public partial class Order {
            public virtual bool Submit() => true;
        //                      ^ target
            public static Order Parse(string text) => new Order();
        }
        public class Draft { public bool Submit() => false; }
        public class Result { }
        public class Result<T> { public T Value { get; } }

        #- Order.Rules.cs
        namespace Shop.Sales { partial class Order { void Retry() { Submit(); } } }
        //                                                          ^ caller

        #- Desk.cs
        using Shop.Sales;
        using Sale = Shop.Sales.Order;
        namespace Shop.Web;
        class Rush : Order { public override bool Submit() => base.Submit(); }
        //                                                         ^ caller
        class Desk(Order first, Draft draft) {
            List<Order> all = new();
            Dictionary<int, Order> byId;
            Order? Order { get; set; }
            Task<Order> LoadAsync() => null;
            async void Run<T>(object thing, Sale sale, Result<Order> result, T bound, Order[] array)
                where T : Order {
                first.Submit();
        //            ^ caller
                draft.Submit();
                sale!.Submit();
        //            ^ caller
                Order?.Submit();
        //             ^ caller
                Sales.Order.Parse("").Submit();
        //                            ^ caller
                global::Shop.Sales.Order.Parse("").Submit();
        //                                         ^ caller
                result.Value.Submit();
        //                   ^ caller
                bound.Submit();
        //            ^ caller
                array[0].Submit();
        //               ^ caller
                new Order { }.Submit();
        //                    ^ caller
                (await LoadAsync().ConfigureAwait(false)).Submit();
        //                                                ^ caller
                (thing as Order).Submit();
        //                       ^ caller
                ((Draft)thing).Submit();
                if (thing is Order order) order.Submit();
        //                                      ^ caller
                if (byId.TryGetValue(1, out var found)) found.Submit();
        //                                                    ^ caller
                foreach (var each in all) each.Submit();
        //                                     ^ caller
                foreach (var (id, each) in byId) each.Submit();
        //                                            ^ caller
                all.Where(o => o.Submit()).Select(o => draft).First().Submit();
        //                       ^ caller
                var sent = from o in all where o.Submit() select o;
        //                                       ^ caller
                sent.First().Submit();
        //                   ^ caller
                var text = $"Submit() {first.Submit()}";
        //                                   ^ caller
                services.GetRequiredService<Order>().Submit();
        //                                           ^ caller
            }
        }
    """)


def test_static_and_global_usings():
    check_callers("""
        #- Lib/Guard.cs
        namespace Lib.Checks;
        public static class Guard { public static void NotNull(object value) {} }
        //                                             ^ target
        #- App/Usings.cs
        global using Lib.Checks;
        #- App/A.cs
        class A { void Run() { Guard.NotNull(1); Assert.NotNull(1); } }
        //                           ^ caller
        #- Tool/B.cs
        using static Lib.Checks.Guard;
        class B { void Run() { NotNull(1); } }
        //                     ^ caller
        class C { void Run() { NotNull(1); void NotNull(int x) {} } }
        #- Web/Web.csproj
        <Project><ItemGroup><Using Include="Lib.Checks.Guard" Static="true" /></ItemGroup></Project>
        #- Web/D.cs
        class D { void Run() { NotNull(1); } }
        //                     ^ caller
    """)


def test_extension_methods():
    check_callers("""
        #- Log.cs
        namespace Logs;
        public interface ILog { void Write(int level, string text); }
        public class FileLog : ILog { public void Write(int level, string text) {} }
        public static class LogExtensions {
            public static ILog Write(this ILog log, string text) => log;
        //                     ^ target
            public static void Write(this Stream stream, string text) {}
            static void Twice(ILog log) { Write(log, "a"); }
        //                                ^ caller
        }
        #- App.cs
        using Logs;
        class App {
            void Run(ILog log, FileLog file, Stream stream) {
                log.Write("a").Write("b");
        //          ^ caller
        //                     ^ caller
                file.Write("a");
        //           ^ caller
                LogExtensions.Write(log, "a");
        //                    ^ caller
                log.Write(1, "a");
                stream.Write("a");
                Console.Write("a");
            }
        }
    """)


def test_an_extension_of_a_library_type_needs_its_namespace():
    check_callers("""
        #- Setup.cs
        namespace Shop.Setup;
        public static class Wiring {
            public static IServiceCollection AddShop(this IServiceCollection services) => services;
        //                                   ^ target
        }
        #- Program.cs
        using Shop.Setup;
        var builder = WebApplication.CreateBuilder(args);
        builder.Services.AddLogging().AddShop();
        //                            ^ caller medium
        void Wire(IServiceCollection services) => services.AddShop();
        //                                                 ^ caller
        #- Other.cs
        class Other { void Wire(IServiceCollection services) => services.AddShop(); }
    """)


def test_constructors_and_overloads():
    check_callers("""
        #- Money.cs
        class Money {
            public Money(int cents, string unit = "EUR") {}
        //         ^ target
            public Money(string text) : this(1) {}
        //                              ^ caller
        }
        class Tip : Money { Tip() : base(5) {} }
        //                          ^ caller
        class Fee(int cents) : Money(cents);
        //                     ^ caller
        class Till {
            Money start = new(0);
        //  ^ caller
            void Run() {
                new Money(1, unit: "USD");
        //          ^ caller
                new Money("1");
            }
        }
    """)


def test_everyday_idioms():
    check_callers("""
        #- A.cs
        namespace Shop {
            using Stores;
            interface IMailer { void Send(); }
        //                           ^ target
            class Smtp : IMailer { void IMailer.Send() {} public void Send(int times) {} }
            record Job(IMailer Mailer);
            class Outer {
                public static readonly IMailer Shared;
                public IMailer this[int at] => null;
                public Func<IMailer> Make { get; }
                (IMailer First, int Count) Pair() => default;
                IEnumerable<IMailer> All() { yield break; }
                class Inner { void Run() => Shared.Send(); }
        //                                         ^ caller
                async Task Run(Job job, IStore<IMailer> store, Lazy<IMailer> lazy, Smtp smtp, object o) {
                    job.Mailer.Send();
        //                     ^ caller
                    this[0].Send();
        //                  ^ caller
                    Make().Send();
        //                 ^ caller
                    lazy.Value.Send();
        //                     ^ caller
                    smtp.Send(2);
                    (await store.FindAsync(1))?.Send();
        //                                      ^ caller
                    store.Each(each => each.Send());
        //                                  ^ caller
                    All().ToArray()[0].Send();
        //                             ^ caller
                    All().ToList().ForEach(each => each.Send());
        //                                              ^ caller
                    var (first, _) = Pair();
                    first.Send();
        //                ^ caller
                    using var scoped = store.Get();
                    scoped.Send();
        //                 ^ caller
                    store.TryGet(out var got);
                    got.Send();
        //              ^ caller
                    switch (o) { case IMailer m when m != null: m.Send(); break; }
        //                                                        ^ caller
                    var chosen = o switch { Job j => j.Mailer, _ => Shared };
                    chosen.Send();
        //                 ^ caller
                    var name = nameof(Send);
                    new SmtpClient().Send();
                }
            }
        }
        namespace Shop.Stores {
            interface IStore<T> {
                Task<T?> FindAsync(int id);
                T Get();
                bool TryGet(out T value);
                void Each(Action<T> visit);
            }
        }
    """)


def test_type_arguments_and_defaults_choose_among_overloads():
    check_callers("""
        #- A.cs
        class Store : ControllerBase {
            T Get<T>(int id, params string[] parts) => default;
        //    ^ target
            object Get(int id) => null;
            void Run() {
                Get<Store>(1);
        //      ^ caller
                Get<Store>(1, "a", "b");
        //      ^ caller
                Get(1);
                Get();
            }
        }
    """)


def test_the_comma_in_the_type_of_an_out_variable_parts_no_arguments():
    check_callers("""
        #- Tree.cs
        class Tree {
            bool Match(string key, out Pair<string, int> found) => true;
            //   ^ target
            bool Has(string key) => Match(key, out Pair<string, int> found);
            //                      ^ caller
        }
    """)


def test_a_method_hides_the_one_of_a_generic_interface_that_it_implements():
    check_callers("""
        #- Parser.cs
        interface IParser<TState> { bool Close(TState state); }
        class State {}
        class Parser : IParser<State> { public bool Close(State state) => true; }
        //                                          ^ target
        class Runner { bool Run(Parser parser) => parser.Close(null); }
        //                                               ^ caller
    """)
