"""What tags, roles and class names conventionally mean. Word lists only."""

import re


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _joined_names(firsts: frozenset[str], seconds: frozenset[str]) -> frozenset[str]:
    return frozenset(
        first + joint + second for first in firsts for joint in ("", "-", "_") for second in seconds
    )


HEADING_TAGS = word_set("h1 h2 h3 h4 h5 h6")
CELL_TAGS = word_set("td th")
CELL_ROLES = word_set("cell gridcell columnheader rowheader")
LIST_TAGS = word_set("ul ol dl menu")
PREFORMATTED_TAGS = word_set("pre xmp listing plaintext")
INLINE_CODE_TAGS = word_set("code kbd samp tt")
TIME_TAGS = word_set("time relative-time time-ago")
STRUCK_TAGS = word_set("del s strike")
BLOCK_TAGS = (HEADING_TAGS | CELL_TAGS | LIST_TAGS | PREFORMATTED_TAGS) | word_set(
    "address article aside blockquote body caption center dd details dialog div dt fieldset figcaption "
    "figure footer form header hgroup hr html legend li main nav noscript p search section summary "
    "table tbody tfoot thead tr"
)
FIELD_TAGS = word_set("input select textarea")
# Their text is never shown as part of the page.
UNSHOWN_TAGS = word_set(
    "annotation annotation-xml audio canvas datalist iframe input noembed noframes object rp rt script "
    "style svg template textarea title video"
)
# Hiding these says nothing of their text: pages hide the body while they load, and libxml2 takes
# the rest, which are void, to hold whatever follows them.
UNHIDEABLE_TAGS = word_set("html head body embed keygen source track wbr")
# The attributes by which elements are looked up.
TELLING_ATTRIBUTES = word_set(
    "id style hidden role itemprop itemtype aria-controls aria-expanded data-cfemail data-lang"
)

