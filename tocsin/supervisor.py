"""Starts the web server and the workers as child processes, and keeps them running."""

import logging
import os
import signal
import socket
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from multiprocessing import get_context, parent_process
from multiprocessing.process import BaseProcess

from django.db import DatabaseError, connection

from tocsin.cli import set_up

log = logging.getLogger(__name__)

# People wait on the web server, then on the queue's next refit, and least on a training.
NICENESS = {"bulk": 12, "train": 12}
SHORTEST_PAUSE, LONGEST_PAUSE = 0.5, 30  # seconds
KILLED = -9  # the exit code after SIGKILL, which is no fault of the child's


@dataclass
class Child:
    name: str
    main: Callable[[], None]
    queue: str = ""  # a worker's
    process: BaseProcess | None = None
    start_at: float = 0
    pause: float = SHORTEST_PAUSE

    def tend(self) -> None:
        now = time.monotonic()
        if self.process and (code := self.process.exitcode) is not None:
            log.warning("The %s ended with code %s. Restarting.", self.name, code)
            # One that can't start at all must not take the processor from the others.
            failing = code != KILLED and now - self.start_at < LONGEST_PAUSE
            self.pause = min(2 * self.pause, LONGEST_PAUSE) if failing else SHORTEST_PAUSE
            self.start_at = now + self.pause
            self.bury()
        elif not self.process and now >= self.start_at:
            process = get_context("spawn").Process(target=_run, args=[self.main], name=self.name)
            process.start()
            self.process, self.start_at = process, now
            if self.queue:
                self.vouch(process)

    def vouch(self, process: BaseProcess) -> None:
        """A worker takes seconds to start, in which no page should say that there is none."""
        from jobs import runner

        with suppress(DatabaseError):  # its own first heartbeat does the same
            runner.show_life(self.queue, process.pid)
        connection.close()

    def bury(self, on_purpose: bool = False) -> None:
        """Wait for its end, and queue its jobs again."""
        from jobs import runner

        if process := self.process:
            self.process = None
            process.join()
            try:
                runner.recover(process.pid, on_purpose)
            except DatabaseError as error:  # their heartbeats will run out instead
                log.warning("The jobs of the %s must wait for the database: %s", self.name, error)
            connection.close()


def web(listener: socket.socket) -> Child:
    return Child("web server", partial(_serve, listener))


def workers(queues: Sequence[str]) -> list[Child]:
    return [
        Child(f"{queue} worker", partial(_work, queue), queue) for queue in dict.fromkeys(queues)
    ]


def supervise(children: Sequence[Child]) -> None:
    """Run until Ctrl-C or SIGTERM, and restart any child that ends before."""
    from jobs import runner, storage

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    connection.close()  # it would be stale by the time that it is needed
    try:
        with runner.repeating(storage.drop_stale_copies, timedelta(minutes=1)):
            while True:
                for child in children:
                    child.tend()
                time.sleep(SHORTEST_PAUSE / 2)
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    finally:
        # Nothing needs a graceful end: writes are transactions, and jobs start over.
        for child in children:
            if child.process:
                child.process.kill()
        for child in children:
            child.bury(on_purpose=True)


def _run(main: Callable[[], None]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the supervisor decides

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    set_up()
    main()


def _serve(listener: socket.socket) -> None:
    from tocsin import web_server

    web_server.serve(listener)


def _work(queue: str) -> None:
    from jobs import worker

    with suppress(AttributeError):  # Windows has no niceness
        os.nice(NICENESS.get(queue, 5))
    worker.work([queue])
