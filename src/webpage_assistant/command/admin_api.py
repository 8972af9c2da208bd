"""Open WebUI's HTTP API, with errors that say what to do."""

import json
from contextlib import suppress
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import HTTPRedirectHandler, Request, build_opener

from webpage_assistant.command.errors import CommandError

_API_TIMEOUT_SECONDS = 120


class _NoRedirects(HTTPRedirectHandler):
    """urllib would take the admin's token along to wherever a redirect points."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


class RefusedError(CommandError):
    """Open WebUI answered with an error status."""


class AdminApi:
    def __init__(self, url: str, token: str) -> None:
        if not url.lower().startswith(("http://", "https://")):
            raise CommandError(f"--url must start with http:// or https://, as in http://{url}")
        self.url = url.rstrip("/")
        self.token = token

    def call(self, path: str, payload: object = None) -> Any:
        """A POST if there is a payload, otherwise a GET."""
        headers = {"Content-Type": "application/json"}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        data = None if payload is None else json.dumps(payload).encode()
        try:
            request = Request(self.url + path, data, headers)
            with build_opener(_NoRedirects).open(request, timeout=_API_TIMEOUT_SECONDS) as response:
                return json.load(response)
        except HTTPError as error:
            with error:
                raise RefusedError(self._explain(path, error)) from None
        except json.JSONDecodeError:
            raise CommandError(self._not_open_webui) from None
        except (OSError, HTTPException, ValueError) as error:
            reason = getattr(error, "reason", None) or type(error).__name__
            raise CommandError(f"cannot reach {self.url} ({reason}); check --url") from None

    def host_version(self) -> str:
        answer = self.call("/api/version")
        if not isinstance(answer, dict) or "version" not in answer:
            raise CommandError(self._not_open_webui)
        return str(answer["version"])

    @property
    def _not_open_webui(self) -> str:
        return f"{self.url} does not answer like Open WebUI; give the address of its start page as --url"

    def _explain(self, path: str, error: HTTPError) -> str:
        if error.code in (401, 403) and self.token:
            return "Open WebUI refused the token; set OPEN_WEBUI_TOKEN to an admin's, or unset it to sign in"
        if 300 <= error.code < 400:
            return f"{self.url} redirects to {error.headers['Location']}; give the final address as --url"
        if path == "/api/version":
            return self._not_open_webui
        detail = error.read(2000).decode(errors="replace")
        with suppress(ValueError, LookupError, TypeError):
            detail = str(json.loads(detail)["detail"])
        return f"Open WebUI answered {error.code} to {path}: {' '.join(detail.split())[:300]}"
