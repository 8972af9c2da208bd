"""Why a link was not read: the public reasons, and the causes that each covers."""

from enum import Enum, StrEnum, unique


class Reason(StrEnum):
    INVALID_ADDRESS = "invalid_address"
    NOT_HTTP = "not_http"
    PRIVATE_ADDRESS = "private_address"
    NOT_FOUND = "not_found"
    REFUSED = "refused"
    SITE_ERROR = "site_error"
    TIMEOUT = "timeout"
    NOT_A_PAGE = "not_a_page"
    NO_TEXT = "no_text"
    OVER_LIMIT = "over_limit"
    TOO_LARGE = "too_large"
    NOT_ALLOWED = "not_allowed"


REASON_LABELS = {
    Reason.INVALID_ADDRESS: "Not a valid web address",
    Reason.NOT_HTTP: "Not an http or https link",
    Reason.PRIVATE_ADDRESS: "Internal or private address",
    Reason.NOT_FOUND: "Page does not exist",
    Reason.REFUSED: "Access refused",
    Reason.SITE_ERROR: "Site error",
    Reason.TIMEOUT: "Took too long",
    Reason.NOT_A_PAGE: "Not a web page",
    Reason.NO_TEXT: "No readable text",
    Reason.OVER_LIMIT: "Over the link limit",
    Reason.TOO_LARGE: "Page too large",
    Reason.NOT_ALLOWED: "Not allowed",
}
# Hints for the command and the library. In a chat, the advice under the link takes their place.
_ALLOWING = "; an admin can add it to allowed_private_hosts"
_ATTACHING = "; attach the file to the chat instead"
_BLANK = "the page is blank without JavaScript"


