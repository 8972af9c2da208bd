"""The little of CSS that changes what a page says: hiding, raising and striking out, on a desktop screen."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from webpage_assistant.cleaning.parsing.document import Document, Flags
from webpage_assistant.cleaning.visibility.concealment import CLEAR, concealment, is_clear

_DESKTOP_PIXELS = 1280
_MAX_RULE_CHARACTERS = 4000
# Selectors are matched across the whole page, so their total work is capped.
_MAX_SELECTOR_STEPS = 20_000_000
# Both start at a declaration's colon, since a search is quick to find a fixed first character. A property
# is known by its last letters (opa-city, visibi-lity), so that one look back serves for many.
_CSS_CONCEALING = (
    r"(?<=(?:city|clip|path|lity|cale|...\s):)|\s*+(?:-\d\d\d|999|10000|hidden|clip|super)|"
    r"(?<=(?:form|lter|late|rgin|nset):)[^;:]*?(?:-\d\d\d|999|0000|scale|opac)"
)
_CSS_MAY_CONCEAL = re.compile(f":(?:{_CSS_CONCEALING})")
_CSS_TELLING = re.compile(
    rf":(?:(?<=(?:play|font|size):)|{_CSS_CONCEALING}|"
    rf"(?<=color:)(?<!-color:)\s*+(?:#fff|white|{CLEAR.pattern})|(?<=(?:ration|n-line):)[^;:]*?line-through)"
)
_CSS_ZERO = re.compile(r"(?:0++(?:\.0++)?|\.0++|0?\.\d++px|1px|0?\.0\d*+r?em)(?:[a-z]++|%)?(?:/.*)?")
_CSS_MEDIA_WIDTH = re.compile(r"(min-width:|max-width:|width[<>]=?)(\d{1,5})[\d.]*(r?em)?")
# Tags, classes and ids, joined as descendants or children. Other selectors are not applied.
_CSS_SIMPLE_SELECTOR = re.compile(r"(?:[.#]?[\w-]++[\s>]*+){1,8}")
_CSS_PART = re.compile(r"[.#]?[\w-]+")
_CSS_NAME = re.compile(r"[.#][\w-]+")

# An effect, and whether it is switched on or off.
_Effects = dict[str, bool]


def _declared_effects(text: str) -> _Effects:
    """From lower-case CSS: undisplayed, concealed, painted, invisible, sizeless, raised or struck."""
    style = {}
    for part in text.replace("!important", "").replace("-webkit-", "").split(";"):
        name, _, value = part.partition(":")
        style[name.strip()] = value.strip()
    effects = {}
    if "display" in style:
        effects["undisplayed"] = style["display"] == "none"
    if "visibility" in style:
        effects["invisible"] = style["visibility"] in ("hidden", "collapse") and "animation-name" not in style
    if size := style.get("font-size") or style.get("font", "").partition(" ")[0]:
        if _CSS_ZERO.fullmatch(size):
            effects["sizeless"] = True
        elif not size.endswith(("%", "inherit")) and (size.endswith("rem") or not size.endswith("em")):
            effects["sizeless"] = False
    if "color" in style and is_clear(style):
        effects["concealed"] = True
    elif _CSS_MAY_CONCEAL.search(text) and (state := concealment(style)) is not None:
        effects["concealed"] = state
    if style.get("background-clip") == "text":
        effects["painted"] = True
    if style.get("vertical-align") == "super":
        effects["raised"] = True
    if "line-through" in text:
        effects["struck"] = True
    return effects


class Styling:
    """The effects of a page's `style` attributes and of the simple rules in its `<style>` blocks."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._inline: defaultdict[tuple[str, bool], list[int]] = defaultdict(list)
        self._selectors: defaultdict[tuple[str, bool], dict[str, None]] = defaultdict(dict)
        self._steps = 0
        self._effects_of = lru_cache(256)(_declared_effects)
        self._elements_by_id: defaultdict[str, list[int]] = defaultdict(list)
        self._read_attributes()
        self._read_sheets()

    def inline(self, effect: str, state: bool = True) -> Flags:
        return self._document.flags(self._inline[effect, state])

    def switched_on(self, effect: str) -> Flags:
        """Rules that a more particular one undoes are passed over: a click may apply that one."""
        found = self.inline(effect, True)
        if selectors := self._selectors[effect, True]:
            undone = {
                name for selector in self._selectors[effect, False] for name in _subject_names(selector)
            }
            named = zip(selectors, map(_subject_names, selectors), strict=True)
            found |= self._matches(
                selector for selector, names in named if not names or not undone >= {*names}
            )
        # Clear letters show a background that is cut to their shape.
        if effect == "concealed" and found.any():
            found &= ~self._document.within(self.switched_on("painted"))
        return found & ~self.inline(effect, False)

    def switched_off(self, effect: str) -> Flags:
        return self.inline(effect, False) | self._matches(self._selectors[effect, False])

    def _read_attributes(self) -> None:
        for element, style in self._document.values_of("style"):
            if "background" in (style := style[:_MAX_RULE_CHARACTERS].lower()) or _CSS_TELLING.search(style):
                for change in self._effects_of(style).items():
                    self._inline[change].append(element)

    def _read_sheets(self) -> None:
        document = self._document
        applied = document.tagged("style") & ~document.within(document.tagged("noscript"))
        sheets = [
            document.text(element)
            for element in document.each(applied)
            if not (media := document.attributes[element].get("media")) or _suits_desktop(media)
        ]
        if not sheets:
            return
        for element, name in document.ids:
            self._elements_by_id["#" + name].append(element)
        for selectors, declarations in _desktop_rules("\n".join(sheets)):
            for written in selectors.split(","):
                if self._may_match(selector := written.strip()):
                    for effect, state in self._effects_of(declarations).items():
                        self._selectors[effect, not state].pop(selector, None)
                        self._selectors[effect, state][selector] = None

    def _may_match(self, selector: str) -> bool:
        names = _subject_names(selector) or _CSS_NAME.findall(selector)
        return not names or names[0][1:] in self._document.kinds_by_class or names[0] in self._elements_by_id

    def _matches(self, selectors: Iterable[str]) -> Flags:
        found = self._document.flags([])
        for selector in selectors:
            if self._steps < _MAX_SELECTOR_STEPS and _CSS_SIMPLE_SELECTOR.fullmatch(selector):
                found |= self._match(selector)
        return found

    def _match(self, selector: str) -> Flags:
        document = self._document
        found, previous = ~document.flags([]), ""
        for compound in selector.replace(">", " > ").split():
            if compound != ">":
                if previous:
                    found = (found if previous == ">" else document.within(found))[document.parent]
                for name in _CSS_PART.findall(compound):
                    found &= self._bearers(name)
            previous = compound
        return found

    def _bearers(self, name: str) -> Flags:
        self._steps += len(self._document) + 1000
        if name[0] == "#":
            return self._document.flags(self._elements_by_id.get(name, []))
        return (
            self._document.with_class([name[1:]]) if name[0] == "." else self._document.tagged(name.lower())
        )


