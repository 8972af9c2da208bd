"""CSS that puts text out of sight."""

# CSS has many spellings for few things: text is faded, shrunk, clipped or moved away. So shorthands
# become sides, properties such as `scale` become the functions of the same name, and numbers decide.

import re

Style = dict[str, str]

CLEAR = re.compile(r"transparent|#(?:\w{3}|\w{6}0)0\b|\w{3,5}\((?:(?:[^(),]++,){3}|[^()/]++/) ?[0.]++%?\)")
_NO_COLOUR = ("", "inherit", "initial", "unset", "revert", "revert-layer")
_CALL = re.compile(r"\b(\w++)\(([^()]++)\)")
_VALUE = re.compile(r"(?:[^\s,(]|\([^()]*+\))++")
_NUMBER = re.compile(r"(-?(?:\d*+\.)?\d++)\D*")
_LONG = re.compile(r"(?:-\d{3}|999|0000)[\d.]{0,9}+[cempirv%]")
# Picked for being huge. Another distance may be measured: the place of a slide, or of a row in a long list.
_HUGE = re.compile("999|0000")
# Animation tools spell out the steps of a transform that do nothing.
_MOTION = re.compile(r"transition|animation|will-change|(?:skew|translatez)\(0")
_FAR = 3000
# So much only centres or overlaps an element that stays in the flow of the page.
_ASIDE = 500
_FAINT = 0.02


def concealment(style: Style) -> bool | None:
    """True if the rule hides, False if it is of the kind that undoes a hiding one, else None."""
    calls = [call for call in style.items() if call[0] in ("opacity", "scale", "translate")]
    for name in style.keys() & {"transform", "filter", "clip", "clip-path"}:
        calls += _CALL.findall(style[name])
    gone = {name for name, text in calls if _leaves_nothing(name, text)}
    # What is about to fade, grow or slide in starts out transparent, flat or aside.
    waits = bool(_MOTION.search(" ".join(style) + style.get("transform", "")))
    if waits or style.keys() & {"transform", "translate", "scale"}:
        gone.discard("opacity")
    elif _is_flat(style):
        return True
    content = style.get("content-visibility")
    if ("rect" in gone if waits else gone or content == "hidden") or _is_away(style, calls, waits):
        return True
    return False if content == "visible" or {("opacity", "1"), ("scale", "1")} & {*calls} else None


def _number(text: str) -> float:
    """For a keyword or a sum it is NaN, which fails every comparison."""
    return float(found[1] if (found := _NUMBER.fullmatch(text)) else "nan")


def _distance(text: str) -> float:
    """Roughly in pixels. A hundred letters or a screen's width is far; less is a matter of layout."""
    unit = 8 if "vh" in text else 1 if "p" in text or "%" in text else 30
    return number * unit if abs(number := _number(text)) >= 100 else 0


def _four(text: str) -> list[str]:
    """A shorthand's values, for the top, right, bottom and left."""
    values = _VALUE.findall(text) or [""]
    return [*values, values[1]] if len(values) == 3 else (values * 4)[:4]


def _leaves_nothing(name: str, text: str) -> bool:
    if name == "polygon":
        return not text.strip("0 ,px%")
    a, b, c, d = [_number(value) / (100 if "%" in value else 1) for value in _four(text)]
    if name == "rect":
        return b - d <= 1 or c - a <= 1
    if name == "inset":
        return not re.search("[1-9]0*[a-z]", text) and max(a + c, b + d) >= 1
    if name.startswith("scale"):
        return min(abs(a), abs(b)) < _FAINT
    return name in ("opacity", "circle", "ellipse") and a < _FAINT


def _is_flat(style: Style) -> bool:
    """Without height or width, and cut off there. A flex box, a table or padding may yet give it room."""
    return (
        bool({"hidden", "clip"} & {*map(style.get, ("overflow", "overflow-x", "overflow-y"))})
        and any(
            style.get(bound + size) in ("0", "0px", "1px") and style.get("min-" + size, "0") == "0"
            for size in (["height"] if "text-overflow" in style else ["height", "width"])
            for bound in ("", "max-")
        )
        and not style.keys() & {"flex", "flex-grow", "padding-bottom"}
        and "%" not in style.get("padding", "") + style.get("padding-top", "")
    )


def is_clear(style: Style) -> bool:
    colour = style["color"]
    if CLEAR.fullmatch(colour) and not re.search("background|stroke", " ".join(style)):
        return True
    return colour not in _NO_COLOUR and colour == style.get("background-color", style.get("background"))


def _is_away(style: Style, calls: list[tuple[str, str]], waits: bool) -> bool:
    """Adds up what moves the text along each axis, since padding may take back what a margin gave."""
    if not _LONG.search(" ".join(style.values())):
        return False
    placed = style.get("position") in ("absolute", "fixed")
    for axis, side in enumerate(("left", "top")):
        inset, margin, padding = (
            style.get(f"{box}-{side}".removeprefix("inset-")) or _four(style.get(box, ""))[axis - 1]
            for box in ("inset", "margin", "padding")
        )
        opposite = style.get("bottom" if axis else "right") or _four(style.get("inset", ""))[axis + 1]
        if inset == opposite and margin == "auto":  # That centres it.
            continue
        inset = inset if axis or _distance(inset) else opposite
        indent = "" if axis else style.get("text-indent", "")
        if _distance(indent) + placed * _distance(inset) <= -_ASIDE and "%" not in inset + indent:
            return True
        moves = [inset, indent, margin, padding]
        # Scripts move sliders by `transform`, in pixels or percent.
        for name, text in calls:
            move = (["0"] * ("y" in name) + _VALUE.findall(text) + ["0", "0"])[axis]
            is_measured = waits or ("transform" in style and move.endswith(("px", "%")))
            if "translate" in name and (_HUGE.search(move) or not is_measured):
                moves.append(move)
        total = sum(map(_distance, moves))
        if total <= -_FAR or (total >= 9999 and _HUGE.search(str(moves))):
            return True
    return False
