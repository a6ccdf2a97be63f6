from symhive.features.links.exchange import Exchange
from tests.support.messages import check_links
from tests.support.views import content_of, view_of


def test_celery_tasks_are_reached_by_their_object_and_by_their_name():
    check_links("""
        #- src/shop/__init__.py
        #- src/shop/tasks.py
        from celery import shared_task
        @shared_task
        def mail(order): ...
        @app.task(name="billing.charge", bind=True)
        def charge(self): ...
        #- src/other/tasks.py
        @shared_task
        def mail(order): ...
        #- src/shop/views.py
        from shop import tasks
        from shop.tasks import mail as send_mail
        CHARGE = "billing.charge"
        def pay(order, animation):
            send_mail.delay(order)  # =>> mail
            chain(tasks.charge.si(),  # =>> charge
                  tasks.mail.s(order))  # =>> mail
            app.send_task("shop.tasks.mail")  # =>> mail
            app.send_task(CHARGE)  # =>> charge
            app.send_task("shop.tasks.charge")
            animation.delay(1)
            send_mail(order)
    """)


def test_a_job_runs_the_nearest_perform():
    check_links("""
        #- app/jobs/jobs.rb
        class BaseJob < ActiveJob::Base
          def perform(id); end
        end
        class SyncJob < BaseJob
          def perform(id); end
          def self.start
            perform_later(1) # =>> SyncJob.perform
          end
        end
        #- app/jobs/plain_job.rb
        class PlainJob < BaseJob
        end
        #- app/models/account.rb
        class Account
          def refresh
            SyncJob.set(wait: 5).perform_later(1) # =>> SyncJob.perform
            Resque.enqueue(SyncJob, 1) # =>> SyncJob.perform
          end
        end
        #- app/models/user.rb
        PlainJob.perform_async 1 # =>> BaseJob.perform
    """)


def test_a_request_goes_to_the_handler_of_its_type():
    check_links("""
        #- Handlers.cs
        public record Find(int Id) : IRequest<string>;
        public record Event : INotification;
        public record Found : Event;
        public class FindHandler : IRequestHandler<Find, List<string>> { public Task Handle(Find request) => null; }
        public class Audit : INotificationHandler<Event> { public Task Handle(Event found) => null; }
        #- Controller.cs
        public class Controller(IMediator mediator) {
            public async Task Show(Find given) {
                await mediator.Send(new Find(1)); // =>> FindHandler.Handle
                await mediator.Send(given); // =>> FindHandler.Handle
                await mediator.Publish(new Found()); // =>> Audit.Handle
                await mediator.Send(new Other());
            }
        }
    """)


def test_a_removed_task_leaves_its_senders_behind():
    before = view_of({"tasks.py": "@task\ndef mail(): ...\n", "views.py": "from tasks import mail\nmail.delay()\n"})
    after = before.overlaid({"tasks.py": content_of("tasks.py", "")})
    exchange = after.derived(Exchange)
    ends = before.derived(Exchange).handled_by(before.named("mail")[0])
    [sender] = [each.sender for end in ends for each in exchange.senders_to(end)]
    assert (sender.file.path, sender.line, sender.label) == ("views.py", 2, "mail")
    assert exchange.handlers_of(sender) == []


def test_a_function_that_is_handed_to_a_queue_is_its_handler():
    check_links("""
        #- jobs/count.py
        def words(url): ...
        class Page: ...
        #- app.py
        from jobs.count import Page, words
        def start(queue, background_tasks):
            queue.enqueue(words, "a")  # =>> words
            queue.enqueue_in(delta, words)  # =>> words
            queue.enqueue("jobs.count.words")  # =>> words
            background_tasks.add_task(words)  # =>> words
            queue.enqueue(Page())
    """)


def test_a_delivery_runs_the_mailers_method():
    check_links("""
        #- app/mailers/user_mailer.rb
        class UserMailer < ActionMailer::Base
          def welcome(user); end
        end
        #- app/models/user.rb
        UserMailer.welcome(1).deliver_later # =>> UserMailer.welcome
        UserMailer.with(a: 1).welcome.deliver_now # =>> UserMailer.welcome
    """)


def test_laravel_tells_jobs_from_events():
    view = check_links(r"""
        #- app/Jobs.php
        <?php
        namespace App;
        class Ship { public function handle(Mailer $mailer) {} }
        class Paid {}
        class Notify { public function handle(Paid $event) {} }
        class Record { public function handle($event) {} }
        class Audit { public function onPaid($event) {} }
        #- app/Provider.php
        <?php
        namespace App;
        class Provider {
            protected $listen = [Paid::class => [Record::class]];
            function boot() { Event::listen(Paid::class, [Audit::class, 'onPaid']); }
        }
        #- app/Http/Orders.php
        <?php
        namespace App\Http;
        use App\{Ship, Paid};
        function pay($order) {
            Ship::dispatch($order)->onQueue('a'); // =>> Ship.handle
            Dispatcher::dispatch(new Ship($order)); // =>> Ship.handle
            dispatch((new Ship($order))->delay(5)); // =>> Ship.handle
            Bus::chain([new Ship($order)])->dispatch(); // =>> Ship.handle
            event(new Paid($order)); // =>> Notify.handle, Record.handle, Audit.onPaid
            Paid::dispatch($order); // =>> Notify.handle, Record.handle, Audit.onPaid
        }
    """)
    links = view.derived(Exchange).out_of(view.files["app/Http/Orders.php"])
    assert sorted((each.line, each.via) for each in links) == [(n, "task" if n < 9 else "event") for n in range(5, 11)]


def test_bullmq_jobs_go_to_the_workers_of_their_queue():
    check_links("""
        #- queues.ts
        import { Queue } from "bullmq";
        export const NAMES = { mail: "mail" } as const;
        export const mailQueue = new Queue<Mail>(NAMES.mail, { connection });
        export const otherQueue = new Queue("other");
        #- worker.ts
        import { Worker } from "bullmq";
        async function deliver(job) {}
        new Worker("mail", deliver, { connection });
        @Processor("audio")
        class Audio {
          @Process("cut") cut(job) {}
          @Process("join") join(job) {}
        }
        #- api.ts
        import { mailQueue, otherQueue } from "./queues";
        class Api {
          constructor(@InjectQueue("audio") private readonly audio: Queue) {}
          async post(seen: Set<string>) {
            await mailQueue.add("welcome", {}); // =>> deliver
            await otherQueue.add("welcome", {});
            await this.audio.add("cut", {}); // =>> Audio.cut
            seen.add("mail");
          }
        }
    """)


def test_a_byte_order_mark_and_crlf_change_nothing():
    files = {"job.rb": "class Job\n  def perform; end\nend\n", "app.rb": "Job.perform_later\n"}
    view = view_of({path: "\ufeff" + text.replace("\n", "\r\n") for path, text in files.items()})
    [link] = view.derived(Exchange).into(view.named("perform")[0])
    assert (link.file.path, link.line, link.confidence) == ("app.rb", 1, "high")
