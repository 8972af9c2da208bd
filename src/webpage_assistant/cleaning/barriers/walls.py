"""Pages that stand in for the one asked for: checks, walls and soft 404s.

Each verdict needs a short page as well as a sign, so that an article about CAPTCHAs is read.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.cleaning.barriers.notice_phrases import (
    BOT_CHECK_MARKUP,
    BOT_CHECK_PATH,
    BOT_CHECK_PHRASES,
    CONSENT_PATH,
    CONSENT_WALL_ADDRESS,
    CONSENT_WALL_PHRASES,
    NOT_FOUND_PATH,
    NOT_FOUND_PHRASES,
    NOTICE_FILLERS,
    PAYWALL_PHRASES,
    SIGN_IN_DEMANDS,
    SIGN_IN_PATH,
    SIGN_IN_PHRASES,
)
from webpage_assistant.cleaning.barriers.teasers import is_marked_as_paid
from webpage_assistant.cleaning.blocks.splitting import Blocks
from webpage_assistant.cleaning.blocks.structures import BlockForm
from webpage_assistant.cleaning.furniture.marked import agreeing_controls, find_consent_banners
from webpage_assistant.cleaning.parsing.document import Flags
from webpage_assistant.cleaning.parsing.markup_names import CONSENT_WORDS
from webpage_assistant.cleaning.scoring.evidence import Evidence

# Lengths of main text, in characters of Latin script or their equivalent.
_NOTICE_LENGTH = 300  # Nothing but a notice.
_STUB_LENGTH = 1000  # A notice with an explanation or a teaser.
_WALL_LENGTH = 2500  # Enough when the address gives the page away too.
_DATA_LENGTH = 100  # Less in tables and listings may be only a form's labels, or the address asked for.
_REMARK_LENGTH = 100  # No more than a sentence under the headline.
_HEADLINE_SLACK = 18  # Room for "Sorry, but the" around a phrase.
_ONE_WORD = 5
_TITLE_PARTS = re.compile(r" [-|–—·:»]+ ")


@dataclass(frozen=True)
class _Signs:
    headlines: list[str]  # The title, its parts and the leading headings.
    lines: list[str]
    length: float
    has_body: bool
    is_dated: bool

    def headline(self, phrases: re.Pattern[str]) -> bool:
        """A headline is the phrase and little more; "How to fix page not found errors" is not."""
        return any(_fills(found) for found in map(phrases.search, self.headlines) if found)

    def announce(self, phrases: re.Pattern[str]) -> bool:
        """Whether a headline is the notice, and not the subject of the text under it."""
        matches = filter(None, map(phrases.search, self.headlines))
        return any(_fills(found) and not self._is_subject(found) for found in matches)

    def notices(self, phrases: re.Pattern[str]) -> Iterator[re.Match[str]]:
        return (found for found in map(phrases.search, self.lines) if found and not self._is_subject(found))

    def say(self, phrases: re.Pattern[str]) -> bool:
        return any(self.notices(phrases))

    def _is_subject(self, found: re.Match[str]) -> bool:
        """As in "Page not found after upgrade", or in any headline of a dated article."""
        if not (self.has_body and found.string in self.headlines and _fills(found)):
            return False
        return self.is_dated or any(map(str.isalpha, NOTICE_FILLERS.sub("", found.re.sub("", found.string))))


def _fills(found: re.Match[str]) -> bool:
    margins = (found.start(), len(found.string) - found.end())
    return sum(margins) <= _HEADLINE_SLACK and min(margins) <= _ONE_WORD


def find_barrier(evidence: Evidence, kept: Flags, url: str) -> Cause | None:
    blocks, furniture, title = evidence.blocks, evidence.furniture, evidence.metadata.title
    is_prose = kept & (blocks.link_size < blocks.size)
    length = float(evidence.length[is_prose].sum())
    if length > _WALL_LENGTH or evidence.length[kept & (blocks.form >= BlockForm.TABLE)].sum() > _DATA_LENGTH:
        return None
    document = blocks.document
    headings = _lowered(blocks, ~furniture & document.tagged("h1")[blocks.container], 3)
    headings += _lowered(blocks, kept, 1)
    headlines = [title.lower(), *_TITLE_PARTS.split(title.lower()), *headings]
    body = evidence.prose[kept & (blocks.form != BlockForm.HEADING)].sum()
    is_dated = bool(evidence.metadata.tag("article:published_time"))
    signs = _Signs(headlines, _lowered(blocks, ~furniture, 60), length, body > _REMARK_LENGTH, is_dated)
    address = url[:2000].lower().partition("?")[0].partition("#")[0]
    if _is_bot_check(blocks, signs, address):
        return Cause.BOT_CHECK
    if _is_soft_404(signs, address):
        return Cause.MISSING_NOTICE
    if _is_consent_wall(blocks, signs, address):
        return Cause.CONSENT_WALL
    if _is_paywall_stub(evidence, signs):
        return Cause.PAYWALL
    if _is_login_wall(blocks, signs, address):
        return Cause.LOGIN_WALL
    return None


def _lowered(blocks: Blocks, chosen: Flags, limit: int) -> list[str]:
    return [blocks.openings[block].lower() for block in chosen.nonzero()[0][:limit]]


def _is_bot_check(blocks: Blocks, signs: _Signs, address: str) -> bool:
    document = blocks.document
    widgets = document.named(BOT_CHECK_MARKUP.search, ~document.tagged("script", "style", "link"))
    frames = (document.attributes[frame].get("src", "") for frame in document.each(document.tagged("iframe")))
    has_widget = bool(widgets.any()) or any(BOT_CHECK_MARKUP.search(source[:200]) for source in frames)
    has_form = document.tagged("textarea").any()  # A contact form has a CAPTCHA too.
    said = signs.say(BOT_CHECK_PHRASES)
    headed = (
        signs.headline(BOT_CHECK_PHRASES)
        if has_widget and not has_form
        else signs.announce(BOT_CHECK_PHRASES)
    )
    if signs.length < _NOTICE_LENGTH and not has_form and (said or (has_widget and len(signs.lines) < 2)):
        return True
    if said and (BOT_CHECK_PATH.search(address) or (has_widget and headed)):
        return True
    return signs.length < _STUB_LENGTH and (headed or (said and has_widget and not has_form))


def _is_soft_404(signs: _Signs, address: str) -> bool:
    if signs.length < _STUB_LENGTH and signs.announce(NOT_FOUND_PHRASES):
        return True
    is_brief = signs.length < _NOTICE_LENGTH or (
        signs.length < _STUB_LENGTH and NOT_FOUND_PATH.search(address)
    )
    return bool(is_brief) and any(
        notice.start() <= _HEADLINE_SLACK
        and not notice.string[notice.end() :].startswith((" error", " message"))
        for notice in signs.notices(NOT_FOUND_PHRASES)
    )


def _is_paywall_stub(evidence: Evidence, signs: _Signs) -> bool:
    if signs.length >= _STUB_LENGTH:
        return False
    if is_marked_as_paid(evidence.metadata):
        return True
    dialogs = evidence.blocks.document.with_role(("dialog", "alertdialog"))
    overlaid = _lowered(evidence.blocks, evidence.blocks.document.within(dialogs)[evidence.blocks.holder], 20)
    return signs.say(PAYWALL_PHRASES) or any(map(PAYWALL_PHRASES.search, overlaid))


def _is_consent_wall(blocks: Blocks, signs: _Signs, address: str) -> bool:
    document = blocks.document
    has_choice = bool(document.tagged("button", "form").any())
    is_about_consent = not signs.length or any(map(CONSENT_WORDS.search, signs.lines))
    if CONSENT_WALL_ADDRESS.search(address):
        return has_choice and is_about_consent
    # These could as well be the address and the headline of an article about consent.
    if CONSENT_PATH.search(address) or (is_about_consent and signs.headline(CONSENT_WALL_PHRASES)):
        can_agree = agreeing_controls(document, ~blocks.unseen[document.parent]).any()
        if can_agree or (has_choice and (not signs.length or any("cookie" in line for line in signs.lines))):
            return True
    # With scripts, the emptiness behind a banner is more likely that of a shell.
    return (
        not signs.length
        and not blocks.document.tagged("script").any()
        and bool(find_consent_banners(blocks).any())
    )


def _is_login_wall(blocks: Blocks, signs: _Signs, address: str) -> bool:
    document = blocks.document
    beside = document.within(document.tagged("header", "nav", "aside", "footer"))
    fields = document.each(document.tagged("input") & ~blocks.unseen[document.parent] & ~beside)
    has_password = any(document.attributes[field].get("type", "").lower() == "password" for field in fields)
    headed = signs.headline(SIGN_IN_PHRASES)
    if SIGN_IN_PATH.search(address) and (has_password or (headed and signs.length < _NOTICE_LENGTH)):
        return True
    if signs.length < _STUB_LENGTH and has_password and (headed or signs.length < 60):
        return True
    return signs.length < _NOTICE_LENGTH and signs.say(SIGN_IN_DEMANDS)