def _subject_names(selector: str) -> list[str]:
    """The classes and id that a selector asks of the element it styles."""
    return _CSS_NAME.findall(selector.rpartition(" ")[2].rpartition(">")[2])


def _desktop_rules(sheet: str) -> Iterator[tuple[str, str]]:
    """The selectors and declarations of the rules that apply on a desktop and may have an effect."""
    depth = 0
    opens_desktop_group = lru_cache(64)(_opens_desktop_group)
    excluded_from = None  # The depth of the at-rule or parent rule that does not apply.
    for rule in _closed_parts(sheet):
        selectors, brace, declarations = rule.rpartition("{")
        if "{" in selectors:
            *heads, selectors = selectors.split("{")
            for head in heads:
                if excluded_from is None and not opens_desktop_group(head):
                    excluded_from = depth
                depth += 1
        if not brace:
            depth = max(depth - 1, 0)
            excluded_from = None if excluded_from == depth else excluded_from
        elif excluded_from is None and _CSS_TELLING.search(declarations := declarations.lower()):
            yield selectors.rpartition(";")[2], declarations


def _closed_parts(sheet: str) -> Iterator[str]:
    """The sheet without its comments, split at closing braces."""
    kept, start = [], 0
    while (comment := sheet.find("/*", start)) >= 0 and (end := sheet.find("*/", comment + 2)) >= 0:
        kept.append(sheet[start:comment])
        start = end + 2
    sheet, start = "".join(kept) + sheet[start:], 0
    while (end := sheet.find("}", start)) >= 0:
        start = max(start, end - _MAX_RULE_CHARACTERS)
        end = sheet.rfind("}", end, start + _MAX_RULE_CHARACTERS + 1)
        yield from sheet[start:end].split("}")
        start = end + 1


def _opens_desktop_group(head: str) -> bool:
    head = head.rpartition(";")[2].strip().lower()
    return head.startswith("@layer") or (head.startswith("@media") and _suits_desktop(head))


def _suits_desktop(media: str) -> bool:
    media = media[:400].lower().replace(" ", "")
    if "print" in media and "screen" not in media and "not" not in media:
        return False
    if any(condition in media for condition in ("prefers-", "portrait", "coarse", "hover:none")):
        return False
    return all(
        (int(width) * (16 if relative else 1) <= _DESKTOP_PIXELS) == (bound[:3] == "min" or ">" in bound)
        for bound, width, relative in _CSS_MEDIA_WIDTH.findall(media)
    )
