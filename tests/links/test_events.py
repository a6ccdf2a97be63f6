import pytest

from symhive.features.analysis.uses import account_of
from symhive.features.links.exchange import Exchange
from symhive.resolve.graph import Graph
from tests.support.messages import check_links
from tests.support.views import content_of, view_of


def test_signals_reach_their_own_receivers():
    check_links("""
        #- shop/signals.py
        paid = Signal()
        class Order: ...
        class Refund: ...
        #- other/signals.py
        paid = Signal()
        #- shop/handlers.py
        from django.contrib.auth.signals import user_logged_in
        from shop.signals import Refund, paid
        @receiver([paid, user_logged_in])
        def log(sender): ...
        @receiver(paid, sender=Refund)
        def refunded(sender): ...
        def mail(sender): ...
        #- shop/apps.py
        from shop import handlers, signals
        signals.paid.connect(handlers.mail)
        #- shop/views.py
        from django.contrib.auth import signals as auth_signals
        from other.signals import paid as other_paid
        from shop.signals import Order, Refund, paid
        def pay(socket):
            paid.send(sender=Order)  # =>> log, mail
            paid.send_robust(Refund)  # =>> log, mail, refunded
            auth_signals.user_logged_in.send(sender=None)  # =>> log
            other_paid.send(sender=Order)
            socket.send(b"paid")
    """)


def test_unrelated_emitters_do_not_share_their_listeners():
    check_links("""
        #- buses.ts
        import { EventEmitter } from "events";
        export const orders = new EventEmitter();
        export const users = new EventEmitter();
        export class Upload extends EventEmitter {
          finish() { this.emit("saved"); } // =>> onUpload
        }
        export class Draft extends EventEmitter {
          finish() { this.emit("saved"); }
        }
        #- listeners.ts
        import { orders, users, Upload } from "./buses";
        function onOrder() {}
        function onUser() {}
        function onUpload() {}
        function onError() {}
        orders.on("saved", onOrder);
        users.once("saved", onUser);
        orders.on("error", onError);
        export function watch(upload: Upload) { upload.on("saved", onUpload.bind(null)); }
        #- api.ts
        import { orders } from "./buses";
        const bus = orders;
        bus.emit("saved"); // =>> onOrder, onUpload?
        export function fail(any) {
          any.emit("saved"); // =>> onOrder?, onUser?, onUpload?
          any.emit("error");
          orders.emit("error"); // =>> onError
        }
    """)


def test_nest_has_one_emitter_and_buses_for_commands():
    check_links("""
        #- events.ts
        export enum Events { Paid = "order.paid" }
        export class Ship {}
        #- listeners.ts
        import { Events, Ship } from "./events";
        class Mail {
          @OnEvent(Events.Paid) send() {}
          @OnEvent("order.*") log() {}
        }
        @CommandHandler(Ship)
        class Shipper { execute(command) {} }
        #- orders.ts
        import { Ship } from "./events";
        class Orders {
          constructor(private emitter: EventEmitter2, private commandBus: CommandBus) {}
          pay() {
            this.emitter.emit("order.paid", {}); // =>> Mail.send, Mail.log?
            this.commandBus.execute(new Ship()); // =>> Shipper.execute
          }
        }
    """)


def test_spring_listeners_hear_the_heirs_of_their_event():
    check_links("""
        #- Events.java
        class Event {}
        class Paid extends Event {}
        class Listeners implements ApplicationListener<Paid> {
            @EventListener void any(Event event) {}
            @TransactionalEventListener(Paid.class) void committed() {}
            public void onApplicationEvent(Paid event) {}
        }
        #- Orders.java
        class Orders {
            void pay(ApplicationEventPublisher publisher) {
                var paid = new Paid();
                publisher.publishEvent(paid); // =>> Listeners.any, Listeners.committed, Listeners.onApplicationEvent
                publisher.publishEvent(new Event()); // =>> Listeners.any
            }
        }
    """)


def test_qt_signals_reach_the_slots_that_they_are_connected_to():
    check_links("""
        #- dial.h
        class Dial : public QObject {
        public:
            void turn();
        signals:
            void turned(int by);
        };
        class Knob : public QObject {
            void turn() { emit turned(this->size()); }
        signals:
            void turned(int by);
        };
        class Lamp : public QObject {
        public slots:
            void dim(int by) {}
            void blink(int by) {}
        };
        #- dial.cpp
        #include "dial.h"
        void Dial::turn() {
            emit turned(1); // =>> Lamp.dim, Lamp.blink
        }
        void wire(Dial *dial, Lamp *lamp) {
            QObject::connect(dial, &Dial::turned, lamp, &Lamp::dim);
            QObject::connect(knob, &Knob::clicked, dial, &Dial::turned); // =>> Lamp.dim, Lamp.blink
            QObject::connect(dial, SIGNAL(turned(int)), lamp, SLOT(blink(int)));
        }
    """)


