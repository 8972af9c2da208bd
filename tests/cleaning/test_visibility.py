"""What counts as unseen or as furniture, on pages too slight for a fixture."""

import pytest

from webpage_assistant.cleaning.cleaner import clean

URL = "https://site.example/page"


@pytest.mark.parametrize(
    "html",
    [
        '<div class="product product_cat-cookies"><p>Kept cookies.</p><button>Add</button></div>',
        '<main><div class="cookie-recipe"><p>Kept cookies.</p><button>Print</button></div></main>',
        '<div id="cookies"><h2>Cookies</h2><p>Kept.</p></div>',
        '<div id="shared-libraries"><h2>Shared libraries</h2><p>Kept by <a href="/ld">ld</a>.</p></div>',
        '<div class="post tag-social-media"><p>Kept, with <a href="/more">more</a> to come.</p></div>',
        "<div><header><h2>Version 2</h2><time>Kept</time></header><p>Changes.</p></div>",
        '<p class="d-md-none d-lg-block">Kept.</p>',
        '<p class="md:hidden lg:block">Kept.</p>',
        '<p style="visibility: hidden; animation-name: none">Kept.</p>',
        '<div class="answer" hidden>Kept.</div>',
        '<p style="margin-top:-500px">Kept.</p>',
        '<p style="position:absolute;left:50%;margin-left:-600px">Kept.</p>',
        "<div><button><h3>Delivery</h3></button><div hidden>Kept.</div></div>",
        f'<div style="visibility:hidden;opacity:0">{"<p>Kept for a script.</p>" * 30}</div><script></script>',
        '<div class="answers"><div hidden>Kept.</div></div>',
        '<div class="tab-pane" id="errors" hidden>Kept.</div>',
        '<main><div id="gdpr-7"><p>Kept by consent.</p><a href="/x">The agreement</a></div></main>',
        '<div style="font-size:0"><font size=3>Kept.</font></div>',
        f'<div class="newsletter-part"><p>{"Kept news. " * 60}</p></div>' * 2,
    ],
)
def test_content_that_only_resembles_furniture_stays(html):
    assert "Kept" in clean(f"<h1>Title</h1><p>{'An opening. ' * 9}</p>{html}", URL).markdown


@pytest.mark.parametrize(
    "html",
    [
        '<div class="cookie-banner">This site uses cookies to remember what you have read.</div>',
        '<div id="cookies"><h2>Cookies</h2><p>We use cookies.</p><a href="#">Accept</a></div>',
        '<div id="cookies"><p>We use cookies on this site.</p><button>Continue</button></div>',
        '<div class="answer"><div hidden>This answer was removed.</div></div>',
        '<p class="slider-error" hidden>Could not load.</p>',
        '<p class="md:block lg:hidden">For tablets.</p>',
        '<p style="color:ivory;background:ivory">Unseen.</p>',
    ],
)
def test_banners_and_messages_go_even_from_a_short_page(html):
    assert clean(f"<p>Seen.</p>{html}", URL).markdown == "Seen."


@pytest.mark.parametrize(
    "style",
    [
        "DISPLAY : NONE",
        "font: 0/0 a",
        "width:0;height:0;overflow:hidden",
        "clip:rect(0 0 0 0)",
        "clip-path:inset(100%)",
        "text-indent:-999em",
        "position:absolute;top:-500px",
        "margin-left:-9999px",
        "position:fixed;left:99999px",
        "transform:translateX(-9999px)",
        "color:transparent",
        "color: rgba(0, 0, 0, 0)",
        "position:absolute;top:-1000em",
        "opacity:0%",
        "opacity:.001",
        "filter:opacity(0)",
        "-webkit-filter: blur(1px) opacity(0%)",
        "opacity:1;filter:opacity(0)",
        "scale:0",
        "scale:1 0",
        "transform:scaleY(0)",
        "transform:rotate(3deg) scale(0.0, 0.0)",
        "content-visibility:hidden",
        "margin:0 0 0 -9999px",
        "margin:-5000px auto 0",
        "margin:0 -100vw",
        "position:absolute;inset:-9999px",
        "position:absolute;inset:auto auto auto -800px",
        "position:absolute;inset:0 9999px auto auto",
        "position:fixed;left:10000px",
        "translate:-5000px",
        "translate:0 -9999px",
        "transform:translate(-200vw, 0)",
        "transform:translateY(-10000px);transition:transform 1s",
        "position:absolute;clip:rect(1px, 1px, 1px, 1px);transition:color 1s",
        "clip-path:circle(0 at 50% 50%)",
        "clip-path:inset(0 100% 0 0)",
        "clip-path:polygon(0 0, 0 0, 0 0)",
        "max-width:0;overflow:clip",
        "height:0;overflow-y:hidden",
        "color:#0000",
        "color:#ff000000",
        "color:rgb(0 0 0 / 0%)",
    ],
)
@pytest.mark.parametrize(
    "page", ['<p>Seen.<p style="{0}">Unseen.', "<style>P.x{{{0}}}</style><p>Seen.<p class=x>Unseen."]
)
def test_ways_of_hiding(style, page):
    assert clean(page.format(style), URL).markdown == "Seen."


