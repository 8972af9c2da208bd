"""What one answer made of the links, as a saved chat stores it and as an unsaved one is remembered.

Nothing here comes from an answer's text, which a model writes.
"""

from dataclasses import dataclass, field

from webpage_assistant.catalogue.causes import REASON_LABELS, Cause, Reason
from webpage_assistant.excerpting.wishes import Span
from webpage_assistant.host.openwebui.citations import LINK_FIELD, SPANS_FIELD
from webpage_assistant.host.openwebui.internals import Json
from webpage_assistant.links.address import shown_address
from webpage_assistant.results import Failure

# Stored with the closing status. Later releases must go on reading them.
_READ_FIELD = "read"
_UNREAD_FIELD = "unread"
_CAUSES_FIELD = "causes"
# On the status of an answer to a message that no person has typed.
NOT_TYPED_FIELD = "not_typed"
_REASONS_BY_LABEL = {label: reason for reason, label in REASON_LABELS.items()}


@dataclass(frozen=True)
class Record:
    # By the link's key: what of the page was in the prompt.
    read: dict[str, tuple[Span, ...]] = field(default_factory=dict)
    failures: list[Failure] = field(default_factory=list)

    @property
    def status_fields(self) -> Json:
        """The spans are stored with the sources."""
        failures = {shown_address(failure.url): failure for failure in self.failures}
        return {
            _READ_FIELD: list(self.read),
            _UNREAD_FIELD: {address: failure.label for address, failure in failures.items()},
            _CAUSES_FIELD: {
                address: [failure.cause.name, failure.detail]
                for address, failure in failures.items()
                if failure.cause
            },
        }


def answers_a_model(answer: Json) -> bool:
    return any(status.get(NOT_TYPED_FIELD) for status in answer.get("statusHistory") or [])


def stored_record(answer: Json) -> Record:
    read: dict[str, tuple[Span, ...]] = {}
    failures: dict[str, Failure] = {}
    for status in answer.get("statusHistory") or []:
        read |= dict.fromkeys(status.get(_READ_FIELD) or (), ())
        for address, label in (status.get(_UNREAD_FIELD) or {}).items():
            name, detail = (status.get(_CAUSES_FIELD) or {}).get(address, ("", ""))
            reason = _REASONS_BY_LABEL.get(label, Reason.SITE_ERROR)
            failures[address] = Failure(address, reason, detail, Cause.__members__.get(name))
    for source in answer.get("sources") or []:
        for metadata in filter(None, source.get("metadata") or []):
            if key := metadata.get(LINK_FIELD):
                read[key] = (
                    *read.get(key, ()),
                    *((start, end) for start, end in metadata.get(SPANS_FIELD, ())),
                )
    return Record(read, list(failures.values()))
