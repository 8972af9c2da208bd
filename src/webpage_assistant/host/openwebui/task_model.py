"""One short question to the host's task model."""

import asyncio
import logging

from webpage_assistant.composing.queries import REPLY_SCHEMA
from webpage_assistant.host.openwebui.chat import Chat
from webpage_assistant.host.openwebui.internals import call_model, query_task, side_request
from webpage_assistant.host.openwebui.windows import AnsweringModel

TASK_SECONDS = 10
# Only for Ollama: elsewhere a limit would be used up by reasoning that cannot be switched off.
_BRIEF_JSON = {"num_predict": 150, "think": False, "format": REPLY_SCHEMA}
log = logging.getLogger("webpage_assistant")


async def ask_task_model(chat: Chat, model: AnsweringModel, prompt: str, status: str) -> str:
    """Empty if queries are switched off, or the model fails, is slow or is not the user's to use."""
    models = chat.request.app.state.MODELS
    try:
        if not (body := await query_task(models, model.id)):
            return ""
        body["messages"] = [{"role": "user", "content": prompt}]
        if (models.get(body["model"]) or {}).get("owned_by") == "ollama":
            loading = model.loading_options if body["model"] == model.id else None
            body["options"] = _BRIEF_JSON | (body.get("options") or {}) | (loading or {})
        await chat.show_status(status, done=False)
        call = call_model(side_request(chat.request), body, chat.user, bypass_system_prompt=True)
        reply = await asyncio.wait_for(call, TASK_SECONDS)
        return str(reply["choices"][0]["message"]["content"] or "")
    except Exception as error:
        log.warning("the task model gave no queries (%s)", type(error).__name__)
        return ""
