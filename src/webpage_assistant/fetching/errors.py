"""Translates HTTP statuses and aiohttp's errors into our reasons."""

import errno
from http import HTTPStatus

import aiohttp

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.results import UnreadableError

_STATUS_CAUSES = {
    401: Cause.LOGIN_STATUS,
    403: Cause.FORBIDDEN_STATUS,
    404: Cause.MISSING_STATUS,
    410: Cause.MISSING_STATUS,
    429: Cause.RATE_LIMITED,
    451: Cause.LEGALLY_WITHHELD,
}
# By OpenSSL's X509_V_ERR code.
_CERTIFICATE_CAUSES = {
    9: Cause.CERTIFICATE_NOT_YET_VALID,
    10: Cause.CERTIFICATE_EXPIRED,
    18: Cause.CERTIFICATE_SELF_SIGNED,
    19: Cause.CERTIFICATE_UNTRUSTED,
    20: Cause.CERTIFICATE_INCOMPLETE,
    21: Cause.CERTIFICATE_INCOMPLETE,
    62: Cause.CERTIFICATE_OTHER_NAME,
    64: Cause.CERTIFICATE_OTHER_ADDRESS,
}


def status_error(status: int) -> UnreadableError:
    # The site's own reason phrase is its text, not ours, so it is never repeated.
    phrase = next((f" {known.phrase}" for known in HTTPStatus if known == status), "")
    return UnreadableError(_STATUS_CAUSES.get(status, Cause.ERROR_STATUS), status=f"{status}{phrase}")


def connection_error(error: aiohttp.ClientError | OSError) -> UnreadableError:
    match error:
        case aiohttp.ClientConnectorCertificateError():
            code = getattr(error.certificate_error, "verify_code", 0)
            cause = _CERTIFICATE_CAUSES.get(code, Cause.CERTIFICATE_UNVERIFIED)
        case aiohttp.ClientSSLError():
            cause = Cause.NO_SECURE_CONNECTION
        case aiohttp.ClientProxyConnectionError():
            cause = Cause.PROXY_UNREACHABLE
        case aiohttp.ClientHttpProxyError():
            return UnreadableError(Cause.PROXY_REFUSED, status=error.status)
        case aiohttp.ClientConnectorError():
            cause = Cause.CONNECTION_REFUSED if error.errno == errno.ECONNREFUSED else Cause.NO_CONNECTION
        case aiohttp.ClientPayloadError():
            cause = Cause.CUT_SHORT
        case aiohttp.ClientResponseError():
            cause = Cause.INVALID_HTTP
        case _:
            cause = Cause.CONNECTION_CLOSED
    return UnreadableError(cause)