@unique
class Cause(Enum):
    """A reason, and the wording of its detail. Chats store a cause's name, so names stay as they are."""

    def __init__(self, reason: Reason, wording: str) -> None:
        self.reason = reason
        self.wording = wording

    ADDRESS_TOO_LONG = Reason.INVALID_ADDRESS, "it is longer than {limit:,} characters"
    NO_SCHEME = Reason.INVALID_ADDRESS, "it does not start with http:// or https://"
    NO_HOST = Reason.INVALID_ADDRESS, "it has no host name"
    MALFORMED_HOST = Reason.INVALID_ADDRESS, "its host name or port is malformed"
    PORT_OUT_OF_RANGE = Reason.INVALID_ADDRESS, "its port is out of range"
    BROKEN_CHARACTER = Reason.INVALID_ADDRESS, "it holds a broken character"

    OTHER_SCHEME = Reason.NOT_HTTP, "{scheme} links are never opened"
    REDIRECT_TO_OTHER_SCHEME = Reason.NOT_HTTP, "it redirects to something that is not a web address"

    INTERNAL_NAME = Reason.PRIVATE_ADDRESS, f"{{host}} is an internal name{_ALLOWING}"
    PRIVATE_ADDRESS = Reason.PRIVATE_ADDRESS, f"{{host}} has a {{verdict}} address{_ALLOWING}"
    VPN_ADDRESS = (
        Reason.PRIVATE_ADDRESS,
        f"{{host}} is in 198.18.0.0/15, into which some VPNs map every name{_ALLOWING}",
    )
    PRIVATE_FROM_PUBLIC = Reason.PRIVATE_ADDRESS, "{host} is internal, and a public page may not lead there"

    NO_SUCH_HOST = Reason.NOT_FOUND, "there is no host named {host}"
    MISSING_STATUS = Reason.NOT_FOUND, "the site answered {status}"
    MISSING_NOTICE = Reason.NOT_FOUND, "the site showed a page-not-found notice"

    LOGIN_STATUS = Reason.REFUSED, "the site asks for a login (401)"
    FORBIDDEN_STATUS = Reason.REFUSED, "the site refused this reader (403)"
    RATE_LIMITED = Reason.REFUSED, "the site is limiting requests (429)"
    LEGALLY_WITHHELD = Reason.REFUSED, "the site withholds the page for legal reasons (451)"
    BOT_CHECK = Reason.REFUSED, "the site showed a bot check"
    CONSENT_WALL = Reason.REFUSED, "the site asked for consent to cookies first"
    PAYWALL = Reason.REFUSED, "the page is behind a paywall"
    TRANSCRIPT_REFUSED = Reason.REFUSED, "YouTube refused this server the transcript"
    LOCKED_PDF = Reason.REFUSED, "the PDF is locked with a password"
    PDF_CIPHER = Reason.REFUSED, "the PDF is encrypted in a way that this server cannot open"
    LOGIN_WALL = Reason.REFUSED, "the site asked for a login"

    ERROR_STATUS = Reason.SITE_ERROR, "the site answered {status}"
    SILENT_NAME_SERVER = Reason.SITE_ERROR, "the name server gave no answer for {host}"
    CONNECTION_REFUSED = Reason.SITE_ERROR, "connection refused"
    NO_CONNECTION = Reason.SITE_ERROR, "could not connect"
    CONNECTION_CLOSED = Reason.SITE_ERROR, "the site closed the connection"
    NO_SECURE_CONNECTION = Reason.SITE_ERROR, "no secure connection could be agreed"
    CERTIFICATE_NOT_YET_VALID = Reason.SITE_ERROR, "certificate not valid yet"
    CERTIFICATE_EXPIRED = Reason.SITE_ERROR, "certificate expired"
    CERTIFICATE_SELF_SIGNED = Reason.SITE_ERROR, "certificate is self-signed"
    CERTIFICATE_UNTRUSTED = Reason.SITE_ERROR, "certificate is from an untrusted issuer"
    CERTIFICATE_INCOMPLETE = Reason.SITE_ERROR, "certificate chain is incomplete or its issuer is not trusted"
    CERTIFICATE_OTHER_NAME = Reason.SITE_ERROR, "certificate is for another name"
    CERTIFICATE_OTHER_ADDRESS = Reason.SITE_ERROR, "certificate is for another address"
    CERTIFICATE_UNVERIFIED = Reason.SITE_ERROR, "certificate could not be verified"
    PROXY_UNREACHABLE = Reason.SITE_ERROR, "the proxy could not be reached"
    PROXY_REFUSED = Reason.SITE_ERROR, "the proxy answered {status}"
    INVALID_HTTP = Reason.SITE_ERROR, "the site's answer was not valid HTTP"
    CUT_SHORT = Reason.SITE_ERROR, "the download was cut short"
    DAMAGED_COMPRESSION = Reason.SITE_ERROR, "the site sent damaged compressed data"
    DAMAGED_PDF = Reason.SITE_ERROR, "the PDF is damaged"
    UNOFFERED_COMPRESSION = Reason.SITE_ERROR, "the site sent {encoding} compression, which was not offered"
    REDIRECT_LOOP = Reason.SITE_ERROR, "a redirect loop, or over {limit} redirects"
    BROKEN_REDIRECT = Reason.SITE_ERROR, "it redirects to a malformed address"
    PROCESSING_FAILED = Reason.SITE_ERROR, "it could not be processed ({error})"
    WORKER_LOST = Reason.SITE_ERROR, "the process that was reading it ended"
    NO_WORKER = Reason.SITE_ERROR, "this server could not start a process to read it; its log says why"

    DEADLINE = Reason.TIMEOUT, "not finished after {seconds} seconds"
    PDF_TOO_SLOW = Reason.TIMEOUT, "time ran out before any text of the PDF was read"
    STILL_LOADING = Reason.TIMEOUT, "the page was still loading its text when time ran out"
    SERVER_BUSY = Reason.TIMEOUT, "this server was too busy to process it within {seconds} seconds"

    PDF = Reason.NOT_A_PAGE, f"it is a PDF{_ATTACHING}"
    NO_PYPDF = Reason.NOT_A_PAGE, "it is a PDF, and this server has no pypdf package that can read it"
    IMAGE = Reason.NOT_A_PAGE, f"it is an image{_ATTACHING}"
    MEDIA_FILE = Reason.NOT_A_PAGE, f"it is a media file{_ATTACHING}"
    ARCHIVE = Reason.NOT_A_PAGE, f"it is an archive or office document{_ATTACHING}"
    DOWNLOAD = Reason.NOT_A_PAGE, f"it is a download{_ATTACHING}"

    NO_MAIN_TEXT = Reason.NO_TEXT, "the page has no main text"
    PDF_SCAN = Reason.NO_TEXT, "the PDF holds no text; it may be a scan"
    PDF_FONTS = Reason.NO_TEXT, "the PDF's fonts do not say which letters they draw"
    NO_TRANSCRIPT = (
        Reason.NO_TEXT,
        "the video is unavailable, or has no transcript in the languages that Open WebUI asks for",
    )
    NEEDS_SCRIPT = Reason.NO_TEXT, _BLANK
    BLANK_WITH_SCRIPT = Reason.NO_TEXT, "the page stayed blank, even with JavaScript"
    NO_PLAYWRIGHT = Reason.NO_TEXT, f"{_BLANK}, and the playwright package is not installed"
    BROWSER_UNREACHABLE = Reason.NO_TEXT, f"{_BLANK}, and the browser server could not be reached"
    BROWSER_MISMATCH = (
        Reason.NO_TEXT,
        f"{_BLANK}, and the browser server's Playwright version does not match the client's",
    )
    BROWSER_FAILED = Reason.NO_TEXT, f"{_BLANK}, and the browser failed to render it"

    LINK_LIMIT = Reason.OVER_LIMIT, "the limit for one message is {limit}"
    TOO_MANY_READS = Reason.OVER_LIMIT, "this server is reading too many pages; try again soon"

    TOO_MANY_BYTES = Reason.TOO_LARGE, "it is over {megabytes} MB"
    TOO_MANY_ELEMENTS = Reason.TOO_LARGE, "more than {limit:,} elements"
    TOO_MANY_ATTRIBUTES = Reason.TOO_LARGE, "more than {limit:,} attributes"
    TOO_MANY_CLASS_NAMES = Reason.TOO_LARGE, "more than {limit:,} different class names"
    TOO_MANY_PARAGRAPHS = Reason.TOO_LARGE, "more than {limit:,} paragraphs"
    TOO_MANY_PAGES = Reason.TOO_LARGE, "the PDF has over {limit:,} pages"
    TOO_MANY_LINES = Reason.TOO_LARGE, "it has over {limit:,} lines"
    TOO_DEEP = Reason.TOO_LARGE, "nesting deeper than {limit:,} elements"
    TOO_MANY_END_TAGS = Reason.TOO_LARGE, "nesting depth times end tags is over {limit:,}"
    TOO_MUCH_TEXT = Reason.TOO_LARGE, "its text is over {limit:,} characters"
    TOO_MUCH_MEMORY = Reason.TOO_LARGE, "reading it takes over {megabytes:,} MB of memory"
    RENDER_BUDGET = Reason.TOO_LARGE, "rendering it takes more than {requests} requests or {megabytes} MB"
    NO_ROOM = Reason.TOO_LARGE, "the input budget has no room left for it"

    BLOCKED_HOST = Reason.NOT_ALLOWED, "an admin has blocked {host}"
    BLOCKED_ADDRESS = Reason.NOT_ALLOWED, "an admin has blocked the address of {host}"
    REDIRECT_NOT_ALLOWED = (
        Reason.NOT_ALLOWED,
        "it redirects to {host}, which is not among the allowed redirect hosts",
    )
    NEEDLESS_REQUEST = Reason.NOT_ALLOWED, "a request that no text depends on"
    DECLINED = Reason.NOT_ALLOWED, "you chose not to open it"
    UNCONFIRMED = (
        Reason.NOT_ALLOWED,
        "opening it needs your confirmation, which could not be asked for or given here",
    )


def without_hint(detail: str) -> str:
    return detail.removesuffix(_ALLOWING).removesuffix(_ATTACHING)
