"""Gets an admin's access to Open WebUI: by a token in the environment, or by asking."""

import os
import sys
from getpass import getpass

from webpage_assistant.command.admin_api import AdminApi, RefusedError
from webpage_assistant.command.errors import CommandError
from webpage_assistant.host.openwebui.internals import Json, too_old

_USE_A_TOKEN = "set OPEN_WEBUI_TOKEN to an admin's token or API key"


def signed_in(url: str) -> AdminApi:
    """Makes sure first that a supported Open WebUI is there, so that no secret goes to a mistyped address."""
    api = AdminApi(url, "")
    if problem := too_old(api.host_version()):
        raise CommandError(problem)
    api.token = os.getenv("OPEN_WEBUI_TOKEN", "").strip() or _sign_in(api)
    return api


def _sign_in(api: AdminApi) -> str:
    account = {"email": "", "password": ""}
    if api.call("/api/config")["features"]["auth"]:
        account["email"] = _ask(f"Email of an admin of {api.url}: ").strip()
        account["password"] = _ask("Password: ", is_secret=True)
    try:
        session: Json = api.call("/api/v1/auths/signin", account)
        if session.get("next_step") == "verify":
            code = "".join(_ask("Code from your authenticator app: ").split())
            answer = {"challenge_token": session["challenge_token"], "code": code}
            session = api.call("/api/v1/auths/mfa/verify", answer)
    except RefusedError as error:
        raise CommandError(f"could not sign in; try again, or {_USE_A_TOKEN}. {error}") from None
    if "token" not in session:
        raise CommandError("this account must set up its authenticator first; sign in once in a browser")
    if session["role"] != "admin":
        raise CommandError(f"{session['email']} is not an admin")
    return str(session["token"])


def _ask(question: str, *, is_secret: bool = False) -> str:
    try:
        if not sys.stdin.isatty():
            return input()
        if is_secret:
            return getpass(question)
        print(question, end="", file=sys.stderr, flush=True)
        return input()
    except (EOFError, OSError):
        raise CommandError(f"run this in a terminal to sign in, or {_USE_A_TOKEN}") from None
