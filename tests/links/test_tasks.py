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
