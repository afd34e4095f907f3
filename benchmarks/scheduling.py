"""Running many jobs, here or on Dask. Records come as the jobs end."""

import threading
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from gadgetry.benchmarks.jobs import Job
from gadgetry.benchmarks.results import BenchRecord
from gadgetry.benchmarks.runner import run_job
from gadgetry.support.errors import InputError

_SECONDS_TO_CONNECT = 10

Records = Generator[BenchRecord, None, None]


def locally(jobs: Sequence[Job], at_once: int) -> Records:
    pool, cancelled = ThreadPoolExecutor(at_once), threading.Event()
    try:
        futures = [pool.submit(run_job, job, cancelled.is_set) for job in jobs]
        yield from (future.result() for future in as_completed(futures))
    finally:
        cancelled.set()
        pool.shutdown(cancel_futures=True)


def _run_on_dask_worker(job: Job) -> BenchRecord:
    """Run a job until its task is marked as cancelled, since Dask cannot stop a running task."""
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    return run_job(job, lambda: task.state == "cancelled")


def on_dask(jobs: Sequence[Job], address: str) -> Records:
    """Run the jobs on a cluster, which gives those of a lost worker to another."""
    try:
        import distributed
    except ImportError:
        raise InputError("a scheduler needs Dask; run: pip install distributed") from None
    try:
        client = distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers here: {error}", source=address) from None
    with client:
        job_of = dict(zip(client.map(_run_on_dask_worker, jobs, pure=False), jobs, strict=True))
        for future in distributed.as_completed(job_of, loop=client.loop):
            try:
                record = future.result()
            except Exception as error:  # nothing was measured, so a resumed run should try again
                raise InputError(f"Dask cannot run a job: {error}", source=address) from None
            del job_of[future]
            yield record
