import asyncio
import os
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest

from tests.support import jobs
from tests.support.site import eventually
from webpage_assistant import UnreadableError
from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.fetching import deadline as deadlines
from webpage_assistant.fetching.deadline import Deadline
from webpage_assistant.reading import workers as pool
from webpage_assistant.reading.worker_process import WorkerProcess
from webpage_assistant.reading.workers import Workers


@pytest.fixture
def workers():
    workers = Workers(cores=1)
    workers.keep_warm()
    yield workers
    workers.let_go()


async def run(workers, function, *arguments, seconds=30, user=""):
    """The job's value, or the cause of its failure."""
    try:
        async with Deadline(seconds) as deadline:
            return await workers.run(function, *arguments, deadline=deadline, user=user)
    except UnreadableError as error:
        return error.cause


def has_ended(process_id):
    try:
        return psutil.Process(process_id).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def spinning(note):
    return int(await eventually(lambda: note.exists() and note.read_text()))


@pytest.mark.parametrize("ending", ["deadline", "killed", "stopped"])
async def test_a_spinning_worker_costs_only_its_own_job(workers, tmp_path, ending):
    job = asyncio.create_task(
        run(workers, jobs.spin, tmp_path / "id", seconds=2 if ending == "deadline" else 60)
    )
    process_id = await spinning(tmp_path / "id")
    next_job = asyncio.create_task(run(workers, abs, -1))
    assert await run(workers, abs, -2, user="bystander") == 2
    if ending == "stopped":
        job.cancel()
    else:
        if ending == "killed":
            os.kill(process_id, signal.SIGKILL)
        assert await job == {"deadline": Cause.DEADLINE, "killed": Cause.WORKER_LOST}[ending]
    assert await next_job == 1
    await eventually(lambda: has_ended(process_id))


async def test_an_idle_worker_that_was_killed_costs_nothing(workers):
    process_id = await run(workers, os.getpid)
    os.kill(process_id, signal.SIGKILL)
    await eventually(lambda: has_ended(process_id))
    assert await run(workers, abs, -1) == 1


async def test_a_jobs_faults_become_causes_and_its_output_does_no_harm(workers):
    assert await run(workers, int, "x") == Cause.PROCESSING_FAILED
    assert await run(workers, jobs.chatter) == "a reply"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
async def test_memory_is_capped_and_a_swollen_worker_is_replaced(workers):
    assert await run(workers, bytearray, 2_000_000_000) == Cause.TOO_MUCH_MEMORY
    process_id = await run(workers, jobs.swell)
    await eventually(lambda: has_ended(process_id))


async def test_waiting_has_a_limit_of_its_own(workers, tmp_path, monkeypatch):
    await run(workers, abs, 1)
    busy = asyncio.create_task(run(workers, jobs.wait_for, tmp_path / "go"))
    patient = asyncio.create_task(run(workers, abs, -1, seconds=1))
    await asyncio.sleep(0)
    monkeypatch.setattr(deadlines, "MAX_WAITING_SECONDS", 1.5)
    assert await run(workers, abs, -1) == Cause.SERVER_BUSY
    (tmp_path / "go").touch()
    assert (await busy, await patient) == (None, 1)


async def test_users_take_turns(workers, tmp_path):
    busy = [asyncio.create_task(run(workers, jobs.spin, tmp_path / user, user=user)) for user in "xy"]
    for user in "xy":
        await spinning(tmp_path / user)
    users = "aaabbc"
    times = asyncio.gather(*(run(workers, time.monotonic_ns, user=user) for user in users))
    await asyncio.sleep(0)
    busy[0].cancel()
    assert "".join(user for _, user in sorted(zip(await times, users, strict=True))) == "abcaba"
    busy[1].cancel()


async def test_a_worker_gets_no_secrets(monkeypatch):
    monkeypatch.setenv("WEBUI_SECRET_KEY", "SECRET")
    assert "SECRET" not in str(await run(Workers(), jobs.environment))


async def test_one_worker_stays_warm_until_it_is_let_go(monkeypatch):
    monkeypatch.setattr(pool, "IDLE_SECONDS", 0.2)
    started, workers = [], Workers(cores=2)
    monkeypatch.setattr(pool, "WorkerProcess", lambda: started.append(worker := WorkerProcess()) or worker)

    def own():
        return [worker for worker in started if worker.is_alive]

    workers.keep_warm()
    busy = asyncio.gather(*(run(workers, time.sleep, 60) for _ in range(2)), return_exceptions=True)
    await eventually(lambda: len(own()) == 3)
    busy.cancel()
    await eventually(lambda: len(own()) == 1)
    await asyncio.sleep(0.5)
    await eventually(lambda: len(own()) == 1)
    workers.let_go()
    await eventually(lambda: not own())


async def test_a_thread_serves_one_worker_after_another_and_ends_when_let_go(monkeypatch):
    threads, workers = [], Workers(cores=1)
    monkeypatch.setattr(
        pool, "WorkerProcess", lambda: threads.append(threading.current_thread()) or WorkerProcess()
    )
    workers.keep_warm()
    for _ in range(3):
        assert await run(workers, os._exit, 1) == Cause.WORKER_LOST
    assert len(threads) >= 3 > len(set(threads))
    workers.let_go()
    await eventually(lambda: not any(thread.is_alive() for thread in threads))


async def test_jobs_that_come_one_by_one_stay_with_one_worker(workers, tmp_path):
    busy = asyncio.create_task(run(workers, jobs.wait_for, tmp_path / "go"))
    await asyncio.sleep(0)
    await run(workers, abs, 1, user="another")
    (tmp_path / "go").touch()
    await busy
    process_ids = set()
    for _ in range(4):
        await eventually(lambda: len(workers._idle) == 2)
        process_ids.add(await run(workers, os.getpid))
    assert len(process_ids) == 1


async def test_a_server_that_cannot_start_a_worker_says_so(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/no/such/python")
    assert await run(Workers(), abs, 1) == Cause.NO_WORKER


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it ends only after the longest job's time")
async def test_no_worker_outlives_its_server(tmp_path):
    script = (
        "import asyncio, sys; from tests.core.test_workers import Workers, jobs, run;"
        "asyncio.run(run(Workers(), jobs.spin, sys.argv[1]))"
    )
    with subprocess.Popen([sys.executable, "-c", script, tmp_path / "id"]) as server:  # noqa: ASYNC220
        process_id = await spinning(tmp_path / "id")
        server.kill()
    await eventually(lambda: has_ended(process_id), seconds=10)
