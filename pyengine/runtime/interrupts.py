"""Ctrl-C and a request to terminate, held back until a tick has ended."""

import _thread
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_PATIENCE = 3.0  # seconds
_USUAL = {
    getattr(signal, name): handler
    for name, handler in (
        ("SIGINT", signal.default_int_handler),
        ("SIGTERM", signal.SIG_DFL),
        ("SIGHUP", signal.SIG_DFL),
    )
    if hasattr(signal, name)
}


@contextmanager
def stopping_gently(ask_to_stop: Callable[[], object]) -> Iterator[None]:
    """A signal calls `ask_to_stop`, and raises when the block has ended: so a recording ends on a whole tick.

    It raises at once if it comes again, or if the block is stuck. A program's own handlers are left alone.
    """
    caught: list[tuple[int, threading.Timer]] = []

    def on_signal(number: int, frame: object) -> None:
        if caught:
            raise _exception_for(number)
        timer = threading.Timer(_PATIENCE, _repeat, (number,))
        caught.append((number, timer))
        timer.start()
        ask_to_stop()

    in_main_thread = threading.current_thread() is threading.main_thread()
    taken = [number for number, usual in _USUAL.items() if in_main_thread and signal.getsignal(number) == usual]
    try:
        for number in taken:
            signal.signal(number, on_signal)
        yield
    finally:
        for _, timer in caught:
            timer.cancel()
        for number in taken:
            if signal.getsignal(number) is on_signal:
                signal.signal(number, _USUAL[number])
    if caught:
        raise _exception_for(caught[0][0])


def _repeat(number: signal.Signals) -> None:
    if hasattr(signal, "pthread_kill"):  # which also wakes a sleep
        signal.pthread_kill(threading.main_thread().ident or 0, number)
    else:
        _thread.interrupt_main(number)


def _exception_for(number: int) -> BaseException:
    return KeyboardInterrupt() if number == signal.SIGINT else SystemExit(128 + number)
