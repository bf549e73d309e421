"""Starts the web server and the workers as child processes, and keeps them running."""

import logging
import multiprocessing
import os
import signal
import socket
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from importlib import import_module
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from tocsin.cli import set_up

log = logging.getLogger(__name__)

# People wait on the web server, then on the queue's next refit, and least on a training.
NICENESS = {"bulk": 12, "train": 12}
WEB_THREADS = 8
LONGEST_PAUSE = 30  # seconds
Children = dict[str, Callable[[], None]]


def web(listener: socket.socket) -> Children:
    return {"web server": partial(_serve, listener)}


def workers(queues: Sequence[str]) -> Children:
    return {f"{queue} worker": partial(_work, queue) for queue in queues}


def supervise(children: Children) -> None:
    """Run until Ctrl-C or SIGTERM, and restart any child that ends before."""
    from jobs import runner, storage

    with runner.repeating(storage.drop_stale_copies, timedelta(minutes=1)):
        _keep_running(children)


def _keep_running(children: Children) -> None:
    from jobs import runner

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    running: dict[str, BaseProcess] = {}
    pause = 0.5
    try:
        while True:
            for name in children.keys() - running.keys():
                running[name] = _start(name, children[name])
            started = time.monotonic()
            ended = wait([process.sentinel for process in running.values()])
            for name, process in list(running.items()):
                if process.sentinel in ended:
                    running.pop(name).join()
                    log.warning("The %s ended with code %s. Restarting.", name, process.exitcode)
                    runner.recover(process.pid)
            # A child that can't start at all must not take the processor from the others.
            pause = (
                min(2 * pause, LONGEST_PAUSE) if time.monotonic() - started < LONGEST_PAUSE else 1
            )
            time.sleep(pause)
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    finally:
        # Nothing needs a graceful end: writes are transactions, and jobs start over.
        for process in running.values():
            process.kill()
        for process in running.values():
            process.join()
            runner.recover(process.pid)


def _start(name: str, main: Callable[[], None]) -> BaseProcess:
    process = multiprocessing.get_context("spawn").Process(target=_child, args=[main], name=name)
    process.start()
    return process


def _child(main: Callable[[], None]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the supervisor decides

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    set_up()
    main()


def _serve(listener: socket.socket) -> None:
    import waitress

    from tocsin.wsgi import application

    import_module("tocsin.urls")  # and with it every view, which the first visitor would wait for
    waitress.serve(
        application, sockets=[listener], threads=WEB_THREADS, connection_limit=500, ident="Tocsin"
    )


def _work(queue: str) -> None:
    from jobs import worker

    with suppress(AttributeError):  # Windows has no niceness
        os.nice(NICENESS.get(queue, 5))
    worker.work([queue])
