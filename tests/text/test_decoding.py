import codecs

import pytest

from webpage_assistant.text.characters import strip_invisible
from webpage_assistant.text.decoding import decode_text

CHINESE = "朱镕基在会议上谈到了经济改革和港口建设的问题。"  # The second sign is in GBK but not in GB2312.
RUSSIAN = "В субботу в порту открылся новый рыбный рынок, и пришло много людей."
PADDING = "<!-- plain -->" * 30_000


@pytest.mark.parametrize(
    ("text", "encoding", "header"),
    [
        (f'<meta charset="gb2312"><p>{CHINESE}', "gbk", None),
        (f"<p>{CHINESE}", "gbk", "GB2312"),
        ("<p>Grüße", "utf-8", None),
        ("<p>Да", "koi8-r", "KOI8-R"),
        ("<p>Да", "cp1251", '"windows-1251"'),
        ("<p>港の朝市", "shift_jis", "x-sjis"),
        ("<p>“Grüße” €5", "cp1252", "iso-8859-1"),
        ('<meta charset="iso-8859-1"><p>Grüße', "utf-8", "utf8"),
        ("<p>Grüße", "utf-8", "no-such-charset"),
        ("<p>Grüße", "utf-8", "\0"),
        ("<p>Grüße", "utf-8", "base64"),
        ("<p>Grüße", "utf-16", None),
        ("<p>Grüße", "utf-16", "utf-8"),
        ("<p>Grüße", "utf-8-sig", "iso-8859-1"),
        ("<p>Grüße", "utf-8-sig", "utf-8"),
        pytest.param(f"{PADDING}<p>Grüße", "utf-8", None, id="late-utf-8"),
        pytest.param(f"{PADDING}<p>{RUSSIAN * 5}", "cp1251", None, id="late-cp1251"),
        pytest.param(f"<p>{CHINESE * 2000}", "gbk", None, id="long-gbk"),
        ("", "utf-8", None),
        ('<meta charset="Shift_JIS"><p>髙橋さん、3～5日', "cp932", None),
        ("<p>髙橋さん", "cp932", "Windows-31J"),
        ('<meta charset="iso-8859-9"><p>“Işık” €5', "cp1254", None),
        ("<p>똠방각하", "cp949", "euc-kr"),
        ("<p>똠방각하", "cp949", "ks_c_5601-1987"),
        ("<p>שלום", "iso8859-8", "iso-8859-8-i"),
        ('<meta charset="utf-16"><p>Grüße', "utf-8", None),
        ('<?xml version="1.0" encoding="koi8-r"?><a>Да</a>', "koi8-r", None),
        ("<p>a+b-c", "utf-8", "utf-7"),
        pytest.param("".join(f"2026-01-{n:02};{n} °C\n" for n in range(1, 31)), "cp1252", None, id="degrees"),
        ("Tea,£12\nMilk,3 €\n", "cp1252", None),
        ("Tea,£12\n", "utf-8", None),
    ],
)
def test_the_right_characters(text, encoding, header):
    assert decode_text(text.encode(encoding), header) == text


def test_a_stray_byte_costs_one_character():
    assert decode_text(codecs.BOM_UTF8 + b"Gr\xc3\xbc\xff!", "utf-8") == "Grü\ufffd!"


@pytest.mark.parametrize("declaration", ["<meta charset=utf-8>", ""])
def test_a_latin_1_sign_in_a_footer_leaves_the_rest_alone(declaration):
    page = f"{declaration}<p>{RUSSIAN}<footer>"
    assert decode_text(page.encode() + b"\xa9 2026", None) == f"{page}\ufffd 2026"


def test_a_meta_tag_in_plain_text_declares_nothing():
    source = 'print("<meta charset=koi8-r>Grüße")'
    assert decode_text(source.encode(), None, is_html=False) == source


@pytest.mark.parametrize(
    "unseen", ["\0", "\x1b", "\x85", "\u200b", "\u202e", "\ufeff", "\ud800", "\U000e0041"]
)
def test_invisible_characters_go(unseen):
    assert strip_invisible(f"a{unseen}b") == "ab"


@pytest.mark.parametrize("text", ["a\n\tb", "👩\u200d🚀", "می\u200cروم", "❤\ufe0f\u200d🔥"])
def test_meaningful_ones_stay(text):
    assert strip_invisible(text) == text
