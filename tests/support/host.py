"""The generated plugin files inside a real Open WebUI, and ways to talk to it as a caller."""

import json
import uuid
from dataclasses import dataclass, field
from pathlib import Path
from urllib.request import Request, urlopen

import psutil

from examples.open_webui import ADMIN_EMAIL, hide_changelog, stand_in_settings
from examples.stand_in import MODEL_ID
from tests.support.site import eventually
from webpage_assistant.command.admin_api import AdminApi
from webpage_assistant.command.bundling.plugins import PLUGINS
from webpage_assistant.host.openwebui.messages import text_of
from webpage_assistant.host.valves.plugins import FILTER_ID, PIPE_ID

ROOT = Path(__file__).parents[2]
PASSWORD = "a-test-password"
EVERYONE = [{"principal_type": "user", "principal_id": "*", "permission": "read"}]
SET_UPS = ("pipe", "filter", "both")
BACK_ENDS = (MODEL_ID, "stand-in-ollama", "stand-in-responses")


def three_back_ends(url):
    return stand_in_settings(url) | {
        "ENABLE_OLLAMA_API": "true",
        "OLLAMA_BASE_URL": url,
        "OPENAI_API_BASE_URLS": f"{url}/v1;{url}/responses/v1",
        "OPENAI_API_KEYS": "unused;unused",
        **dict.fromkeys(
            (
                f"ENABLE_{name}"
                for name in ("CHANNELS", "WEB_SEARCH", "SUBAGENTS", "AUTOMATIONS", "TOOL_PERMISSIONS")
            ),
            "true",
        ),
    }


class Workbench:
    def __init__(self, host, model):
        self.url, self.log, self.model = host.url, host.log, model
        self.admin = host.sign_in(ADMIN_EMAIL, PASSWORD)
        self.allowed = ""

    def install_plugin_files(self):
        for plugin in PLUGINS:
            self.add_function(plugin.id, (ROOT / plugin.path).read_text(), plugin.name)
        connections = self.admin.call("/openai/config") | {
            "OPENAI_API_CONFIGS": {"1": {"api_type": "responses"}}
        }
        self.admin.call("/openai/config/update", connections)
        self.import_models(
            [{"id": name, "name": name, "access_grants": EVERYONE} for name in (*BACK_ENDS, PIPE_ID)]
        )

    def add_function(self, function_id, content, name="Probe"):
        form = {"id": function_id, "name": name, "meta": {}, "content": content}
        self.admin.call("/api/v1/functions/create", form)
        self.admin.call(f"/api/v1/functions/id/{function_id}/toggle", {})

    def import_models(self, models):
        self.admin.call("/api/v1/models/import", {"models": models})
        self.admin.call("/api/models?refresh=true")

    def set_valves(self, model=MODEL_ID, **valves):
        for plugin_id in (PIPE_ID, FILTER_ID):
            given = {"allowed_private_hosts": self.allowed, "model": model} | valves
            self.admin.call(f"/api/v1/functions/id/{plugin_id}/valves/update", given)

    def profile(self, set_up, *, back_end=MODEL_ID, meta=None, params=None, **valves):
        """A new profile on the Pipe, the Filter, both, or neither ("stock"). Sets the valves too."""
        self.set_valves(back_end, **valves)
        profile_id = f"{set_up}-{uuid.uuid4().hex[:8]}"
        profile = {
            "id": profile_id,
            "name": "Reader",
            "base_model_id": PIPE_ID if set_up in ("pipe", "both") else back_end,
            "meta": {"filterIds": [FILTER_ID] if set_up in ("filter", "both") else []} | (meta or {}),
            "params": {"system": "PROFILE INSTRUCTIONS"} | (params or {}),
            "access_grants": EVERYONE,
        }
        self.import_models([profile])
        return profile_id

    def new_user(self):
        account = {
            "name": "User",
            "email": f"{uuid.uuid4().hex}@example.com",
            "password": PASSWORD,
            "role": "user",
        }
        api = AdminApi(self.url, self.admin.call("/api/v1/auths/add", account)["token"])
        hide_changelog(api)
        return api

    @property
    def process(self):
        port = self.url.rpartition(":")[2]
        return next(child for child in psutil.Process().children() if port in child.cmdline())

    @property
    def workers(self):
        return [child for child in self.process.children() if "worker" in " ".join(child.cmdline())]

    @property
    def prompts(self):
        return [prompt for prompt in self.model.prompts if not prompt.is_background_task]

    @property
    def prompt(self):
        return self.prompts[-1]


def replace_plugins(host, *, as_new_version):
    """Saves both again. A new version is a copy of its own, with empty caches, as after a restart."""
    mark = f"# {uuid.uuid4().hex}\n" * as_new_version
    for plugin in PLUGINS:
        content = (
            (ROOT / plugin.path).read_text().replace("\nimport hashlib\n", f"\nimport hashlib\n{mark}", 1)
        )
        form = {"id": plugin.id, "name": plugin.name, "meta": {}, "content": content}
        host.admin.call(f"/api/v1/functions/id/{plugin.id}/update", form)