def test_a_kafka_topic_joins_services_in_different_languages():
    check_links("""
        #- checkout/topics.go
        package checkout
        var Topic = topic()
        func topic() string { return "orders" }
        #- checkout/main.go
        package checkout
        import "github.com/IBM/sarama"
        func send() { use(&sarama.ProducerMessage{Topic: Topic, Value: v}) } // =>> Fraud.check, consume?
        #- Fraud.java
        class Fraud {
            @KafkaListener(topics = {"orders", "refunds"}) void check(String order) {}
            @KafkaListener(topics = "${topics.audit}") void audit(String order) {}
            @Value("${topics.audit}") private String auditTopic;
            void flag() { kafkaTemplate.send(auditTopic, "x"); } // =>> Fraud.audit?
        }
        #- stats.py
        from kafka import KafkaConsumer
        def consume(consumer):
            consumer.subscribe(["orders"])
        #- refund.js
        producer.send({ topic: "refunds", messages }); // =>> Fraud.check
        #- cache.py
        import redis
        client.publish("orders", "x")
    """)


def test_a_wrapper_that_is_handed_the_topic_makes_ends_of_its_callers():
    view = check_links("""
        #- bus.py
        import nats
        def announce(data, subject):
            connection.publish(subject, data)
        def listen(subject, callback):
            connection.subscribe(subject, cb=callback)
        #- stock.py
        from bus import listen
        def reserve(message): ...
        def log(message): ...
        listen("orders.paid", reserve)
        listen("orders.>", log)
        #- shop.py
        from bus import announce
        announce({}, "orders.paid")  # =>> reserve, log?
        announce({}, subject="users.new")
        announce({}, chosen())
    """)
    unsure = account_of(view.derived(Graph), view.named("reserve")[0]).leftovers
    assert [(each.file.path, each.line) for each in unsure if each.doubt == "unresolved"] == [("shop.py", 4)]


def test_a_rabbitmq_consumer_hears_what_its_queue_is_bound_to():
    check_links("""
        #- worker.py
        import pika
        def on_order(*given): ...
        channel.queue_bind(queue="work", exchange="shop", routing_key="order.paid")
        channel.basic_consume(queue="work", on_message_callback=on_order)
        #- shop.js
        const amqp = require("amqplib");
        channel.sendToQueue("work", data); // =>> on_order
        channel.publish("shop", "order.paid", data); // =>> on_order
        channel.publish("other", "order.paid", data);
    """)


def test_links_follow_a_save():
    view = view_of({"a.py": "def heard(): ...\n", "b.py": "import redis\nclient.publish('news', 1)\n"})
    assert view.derived(Exchange).into(view.named("heard")[0]) == []
    saved = view.overlaid({"c.py": content_of("c.py", "import redis, a\nclient.subscribe('news', a.heard)\n")})
    assert [each.file.path for each in saved.derived(Exchange).into(saved.named("heard")[0])] == ["b.py"]
    removed = saved.overlaid({"b.py": None})
    assert removed.derived(Exchange).into(removed.named("heard")[0]) == []


def test_each_service_may_have_its_own_copy_of_a_messages_class():
    check_links("""
        #- Orders/Dockerfile
        #- Orders/Orders.cs
        namespace Orders;
        record Paid;
        class Checkout(IBus bus) {
            Task Pay() => bus.Publish(new Paid()); // =>> Receipts.Handle, Stock.Consume?
        }
        class Receipts : INotificationHandler<Paid> { Task Handle(Paid paid) => null; }
        #- Orders/Refunds.cs
        namespace Refunds;
        record Paid;
        class Ledger : INotificationHandler<Paid> { Task Handle(Paid paid) => null; }
        #- Stock/Dockerfile
        #- Stock/Stock.cs
        namespace Stocks;
        record Paid;
        class Stock : IConsumer<Paid> { Task Consume(ConsumeContext<Paid> context) => null; }
    """)


OTHERS = {
    "symfony": """
        #- a.php
        <?php
        class Mail {}
        #[AsMessageHandler]
        class Sender { function __invoke(Mail $mail) {} }
        $bus->dispatch(new Mail()); // =>> Sender.__invoke
    """,
    "wordpress": """
        #- a.php
        <?php
        class Plugin {
            function boot() { add_action('saved', [$this, 'purge']); }
            function purge() {}
        }
        do_action('saved', $post); // =>> Plugin.purge
    """,
    "electron and the DOM": """
        #- main.js
        function open() {}
        function toast() {}
        ipcMain.handle("open", open);
        window.addEventListener("notice", toast);
        #- preload.js
        ipcRenderer.invoke("open"); // =>> open
        window.dispatchEvent(new CustomEvent("notice")); // =>> toast
    """,
    "nest patterns": """
        #- a.ts
        import { MessagePattern } from "@nestjs/microservices";
        class Sums { @MessagePattern({ cmd: "sum" }) add() {} }
        client.send({ cmd: "sum" }, [1]); // =>> Sums.add
    """,
    "asynq and temporal": """
        #- a.go
        package a
        import "github.com/hibiken/asynq"
        const TypeMail = "mail:send"
        func mail() {}
        func charge() {}
        func main() {
            mux.HandleFunc(TypeMail, mail)
            asynq.NewTask(TypeMail, payload) // =>> mail
            workflow.ExecuteActivity(ctx, charge) // =>> charge
        }
    """,
    "strawberry and ariadne": """
        #- a.py
        import ariadne, strawberry
        class Query:
            @strawberry.field
            def first_user(self): ...
        mutation = ariadne.MutationType()
        @mutation.field("save")
        def resolve(): ...
        client.execute("query { firstUser }")  # =>> Query.first_user
        client.execute("mutation { save }")  # =>> resolve
    """,
}


@pytest.mark.parametrize("name", OTHERS)
def test_other_frameworks(name):
    check_links(OTHERS[name])