@pytest.mark.parametrize(
    "style",
    [
        "filter:opacity(.5)",
        "filter:opacity(0);transition:filter 1s",
        "opacity:0;translate:0 20px",
        "scale:0;animation:grow 1s forwards",
        "scale:-1 1",
        "transform:scale3d(1, 1, 0.001)",
        "transform:translate3d(0, 0, 0) scale3d(0, 0, 1) skew(0, 0)",
        "transform:translate3d(-3600px, 0, 0)",
        "translate:-100vw;transition:translate 1s",
        "translate:0 -50%",
        "content-visibility:auto",
        "margin:0 -9999px;padding:0 9999px",
        "margin:0 0 -9999px",
        "margin:-100vh 0 0",
        "margin:0 0 0 -9999px;margin-left:0",
        "position:absolute;inset:-9999px;margin:auto;width:9em;height:9em",
        "position:absolute;top:12000px",
        "clip:rect(0, auto, auto, 0);position:absolute",
        "clip-path:inset(1px)",
        "clip-path:circle(70% at 0 0)",
        "clip-path:polygon(0 0, 100% 0, 0 100%)",
        "height:1em;overflow:hidden",
        "height:0;overflow:hidden;padding:0 0 56%",
        "width:0;min-width:100%;overflow:hidden",
        "width:0;flex:1;overflow:hidden",
        "display:table-cell;max-width:0;overflow:hidden;text-overflow:ellipsis",
        "color:#000",
        "color:#ff0000",
        "color:rgb(0, 0, 0)",
        "color:transparent;-webkit-text-stroke:1px red",
    ],
)
@pytest.mark.parametrize(
    "page", ['<p>Seen.<p style="{0}">Kept.', "<style>.x{{{0}}}</style><p>Seen.<p class=x>Kept."]
)
def test_styles_that_only_resemble_hiding(style, page):
    assert clean(page.format(style), URL).markdown == "Seen.\n\nKept."


@pytest.mark.parametrize(
    "html",
    [
        "<style>.x{scale:0} .x.on{scale:1}</style><p class=x>Kept.",
        "<style>.x{filter:opacity(0)} .x:hover{filter:opacity(1)}</style><p class=x>Kept.",
        "<style>.x{content-visibility:hidden} .x.on{content-visibility:visible}</style><p class=x>Kept.",
        "<style>.x{color:#0000} .y{background:red;background-clip:text}</style><p class='x y'>Kept.",
        '<p role="tabpanel" style="content-visibility:hidden">Kept.',
        '<p hidden="until-found">Kept.',
    ],
)
def test_what_another_rule_or_a_click_shows_stays(html):
    assert clean(f"<p>Seen.</p>{html}", URL).markdown == "Seen.\n\nKept."


def test_a_page_hidden_whole_until_its_scripts_run_is_read():
    paragraphs = "".join(f"<p>Line {number}.</p>" for number in range(60))
    html = f'<div style="opacity:0"><h1>Title</h1>{paragraphs}<p hidden>Unseen.</p></div>'
    markdown = clean(html, URL).markdown
    assert markdown.startswith("# Title")
    assert markdown.endswith("Line 59.")


def test_hidden_text_is_not_restored_because_a_page_is_short():
    assert (
        clean(f"<p>Seen.</p><div hidden><h1>Unseen</h1><p>{'Unseen. ' * 500}</p></div>", URL).markdown
        == "Seen."
    )


def test_the_header_of_a_site_goes_even_inside_a_wrapper():
    html = "<div><header><h2>Acme</h2><p>Since 1900.</p></header><main><h1>Bridge</h1><p>It opens.</p></main>"
    assert clean(html, URL).markdown == "# Bridge\n\nIt opens."
