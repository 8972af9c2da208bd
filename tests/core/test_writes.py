import asyncio

import pytest

from webpage_assistant.host.openwebui import writes
from webpage_assistant.host.openwebui.writes import Writes


class Database:
    def __init__(self):
        self.rows, self.writers, self.most_writers = [], 0, 0
        self.has_rows = asyncio.Event()

    def write(self, row):
        async def write():
            self.writers += 1
            self.most_writers = max(self.most_writers, self.writers)
            await asyncio.sleep(0.001)
            self.writers -= 1
            self.rows.append(row)
            self.has_rows.set()

        return write


@pytest.fixture
def database(monkeypatch):
    monkeypatch.setattr(writes, "_database", asyncio.Lock())
    return Database()


async def test_a_write_is_made_without_being_waited_for(database):
    Writes().add(database.write("status"))
    assert database.rows == []
    await asyncio.wait_for(database.has_rows.wait(), 30)
    assert database.rows == ["status"]


async def test_answers_write_one_at_a_time_and_each_in_its_order(database):
    answers = [Writes() for _ in range(5)]
    for step in range(3):
        for number, answer in enumerate(answers):
            answer.add(database.write((number, step)))
    await asyncio.gather(*(answer.finish() for answer in answers))
    assert [[step for owner, step in database.rows if owner == n] for n in range(5)] == [[0, 1, 2]] * 5
    assert database.most_writers == 1


async def test_stopping_an_answer_loses_none_of_its_writes(database):
    answer = Writes()
    for row in ("status", "sources"):
        answer.add(database.write(row))
    finishing = asyncio.create_task(answer.finish())
    await database.has_rows.wait()
    finishing.cancel()
    await answer.finish()
    assert database.rows == ["status", "sources"]
