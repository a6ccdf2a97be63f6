"""Redis servers of one's own, with replicas and Sentinels, all run from the embedded server's program."""

import subprocess
from contextlib import ExitStack, contextmanager, suppress

from redis import Redis, RedisError

from symhive_cli import embedded
from tests.support.service import free_port, wait_until

NAME = "team"  # under which the Sentinel knows the primary


class Server:
    def __init__(self, folder, lines, arguments):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.redis = Redis.from_url(self.url, protocol=2)
        folder.mkdir(parents=True)
        settings = [f"port {self.port}", "bind 127.0.0.1", f'dir "{folder}"', "logfile log", "locale-collate C", *lines]
        (folder / "config").write_text("\n".join(settings))
        self._command = [embedded.program(), folder / "config", *arguments]

    def launch(self, *arguments):
        self.process = subprocess.Popen([*self._command, *arguments])

    def start(self, *arguments):
        self.launch(*arguments)
        wait_until(self.answers, "a Redis to start")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def answers(self):
        assert self.process.poll() is None, "the server has stopped"
        with suppress(RedisError):
            return self.redis.ping()

    def is_in_step(self):
        return self.redis.info("replication").get("master_link_status") == "up"


@contextmanager
def running_server(folder, *lines, arguments=()):
    """`lines` are added to its configuration."""
    server = Server(folder, lines, arguments)
    try:
        server.start()
        yield server
    finally:
        server.kill()


class Replicated:
    """A primary, its replica and one Sentinel."""

    def __init__(self, primary, replica, sentinel):
        self.primary, self.replica, self.sentinel = primary, replica, sentinel
        self.url = f"redis+sentinel://127.0.0.1:{sentinel.port}/{NAME}/0"

    def promote_replica(self):
        """Returns once the Sentinel names it. The old primary goes on accepting writes for some seconds."""

        def is_promoted():
            master = self.sentinel.redis.sentinel_master(NAME)
            if master["port"] == self.primary.port and "failover_in_progress" not in master["flags"]:
                with suppress(RedisError):  # the Sentinel has not seen the replica in step yet
                    self.sentinel.redis.execute_command("SENTINEL", "FAILOVER", NAME)
            return master["port"] == self.replica.port

        wait_until(is_promoted, "the failover")  # asks again if the Sentinel gives one up
        self.primary, self.replica = self.replica, self.primary


@contextmanager
def replicated(folder):
    common = ["appendonly yes", 'save ""', "repl-diskless-sync-delay 0"]
    with ExitStack() as stack:
        primary = stack.enter_context(running_server(folder / "first", *common))
        replica = stack.enter_context(running_server(folder / "second", *common, f"replicaof 127.0.0.1 {primary.port}"))
        wait_until(replica.is_in_step, "the replica")
        watching = f"sentinel monitor {NAME} 127.0.0.1 {primary.port} 1\nsentinel failover-timeout {NAME} 10000"
        sentinel = stack.enter_context(running_server(folder / "sentinel", watching, arguments=["--sentinel"]))
        # Its usual periods make each failover take ten seconds and more.
        sentinel.redis.execute_command("SENTINEL", "DEBUG", "INFO-PERIOD", 100, "PING-PERIOD", 100)
        yield Replicated(primary, replica, sentinel)
