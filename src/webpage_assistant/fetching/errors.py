"""Translates HTTP statuses and aiohttp's errors into our reasons."""

import errno
from http import HTTPStatus

import aiohttp

from webpage_assistant.results import Reason, UnreadableError

_REFUSING_STATUSES = {
    401: "the site asks for a login",
    403: "the site refused this reader",
    429: "the site is limiting requests",
    451: "the site withholds the page for legal reasons",
}
# OpenSSL's X509_V_ERR codes.
_CERTIFICATE_PROBLEMS = {
    9: "certificate not valid yet",
    10: "certificate expired",
    18: "certificate is self-signed",
    19: "certificate is from an untrusted issuer",
    20: "certificate chain is incomplete or its issuer is not trusted",
    21: "certificate chain is incomplete or its issuer is not trusted",
    62: "certificate is for another name",
    64: "certificate is for another address",
}


def status_error(status: int) -> UnreadableError:
    if status in _REFUSING_STATUSES:
        return UnreadableError(Reason.REFUSED, f"{_REFUSING_STATUSES[status]} ({status})")
    # The site's own reason phrase is its text, not ours, so it is never repeated.
    phrase = next((f" {known.phrase}" for known in HTTPStatus if known == status), "")
    reason = Reason.NOT_FOUND if status in (404, 410) else Reason.SITE_ERROR
    return UnreadableError(reason, f"the site answered {status}{phrase}")


def connection_error(error: aiohttp.ClientError | OSError) -> UnreadableError:
    match error:
        case aiohttp.ClientConnectorCertificateError():
            code = getattr(error.certificate_error, "verify_code", 0)
            detail = _CERTIFICATE_PROBLEMS.get(code, "certificate could not be verified")
        case aiohttp.ClientSSLError():
            detail = "no secure connection could be agreed"
        case aiohttp.ClientProxyConnectionError():
            detail = "the proxy could not be reached"
        case aiohttp.ClientHttpProxyError():
            detail = f"the proxy answered {error.status}"
        case aiohttp.ClientConnectorError():
            detail = "connection refused" if error.errno == errno.ECONNREFUSED else "could not connect"
        case aiohttp.ClientPayloadError():
            detail = "the download was cut short"
        case aiohttp.ClientResponseError():
            detail = "the site's answer was not valid HTTP"
        case _:
            detail = "the site closed the connection"
    return UnreadableError(Reason.SITE_ERROR, detail)
