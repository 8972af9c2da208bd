"""An article, or the comments on it, that only the page's data holds."""

import re
from html import unescape

from webpage_assistant.catalogue import page_labels as labels
from webpage_assistant.cleaning.embedded.script_data import body_html, objects_with_bodies, written
from webpage_assistant.cleaning.parsing.dates import iso_date
from webpage_assistant.cleaning.parsing.document import Flags
from webpage_assistant.cleaning.parsing.structured_data import Entity, listed, text_of
from webpage_assistant.cleaning.scoring.evidence import Evidence
from webpage_assistant.cleaning.writing.escaping import escape_inline
from webpage_assistant.cleaning.writing.hyperlinks import LinkTargets
from webpage_assistant.text.characters import letters_of, plain_line

_STUB_LENGTH = 800
_MIN_BODY_CHARACTERS = 200
_MAX_POSTS = 200
_MAX_POST_CHARACTERS = 5000
_SAMPLE_LETTERS = 40
_MAX_COMPARED_CHARACTERS = 1_000_000
_COMMON_TAG = re.compile(r"</?(?:(p|br|div|li)|span|a|b|i|em|strong|ul)\b[^<>]*+>")
_LINK_ADDRESS = re.compile(r"\]\([^()]*\)")
_TITLE_KEYS = ("headline", "title", "name")
_DATE_KEYS = ("datePublished", "dateCreated", "createdAt", "created_at")
_WITHDRAWN_KEYS = ("isHidden", "isMinimized", "hidden", "deleted", "isDeleted")


def embedded_body(evidence: Evidence, kept: Flags, targets: LinkTargets) -> str:
    """Markdown, if the page shows little and its data has much more under the page's own title."""
    length = evidence.prose[kept].sum()
    if length > _STUB_LENGTH:
        return ""
    entities = objects_with_bodies(evidence.blocks.document, lambda _: True)
    own = [entity for entity in entities[: 10 * _MAX_POSTS] if evidence.is_headline(_title(entity))]
    articles = [entity for entity in entities if "articleBody" in entity]
    bodies = map(body_html, own[:5] or (articles if len(articles) == 1 else []))
    html = max(bodies, key=len, default="")
    if len(html) < _MIN_BODY_CHARACTERS:
        return ""
    markdown = written(html, targets)
    shown = _shown_letters(evidence)
    # A teaser shows how the body starts, so only its end tells whether it is there.
    is_shown = letters_of(_LINK_ADDRESS.sub("", markdown[-400:]))[-_SAMPLE_LETTERS:] in shown
    return "" if is_shown or len(markdown) < max(length, _MIN_BODY_CHARACTERS) else markdown


def embedded_posts(evidence: Evidence) -> list[tuple[str, str]]:
    """The comments and reviews that the page does not show yet, each as its kind and a line of Markdown."""
    entities = objects_with_bodies(evidence.blocks.document, _may_hold_posts)
    posts = [entity for entity in entities if _is_post(entity)][:_MAX_POSTS]
    shown = _shown_letters(evidence) if posts else ""
    found = []
    for post in posts:
        key = next(key for key in ("body", "reviewBody", "text") if isinstance(post.get(key), str))
        text = plain_line(_without_tags(post[key][: 2 * _MAX_POST_CHARACTERS]), _MAX_POST_CHARACTERS)
        if letters_of(text)[:_SAMPLE_LETTERS] not in shown:
            day = iso_date(text_of(next(filter(None, map(post.get, _DATE_KEYS)), "")))
            line = f"{', '.join(filter(None, (_author(post), day)))}: {text}"
            found.append((labels.REVIEWS if key == "reviewBody" else labels.COMMENTS, escape_inline(line)))
    return found


def _may_hold_posts(source: str) -> bool:
    return '"author"' in source and ('"body"' in source or '"reviewBody"' in source or '"Comment"' in source)


def _is_post(entity: Entity) -> bool:
    """With a title, a body and an author belong to another article."""
    is_reply = isinstance(entity.get("body"), str) and "title" not in entity
    is_comment = entity.get("@type") == "Comment" and isinstance(entity.get("text"), str)
    is_post = is_reply or is_comment or isinstance(entity.get("reviewBody"), str)
    return is_post and bool(_author(entity)) and not any(map(entity.get, _WITHDRAWN_KEYS))


def _author(post: Entity) -> str:
    author = next(iter(listed(post.get("author"))), "")
    return text_of(author) or (
        text_of(author.get("login") or author.get("username")) if isinstance(author, dict) else ""
    )


def _title(entity: Entity) -> str:
    title = next(filter(None, map(entity.get, _TITLE_KEYS)), "")
    return text_of(title.get("rendered") if isinstance(title, dict) else title)


def _without_tags(text: str) -> str:
    return unescape(_COMMON_TAG.sub(lambda tag: " " * bool(tag[1]), text))


def _shown_letters(evidence: Evidence) -> str:
    return letters_of("".join(evidence.blocks.pieces), _MAX_COMPARED_CHARACTERS)