_SHOWING_DISPLAY = "(?:block|flex|grid|inline|table|contents|not-sr)"
# Classes that hide in the common CSS frameworks, whose style sheets are not fetched.
HIDING_CLASSES = word_set("hidden d-none is-hidden u-hidden hide invisible")
DESKTOP_HIDING_CLASSES = word_set("xl:hidden d-xl-none hidden-lg visible-xs")
# These hide from a width upwards, unless a class for a greater width shows again.
BREAKPOINT_HIDING_CLASSES = {
    word_set(f"{width}:hidden d-{width}-none"): re.compile(rf"\b(?:{wider})[:-]{_SHOWING_DISPLAY}")
    for width, wider in (("sm", "md|lg|xl"), ("md", "lg|xl"), ("lg", "xl"))
}
SCREEN_READER_CLASSES = word_set(
    "sr-only visually-hidden visuallyhidden screen-reader-text screen-reader-only show-for-sr "
    "element-invisible"
)
DESKTOP_SHOWING_CLASS = re.compile(
    rf"\b(?:(?:sm|md|lg|xl|tablet|desktop|\]):!?|d-(?:sm|md|lg|xl)-){_SHOWING_DISPLAY}"
)
# Copies of a formula, and the anchors that documentation tools put beside headings.
DECORATION_CLASSES = word_set("katex-html headerlink hash-link header-anchor mw-editsection MathJax_Preview")
OPENABLE_NAME = re.compile(
    r"(?<![a-z])tabs?(?![a-z])|tab-?(?:pane|content|item)|tabbed|accordion|collaps|faq|spoiler|expand|toggle|"
    r"disclosure|(?:read|show|see)[-_]?more|carousel|slide(?!-?(?:in|out))"
)
# What a script shows when something has happened, rather than when the reader opens it.
STATE_MESSAGE_CLASS = re.compile(r"(?<![a-z])(?:error|success|loading|empty|deleted|no-?results)(?![a-z])")
STRUCK_CLASS = re.compile(
    r"(?:(?<![\w:-])|[-_])strike(?![-_]?rate|outs)|"
    r"(?:old|was|compare|original)[-_]*(?:at[-_]*)?price|"
    r"price[-_]*(?:old|was|compare|original)"
)
LINE_NUMBER_CLASS = re.compile(
    r"line-?(?:nos?|num)|gutter|blob-num|ln-num|(?<![\w-])(?:ln|lnt|gl|line-no|select-none)(?![\w-])"
)
CODE_CLASS = re.compile(r"code|blob|highlight|hljs|syntax|source|crayon|line-content")
# Outside `pre`, only these are sure enough.
LISTING_CLASS = re.compile(
    r"(?<![a-z])(?:code(?:block|box)?|sourcecode|hljs|prettyprint|whitespace-pre(?!-))(?![a-z])"
)
LISTING_LINE_CLASS = re.compile(r"(?<![a-z])(?:code|file|cm|ace|view|token)[-_]?line(?![a-z]|[-_]?n[ou])")
CHANGED_LINE_CLASS = re.compile(
    r"(?<![a-z])(?:(add(?:ition|ed|edline)?|ins(?:ert(?:ed|ion)?)?)|del(?:etion|eted|etedline)?|removed?)(?![a-z])"
)
ACCEPTED_CLASS = re.compile(
    r"(?:accepted|best|chosen)[-_]*(?:answer|solution|post|reply|comment)(?![\w-])|"
    r"(?:answer|post|message|reply|comment|is)[-_]+(?:accepted|solution)(?![\w-])"
)
CODE_LANGUAGE_CLASS = re.compile(r"(?:language-|lang-|highlight-(?:source-)?|brush: ?)([a-z][\w+#]{0,19})")
TEXT_IMAGE_CLASS = re.compile(r"emoji|smilie|latex|\btex\b")
VERDICT_LABEL = re.compile(
    r"\d.{0,12}(?:star|/ ?5|of 5)|^(?:yes|no|(?:not )?(?:included|available|supported))$", re.I
)
TICK_ICON_NAME = re.compile(r"(?<![a-z])(?:check(?:mark)?|tick|yes)(?![a-z])")
CROSS_ICON_NAME = re.compile(
    r"(?<![a-z])(?:times|xmark|cross|close)(?![a-z])|-x(?:-(?:circle|square|lg|mark)|(?![\w-]))"
)
ICON_FILE = re.compile(
    r"(?:^|[/#])((?:icon[-_])?[a-z]{1,9}(?:[-_](?:icon|circle|red|green))?)(?:\.(?:svg|png|gif))?$"
)
RELATIVE_TIME = re.compile(
    r"\b(?:ago|yesterday|today|now|last|vor|gestern|heute|il y a|hier|hace|ayer|hoy|há|ontem|fa|ieri|geleden|"
    r"temu|sedan|önce|назад|вчера|сегодня|тому|منذ)\b|前|昨|전$|어제|^\d+ ?[a-z]{1,2}$"
)
CENTS_CLASS = re.compile(r"(?<![a-z])(?:cents?|fraction|decimals?)(?![a-z])")
CODE_LINE_CLASSES = word_set("line code-line token-line cm-line")