def run_in_host(host, expression):
    """The JSON value of a Python expression in the host's process."""
    function_id = f"probe_{uuid.uuid4().hex}"
    content = f"import gc, json, sys\nclass Filter:\n    value = {expression}\n"
    content += "    from pydantic import create_model\n"
    content += "    Valves = create_model('Valves', value=(str, json.dumps(value)))\n"
    host.add_function(function_id, content)
    spec = host.admin.call(f"/api/v1/functions/id/{function_id}/valves/spec")
    host.admin.call(f"/api/v1/functions/id/{function_id}/toggle", {})
    return json.loads(spec["properties"]["value"]["default"])


def post(api, path, data, content_type="application/json"):
    headers = {"Authorization": f"Bearer {api.token}", "Content-Type": content_type}
    return urlopen(Request(api.url + path, data, headers), timeout=90)


def stream_events(api, body):
    with post(api, "/api/chat/completions", json.dumps(body | {"stream": True}).encode()) as response:
        for line in response:
            if line.startswith(b"data: {"):
                yield json.loads(line[5:])


def text_in(event):
    if event.get("type") == "response.output_text.delta":
        return event["delta"]
    return "".join(choice.get("delta", {}).get("content") or "" for choice in event.get("choices") or [])


def ask(api, profile, *texts, stream=True, **extra):
    """A plain API call. `texts` alternate between the user and the assistant."""
    messages = [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(texts)]
    body = {"model": profile, "messages": messages, **extra}
    if stream:
        return "".join(map(text_in, stream_events(api, body)))
    return api.call("/api/chat/completions", body | {"stream": False})["choices"][0]["message"]["content"]


def upload(api, name, text):
    part = (
        f'--x\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\nContent-Type: text/plain'
    )
    data = f"{part}\r\n\r\n{text}\r\n--x--\r\n".encode()
    with post(
        api, "/api/v1/files/?process_in_background=false", data, "multipart/form-data; boundary=x"
    ) as response:
        file = json.load(response)
    return {"type": "file", "id": file["id"], "name": name, "file": file, "url": file["id"]}


def knowledge_base(api, text):
    """Returns what a profile lists under `knowledge`."""
    base = api.call(
        "/api/v1/knowledge/create", {"name": "Notes", "description": "", "access_grants": EVERYONE}
    )
    api.call(
        f"/api/v1/knowledge/{base['id']}/file/add", {"file_id": upload(api, "knowledge.txt", text)["id"]}
    )
    return {"type": "collection", "id": base["id"], "name": "Notes"}


def attachment(url, host_text):
    """What the interface sends for a `#` page."""
    file = {"data": {"content": host_text}, "meta": {"name": url, "source": url}}
    return {"type": "text", "name": url, "url": url, "context": "full", "file": file}


@dataclass(frozen=True)
class Answer:
    message: dict

    @property
    def text(self):
        return text_of(self.message)

    @property
    def statuses(self):
        return [
            status["description"]
            for status in self.message.get("statusHistory") or []
            if "description" in status
        ]

    @property
    def chips(self):
        """The text behind each number, numbered as the interface does."""
        texts = {}
        for source in self.message.get("sources") or []:
            for document, metadata in zip(source["document"], source["metadata"], strict=True):
                texts[metadata["source"]] = texts.get(metadata["source"], "") + document
        return dict(enumerate(texts.values(), 1))


@dataclass
class SavedChat:
    """Sends what the interface sends, from a session whose tab is closed."""

    api: AdminApi
    profile: str
    id: str = ""
    last_id: str | None = None
    files: list = field(default_factory=list)

    def start(self, text, files=(), message=None, beside=(), **extra):
        self.files += files
        user = {
            "id": str(uuid.uuid4()),
            "parentId": self.last_id,
            "role": "user",
            "content": text,
            "files": list(files),
        }
        self.last_id = str(uuid.uuid4())
        self.body = {
            "model": self.profile,
            "stream": True,
            "messages": [],
            "files": self.files,
            "id": self.last_id,
            "parent_id": user["parentId"],
            "user_message": user | (message or {}),
            "session_id": "closed",
        }
        if beside:
            others = [{"model_id": profile, "message_id": str(uuid.uuid4())} for profile in beside]
            self.body["message_ids"] = [{"model_id": self.profile, "message_id": self.last_id}, *others]
        started = self.api.call("/api/chat/completions", self.body | {"chat_id": self.id} | extra)
        self.id = started["chat_id"]
        return started

    @classmethod
    def latest(cls, api):
        chat_id = api.call("/api/v1/chats/")[0]["id"]
        return cls(api, "", chat_id, api.call(f"/api/v1/chats/{chat_id}")["chat"]["history"]["currentId"])

    def stored(self):
        return Answer(self.api.call(f"/api/v1/chats/{self.id}")["chat"]["history"]["messages"][self.last_id])

    async def answer(self):
        await eventually(lambda: not self.api.call(f"/api/tasks/chat/{self.id}")["task_ids"], seconds=60)
        return self.stored()

    async def approve_tool_calls(self):
        """Approves one call after another, until the answer is complete."""
        while waiting := [
            item for item in (await self.answer()).message["output"] if item.get("status") == "pending"
        ]:
            decision = {"call_id": waiting[0]["call_id"], "action": "approve"}
            self.api.call(f"/api/v1/chats/{self.id}/messages/{self.last_id}/resolve", decision)
        return await self.answer()

    async def send(self, text, files=(), **extra):
        self.start(text, files, **extra)
        return await self.answer()
