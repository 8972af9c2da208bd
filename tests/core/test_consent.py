import asyncio

from webpage_assistant.host.openwebui import chat


async def test_a_card_that_nobody_answers_runs_out(monkeypatch):
    monkeypatch.setattr(chat, "CARD_SECONDS", 0.01)
    metadata = {"chat_id": "c", "message_id": "m", "session_id": "s"}
    waiting = chat.Chat(None, {}, metadata, {}, lambda _card: asyncio.Event().wait())
    assert await waiting.confirm({}) is None