# Such a class says what a post is about, not what the element is.
TOPIC_CLASS = re.compile(r"(?<!\S)(?:category|tag|product_cat|product_tag)-\S+")
FURNITURE_ROLES = word_set("navigation contentinfo menu menubar search dialog alertdialog")
_CONSENT_VENDORS = r"onetrust|didomi|usercentrics|cmplz|borlabs|cmp(?<![a-z]cmp)-?(?:box|ui)"
CONSENT_NAME = re.compile(rf"cookie|consent|gdpr|{_CONSENT_VENDORS}")
# Unlike "cookies" or "gdpr" alone, these name no topic.
CONSENT_WIDGET_NAME = re.compile(
    r"(?:cookies?|consent|gdpr)[-_]*(?:alert|banner|bar|bo[tx]|consent|dialog|info|law|message|modal|noti|"
    rf"overlay|pop|pref|setting|wall|warn)|{_CONSENT_VENDORS}"
)
CONSENT_WORDS = re.compile(
    r"cookie|consent|privacy|partner|tracking|datenschutz|куки|çerez|ciastecz|クッキー|쿠키|eväste|kakor",
    re.I,
)
AGREEING_WORDS = re.compile(
    r"a[ck]?[cz]e[pt]t(?!able)|(?:agree|allow)\b|understand|got it|"
    r"^ok|zustimm|einverstanden|akkoord|aceit|zgadzam|kabul|"
    r"принять|соглас|同意|接受|동의",
    re.I,
)
# Whole class names and ids. Parts of names are left to the trained scorer.
_ADVERT_WORDS = word_set("ad ads adsbygoogle advert advertisement advertising sponsored")
ADVERT_NAMES = _ADVERT_WORDS | _joined_names(
    _ADVERT_WORDS, word_set("banner slot unit container wrapper box")
)
_FURNITURE_WORDS = word_set("nav navbar navigation footer breadcrumb breadcrumbs")
FURNITURE_NAMES = _FURNITURE_WORDS | _joined_names(word_set("site page main global top"), _FURNITURE_WORDS)
SIDE_MATTER_NAME = re.compile(r"sidebar|newsletter|site-?footer|masthead|pagination|popup|modal")
SIDE_BOX_NAME = re.compile(r"up-?sell|cross-?sell|newsletter")
PROMOTION_NAME = re.compile(r"related|recommend|shar(?:e|ing)|social|subscribe|promo|skip|(?<![a-z])nav")

# Readability's lists of class and id words.
READABILITY_POSITIVE = re.compile(r"article|body|content|entry|main|page|post|text|blog|story")
READABILITY_NEGATIVE = re.compile(
    r"-ad-|banner|combx|comment|contact|foot|gdpr|masthead|media|meta|outbrain|promo|related|scroll|share|"
    r"shoutbox|sidebar|skyscraper|sponsor|shopping|tags|widget"
)

TRACKING_PARAMETER = re.compile(
    r"(?:utm_\w*|[fd]b?clid|gclid|gclsrc|[gw]braid|msclkid|yclid|twclid|ttclid|igshid|srsltid|mc_[ce]id|"
    r"mkt_tok|_ga|_gl|_hs\w+|__hs\w+|gad_source|pk_campaign|vero_id|oly_\w+_id)(?:=|$)",
    re.I,
)

# Open Graph and schema.org types, in lower case.
ARTICLE_TYPES = word_set("article newsarticle blogposting techarticle reportagenewsarticle")
PRODUCT_TYPES = word_set("product productgroup")
SITE_TYPES = word_set("organization corporation website onlinestore")
POST_TYPES = word_set("discussionforumposting qapage socialmediaposting")
PAGE_GENRES = {
    "an article": ARTICLE_TYPES,
    "a product": PRODUCT_TYPES,
    "a thread": POST_TYPES,
    "a collection": word_set("collectionpage itemlist product.group"),
}

PROFILE_ADDRESS = re.compile(r"/(?:u|users?|members?|profiles?|people)[/.?]|memberlist\.php")
AUTHOR_NAME = re.compile(r"author|user-?name|poster|creator")
COMMENT_NAME = re.compile(r"comment(?!ar[iy])|kommentar")
POST_NAME = re.compile(rf"{COMMENT_NAME.pattern}|(?<!p)review|(?<![a-z])repl(?:y|ies)")
INFOBOX_NAME = re.compile(r"infobox|factbox")
COMMENTS_NAME = re.compile(r"comments")
LEGAL_LINE = re.compile(r"^(?:©|copyright\W+(?:c\W+)?\d{4})|all rights reserved", re.I)
