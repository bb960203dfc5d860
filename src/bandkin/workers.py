"""Running one function over many inputs, on this machine's cores or on a Dask cluster."""

import logging
import os
import pickle
import queue
import subprocess
import sys
import threading
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from typing import Any, TypeVar

from bandkin import progress
from bandkin.errors import BandkinError, InputError, ServiceError

Input = TypeVar("Input")
Result = TypeVar("Result")

# Tasks handed out per worker: enough that none idles, and few enough that results cannot pile up.
_TASKS_AHEAD = 2
_CONNECT_SECONDS = 10
# Each worker has a core to itself, so its libraries should not spread over the others.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@dataclass(frozen=True)
class Crash:
    """Stands for the result of a task that killed every process that tried it."""


def cores() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run_tasks(
    function: Callable[..., Result],
    inputs: Iterable[Input],
    *,
    shared: tuple[Any, ...] = (),
    scheduler: str | None = None,
    threads: bool = False,
) -> Generator[tuple[Input, Result | Crash], None, None]:
    """Yield each input with `function(input, *shared)`, in the order in which they finish.

    `function` belongs to an importable module; what it raises is raised here. `shared` goes to
    each worker once. The work is done on the Dask cluster at `scheduler`; else, with `threads`,
    in threads, which suits functions that release the GIL; else in processes.
    """
    if scheduler:
        suspects = []
        with closing(_on_cluster(function, iter(inputs), shared, scheduler)) as results:
            for item, result in results:
                if isinstance(result, Crash):
                    suspects.append(item)
                else:
                    yield item, result
        # Dask blames all of a dead worker's tasks; a process of its own clears an innocent one.
        yield from run_tasks(function, suspects, shared=shared)
    elif threads:
        with ThreadPoolExecutor(cores()) as pool:
            yield from _on_pool(pool, partial(_call, function, shared), iter(inputs))
    else:
        with ThreadPoolExecutor(cores()) as pool, _Processes(function, shared) as processes:
            yield from _on_pool(pool, processes.call, iter(inputs))


def _call(function: Callable[..., Result], shared: tuple[Any, ...], item: Any) -> Result:
    return function(item, *shared)


@cache
def _keep_to_one_thread() -> None:
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)


def _call_on_cluster(function: Callable[..., Result], shared: tuple[Any, ...], item: Any) -> Result:
    # As in a local worker. Threads would also round sums differently, and so change the results.
    _keep_to_one_thread()
    return function(item, *shared)


def _on_pool(
    pool: ThreadPoolExecutor, call: Callable[[Input], Result], inputs: Iterator[Input]
) -> Iterator[tuple[Input, Result]]:
    running: dict[Future[Result], Input] = {}
    while True:
        for item in islice(inputs, _TASKS_AHEAD * cores() - len(running)):
            running[pool.submit(call, item)] = item
        if not running:
            return
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            yield running.pop(future), future.result()


class _Processes(ExitStack):
    """A worker process for each calling thread, replaced when it dies.

    The standard pools lose every task in flight to one crash, outlive a killed parent, and run
    the user's script again in each worker.
    """

    def __init__(self, function: Callable[..., Any], shared: tuple[Any, ...]) -> None:
        super().__init__()
        self._job = partial(_call, function, shared)
        self._mine = threading.local()
        self._starting = threading.Lock()
        self._closed = False

    def __exit__(self, *error: Any) -> None:
        with self._starting:
            self._closed = True
        super().__exit__(*error)

    def call(self, item: Any) -> Any:
        # One death may be no fault of the task's.
        for _attempt in range(2):
            if getattr(self._mine, "worker", None) is None:
                self._mine.worker = self._start()
            if (answer := _ask(self._mine.worker, item)) is not None:
                result, error = answer
                if error is not None:
                    raise error
                return result
            _stop(self._mine.worker)
            self._mine.worker = None
        return Crash()

    def _start(self) -> subprocess.Popen[bytes]:
        with self._starting:
            if self._closed:
                raise BandkinError("The work was stopped.")
            worker = subprocess.Popen(
                [sys.executable, "-P", "-c", f"import {__name__}; {__name__}._serve()"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)},
                # Ctrl-C is the parent's to handle.
                start_new_session=True,
            )
            self.callback(_stop, worker)
        if _ask(worker, self._job) is None:
            raise BandkinError("A worker process could not start. Check the installation.")
        return worker


def _ask(worker: Any, message: Any) -> tuple[Any, BaseException | None] | None:
    """A worker's result and error, or None if it has died."""
    try:
        pickle.dump(message, worker.stdin)
        worker.stdin.flush()
        return pickle.load(worker.stdout)
    except (EOFError, OSError, ValueError, pickle.UnpicklingError):
        return None


def _stop(worker: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), worker:
        worker.kill()


def _serve() -> None:
    """A worker's life: take the job, then answer each input, until the parent's pipe closes."""
    answers = os.fdopen(os.dup(1), "wb")
    job = pickle.load(sys.stdin.buffer)
    # Decoders print complaints of their own.
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    inputs: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                inputs.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    answer: tuple[Any, BaseException | None] = (None, None)
    while True:
        pickle.dump(answer, answers)
        answers.flush()
        try:
            answer = (job(inputs.get()), None)
        except Exception as error:
            answer = (None, error)


@contextmanager
def _connect(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'bandkin[dask]'") from None
    with ExitStack() as connection:
        # Dask logs a traceback for each fault that it also raises.
        log = logging.getLogger("distributed")
        connection.callback(log.setLevel, log.level)
        log.setLevel(logging.CRITICAL)
        try:
            client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ServiceError(
                f'No Dask scheduler answers at "{address}". Give the address that '
                "`dask scheduler` printed, such as tcp://127.0.0.1:8786."
            ) from error
        yield connection.enter_context(client)


def _on_cluster(
    function: Callable[..., Result], inputs: Iterator[Input], shared: tuple[Any, ...], address: str
) -> Generator[tuple[Input, Result | Crash], None, None]:
    with _connect(address) as client:
        from distributed import KilledWorker, as_completed
        from distributed.comm import CommClosedError

        if not client.nthreads():
            progress.note(f"Waiting for a worker. Start one with: dask worker {address}")
        with warnings.catch_warnings():
            # Scattered data is lost with its workers, but the scheduler can send this again.
            warnings.filterwarnings("ignore", "Sending large graph")
            common = client.submit(pickle.loads, pickle.dumps(shared), pure=False)
        running: dict[Any, Input] = {}
        finished = as_completed(loop=client.loop)
        try:
            while True:
                # Workers may join or leave at any time.
                wanted = _TASKS_AHEAD * max(1, sum(client.nthreads().values()))
                for item in islice(inputs, max(0, wanted - len(running))):
                    future = client.submit(_call_on_cluster, function, common, item, pure=False)
                    running[future] = item
                    finished.add(future)
                if not running:
                    return
                for future in finished.next_batch():
                    try:
                        result = future.result()
                    except KilledWorker:
                        result = Crash()
                    yield running.pop(future), result
        except (CancelledError, CommClosedError) as error:
            raise ServiceError(
                f"The Dask scheduler at {address} has gone. Start it, and run the command again."
            ) from error
        except ImportError as error:
            raise ServiceError(
                f"The cluster at {address} lacks {error.name}. Install bandkin on its machines."
            ) from error
