import mmap
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from types import SimpleNamespace

import psutil
import pytest

from proofcheck.pipeline import capacity, workers
from proofcheck.pipeline.tasks import Finding

METHODS = sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods()))
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits allocations")


@dataclass
class Behave:
    how: str
    seconds: float = 20

    def run(self):
        yield Finding(samples=os.getpid(), remaining=os.environ["OPENBLAS_NUM_THREADS"])
        if self.how == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        if self.how == "interrupt":
            os.kill(os.getpid(), signal.SIGINT)
        bytes({"allocate": 10**8, "leap": 10**9}.get(self.how, 0))
        if self.how == "grow":  # in new pages, since a forked worker's heap may have room that it inherited
            ballast = mmap.mmap(-1, 80 << 20)
            ballast.write(b"x" * len(ballast))
        if self.how in ("grow", "hang"):
            time.sleep(60)


def finish(pool, task):
    pool.submit(task, None)
    while not (ended := pool.collect()):
        pass
    return ended[0][1]


@pytest.fixture(autouse=True)
def no_spare_worker(monkeypatch):
    monkeypatch.setattr(workers, "_spare", {})
    yield
    for worker in workers._spare.values():
        worker.kill()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("task", "why"),
    [
        pytest.param(Behave("hang", 0.1), "time limit", id="hang"),
        pytest.param(Behave("crash"), "crashed", id="crash"),
        pytest.param(Behave("grow"), "memory limit", id="grow"),
        pytest.param(Behave("leap"), "memory limit", id="leap", marks=on_linux),
    ],
)
def test_a_fault_costs_one_task_and_keeps_what_was_learnt(monkeypatch, method, task, why):
    monkeypatch.setenv("PROOFCHECK_START_METHOD", method)
    with workers.Pool(1) as pool:
        before = finish(pool, Behave("well"))
        with monkeypatch.context() as patch:
            if task.how == "grow":
                patch.setattr(workers, "MAX_MEMORY", pool._workers[0].own_memory() + (40 << 20))
            faulty = finish(pool, task)
        after = finish(pool, Behave("interrupt"))
    assert why in faulty.troubles[0]
    assert before.samples == faulty.samples != after.samples  # the worker was reused, then replaced
    assert (after.troubles, after.remaining) == ([], "1")
    assert not psutil.pid_exists(faulty.samples)
    assert psutil.pid_exists(after.samples) == (method == "spawn")


def test_a_spawned_worker_serves_the_next_run_in_the_same_folder(monkeypatch, tmp_path):
    def process_of_a_run():
        with workers.Pool(1) as pool:
            return finish(pool, Behave("well")).samples

    monkeypatch.setenv("PROOFCHECK_START_METHOD", "spawn")
    first, second = process_of_a_run(), process_of_a_run()
    monkeypatch.chdir(tmp_path)
    assert first == second != process_of_a_run()
    assert not psutil.pid_exists(first)


@on_linux
def test_a_forked_worker_is_not_charged_for_what_its_parent_has_reserved_or_filled(monkeypatch):
    monkeypatch.setenv("PROOFCHECK_START_METHOD", "fork")
    for limit in ("MAX_MEMORY", "_RETIREMENT"):
        monkeypatch.setattr(workers, limit, 150 * 10**6)
    with mmap.mmap(-1, 2 * 10**9, flags=mmap.MAP_PRIVATE) as reserved, workers.Pool(1) as pool:
        reserved.write(bytes(200 * 10**6))
        first, second = finish(pool, Behave("allocate")), finish(pool, Behave("well"))
    assert (first.troubles, first.samples) == ([], second.samples)


def test_an_interrupted_run_keeps_no_worker(monkeypatch):
    monkeypatch.setenv("PROOFCHECK_START_METHOD", "spawn")
    with pytest.raises(KeyboardInterrupt), workers.Pool(1) as pool:
        process = finish(pool, Behave("well")).samples
        raise KeyboardInterrupt
    assert not psutil.pid_exists(process)


def test_a_busy_worker_ends_when_its_parent_is_killed():
    script = """if True:
        import functools, types
        from proofcheck.pipeline.workers import Pool

        hang = "import sys, time; print('busy', file=sys.stderr, flush=True); time.sleep(1000)"
        pool = Pool(1)
        pool.submit(types.SimpleNamespace(seconds=1000, run=functools.partial(exec, hang)), None)
        while not pool.collect():
            pass
    """
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE, text=True) as run:
        first = run.stderr.readline()
        run.kill()
        assert (first, run.communicate(timeout=60)[1]) == ("busy\n", "")  # the pipe is open while the worker lives


def output_of(script):
    environment = {name: value for name, value in os.environ.items() if not name.endswith("_THREADS")}
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=environment)
    assert done.stderr == ""
    return done.stdout.split()


@on_linux
def test_a_check_leaves_the_libraries_their_threads():
    count = "import numpy, psutil, scipy.linalg; print(psutil.Process().num_threads())"
    checking = "import proofcheck as pc; assert pc.check(pc.read_claim('c', show='x**2 >= 0'))"
    assert output_of(f"{checking}; {count}") == output_of(count)


@on_linux
def test_claims_can_be_checked_in_a_process_pool_and_in_threads():
    script = """if True:
        import multiprocessing.pool, proofcheck as pc

        def verdict(show):
            return pc.check(pc.read_claim("c", show=show), timeout=60).verdict

        for pool in (lambda: multiprocessing.get_context("fork").Pool(1), lambda: multiprocessing.pool.ThreadPool(2)):
            with pool() as running:
                print(*running.map(verdict, ["x**2 >= 0", "x**2 > 0"]))
    """
    assert output_of(script) == ["proved", "refuted"] * 2


@pytest.mark.parametrize(
    ("membership", "files", "count"),
    [
        ("0::/", {"cpu.max": "max 100000", "memory.max": "max"}, 100),
        ("0::/", {"cpu.max": "250000 100000"}, 2),
        ("0::/", {"cpu.max": "50000 100000"}, 1),
        ("0::/pod/box", {"pod/cpu.max": "300000 100000", "pod/box/cpu.max": "800000 100000"}, 3),
        ("0::/box", {"box/memory.max": "4000000000"}, 5),
        ("3:cpu,cpuacct:/docker/1", {"cpu/cpu.cfs_quota_us": "400000", "cpu/cpu.cfs_period_us": "100000"}, 4),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 100),
        ("4:memory:/box", {"memory/box/memory.limit_in_bytes": "500000000"}, 1),
    ],
)
def test_the_default_number_of_workers_fits_a_container(monkeypatch, tmp_path, membership, files, count):
    for name, content in {"self": membership, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content + "\n")
    monkeypatch.setattr(capacity, "_MEMBERSHIP", tmp_path / "self")
    monkeypatch.setattr(capacity, "_GROUPS", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(100), raising=False)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=10**12))
    monkeypatch.setattr(sys, "platform", "linux")
    assert (capacity.worker_count(10, None), capacity.worker_count(10, 70)) == (count, 70)
    monkeypatch.setattr(sys, "platform", "win32")
    assert (capacity.worker_count(10, None), capacity.worker_count(10, 70)) == (min(count, 61), 61)
