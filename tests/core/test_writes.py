import asyncio

import pytest

from webpage_assistant.host.openwebui import writes
from webpage_assistant.host.openwebui.writes import Writes


class Database:
    def __init__(self):
        self.writes, self.writers, self.most_writers = [], 0, 0
        self.is_writing, self.is_locked = asyncio.Event(), False

    async def store(self, edits):
        self.writers += 1
        self.most_writers = max(self.most_writers, self.writers)
        self.is_writing.set()
        await asyncio.sleep(0.001)
        self.writers -= 1
        if self.is_locked:
            raise OSError("database is locked")
        self.writes.append(edits)


@pytest.fixture
def database(monkeypatch):
    monkeypatch.setattr(writes, "_database", asyncio.Lock())
    return Database()


async def test_a_write_is_made_without_being_waited_for_and_takes_earlier_ones_along(database):
    answer = Writes(database.store)
    answer.add("reading", after=3600)
    answer.add("read")
    assert not database.is_writing.is_set()
    await asyncio.wait_for(database.is_writing.wait(), 30)
    await answer.finish()
    assert database.writes == [["reading", "read"]]


async def test_answers_write_one_at_a_time(database):
    answers = [Writes(database.store) for _ in range(5)]
    for number, answer in enumerate(answers):
        answer.add(number)
    await asyncio.gather(*(answer.finish() for answer in answers))
    assert (database.writes, database.most_writers) == ([[number] for number in range(5)], 1)


async def test_stopping_an_answer_loses_and_repeats_none_of_its_writes(database):
    answer = Writes(database.store)
    answer.add("status")
    finishing = asyncio.create_task(answer.finish())
    await database.is_writing.wait()
    answer.add("sources")
    finishing.cancel()
    await answer.finish()
    assert database.writes == [["status"], ["sources"]]


async def test_a_refused_write_is_logged_and_made_with_the_next(database, caplog):
    answer = Writes(database.store)
    for edit, is_locked in (("status", True), ("sources", False)):
        database.is_locked = is_locked
        answer.add(edit)
        await answer.finish()
    assert database.writes == [["status", "sources"]]
    assert "could not be stored (OSError)" in caplog.text
