import pytest

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.cleaning.cleaner import examine

URL = "https://site.example/news/story"
NAV = '<nav><a href="/">Home</a><a href="/news">News</a></nav>'
FOOTER = "<footer>Site Ltd, 1 High Street</footer>"
PASSWORD_FORM = '<form><input name="user"><input type="password"><button>Go</button></form>'
SCRIPT = '<script src="/app.js"></script>'
ESSAY = "".join(
    f"<p>Point {n} goes on at some length, as points in a long article do.</p>" for n in range(50)
)

BOT_CHECK = Cause.BOT_CHECK
LOGIN = Cause.LOGIN_WALL
PAYWALL = Cause.PAYWALL
CONSENT = Cause.CONSENT_WALL
MISSING = Cause.MISSING_NOTICE


@pytest.mark.parametrize(
    ("html", "barrier"),
    [
        (
            "<title>Just a moment...</title><noscript>Enable JavaScript and cookies to continue</noscript>",
            BOT_CHECK,
        ),
        ("<h1>site.example</h1><p>Verify you are human by completing the action below.</p>", BOT_CHECK),
        ("<title>Access Denied</title><h1>Access Denied</h1><p>Reference 18.2f</p>", BOT_CHECK),
        ("<title>Request Rejected</title>The requested URL was rejected.<br>Support ID: 12", BOT_CHECK),
        ("<h1>Before we go on</h1><p>Press &amp; Hold</p>", BOT_CHECK),
        (
            "<h1>Sign in</h1><table><tr><th>Name<td><input><tr><th>Password<td><input type=password></table>",
            LOGIN,
        ),
        ("<h1>Page not found</h1><pre>/docs/old</pre>", MISSING),
        ("<h1>Rates rise</h1><p>The bank moved…</p><p>Subscribe to unlock this article.</p>", PAYWALL),
        ("<h1>Access denied by security policy</h1><p>Ask your administrator.</p>", BOT_CHECK),
        ("<p>Press and hold the button to continue.</p>", BOT_CHECK),
        ("<h2>提示</h2><p>请完成验证后继续。</p>", BOT_CHECK),
        ("<p>Подтвердите, что вы не робот</p>", BOT_CHECK),
        ('<p>Jatka painamalla ruutua.</p><div class="g-recaptcha"></div>', BOT_CHECK),
        (
            '<script src="/c.js"></script><iframe src="/captcha/?id=1"></iframe>',
            BOT_CHECK,
        ),
        (f"{NAV}<h1>Sign in</h1>{PASSWORD_FORM}{FOOTER}", LOGIN),
        (f"<h1>Kirjaudu</h1>{PASSWORD_FORM}", LOGIN),
        ("<h1>Members</h1><p>You must be logged in to see this thread.</p>", LOGIN),
        (
            "<h1>Rates rise</h1><p>The bank moved…</p><p>Subscribe to continue reading.</p>",
            PAYWALL,
        ),
        ('<h1>Zinsen</h1><p>Die Bank hat…</p><div role="dialog">Nur für Abonnenten</div>', PAYWALL),
        (
            '<script type="application/ld+json">{"isAccessibleForFree": false}</script>'
            "<h1>Korot nousevat</h1><p>Pankki päätti…</p>",
            PAYWALL,
        ),
        ("<h1>Before you continue</h1><p>We use cookies and data.</p><button>Accept all</button>", CONSENT),
        ('<div id="consent"><p>We use cookies.</p><button>OK</button></div>', CONSENT),
        (f"<title>Page not found | Site</title>{NAV}<h1>Oops</h1><p>Try the search.</p>{FOOTER}", MISSING),
        (f"{NAV}<h1>404</h1><p>Sivua ei löydy.</p>", MISSING),
        ("<h1>Sorry</h1><p>The page you are looking for doesn’t exist.</p>", MISSING),
        ("<h1>ページが見つかりません</h1>", MISSING),
    ],
)
def test_stand_ins_are_recognised(html, barrier):
    assert examine(html, URL).barrier == barrier


@pytest.mark.parametrize(
    ("url", "html", "barrier"),
    [
        (
            "https://site.example/login?next=/a",
            f"<h1>Welcome</h1><p>{'Good things await. ' * 20}</p>{PASSWORD_FORM}",
            LOGIN,
        ),
        ("https://site.example/consent", "<p>We and our partners ask.</p><a href=/yes>Agree</a>", CONSENT),
        ("https://consent.site.example/m", "<p>Käytämme evästeitä (cookies).</p><form></form>", CONSENT),
    ],
)
def test_the_final_address_is_a_sign(url, html, barrier):
    assert examine(html, url).barrier == barrier
    assert examine(html, URL).barrier is None


@pytest.mark.parametrize(
    "html",
    [
        f"<title>Are you a robot?</title><h1>Are you a robot?</h1><p>Verify you are human.</p>{ESSAY}",
        f"<title>404 Not Found</title><h1>404 Not Found</h1>{ESSAY}",
        f"<h1>Rates rise</h1>{ESSAY}<p>Already a subscriber? Sign in.</p>{PASSWORD_FORM}",
        "<title>Peugeot 404</title><h1>Peugeot 404</h1><p>A saloon of 1960.</p>",
        '<h1>Contact</h1><form><textarea></textarea><div class="g-recaptcha"></div></form>',
        f"<header>{PASSWORD_FORM}</header><main><h1>Hours</h1><p>Nine to five.</p></main>",
        "<h1>How to sign in to the printer</h1><p>Hold your card against the reader.</p>",
        "<h1>FAQ</h1><p>Why does my old link say page not found? It moved.</p>",
        "<h1>Security check</h1><p>Allow twenty minutes at the airport.</p>",
        "<p>Closed today.</p>",
        "<h1>How to fix page not found errors</h1><p>Check the link, and then the server's log.</p>",
        '<main><h1>Mug</h1><p>$12</p></main><div role="dialog">Sign up to unlock 10% off</div>',
        "<h1>Closed</h1><p>Until Tuesday.</p><p>Sign up to keep up with our news.</p>",
        "<h1>Sunset</h1><p>At the pier.</p><p>You must be logged in to post a comment.</p>",
        "<h1>Junior</h1><p>This role requires JavaScript and CSS.</p>",
        "<h1>Bridge</h1><p>It opens in May.</p><p>Please log in to view attachments.</p>",
        "<h1>Weekly</h1><p>It opens in May.</p><p>Sign up here to read our next issue first.</p>",
        "<h1>Reset</h1><p>Press and hold the power button.</p>",
        "<h1>Access denied for user root</h1><p>What should I grant?</p>",
        f"<h1>404 Not Found</h1><pre>{'error_page 404 /missing.html; ' * 5}</pre>",
    ],
)
def test_pages_that_only_resemble_them_are_read(html):
    examined = examine(html, URL)
    assert examined.barrier is None
    assert examined.page.markdown


@pytest.mark.parametrize(
    ("headline", "barrier"),
    [
        ("Page not found after upgrade", None),
        ('Fixing "Page not found"', None),
        ("What is error 404?", None),
        ("Seite nicht gefunden: was tun?", None),
        ("页面不存在怎么办", None),
        ("Too many requests in my app", None),
        ("Are you a robot? A quiz", None),
        ("We value your privacy", None),
        ("Oops! That page can't be found.", MISSING),
        ("Error 404 - Page not found", MISSING),
        ("Diese Seite existiert nicht mehr", MISSING),
        ("Access denied by policy", BOT_CHECK),
        ("Please verify you are a human", BOT_CHECK),
    ],
)
@pytest.mark.parametrize("paragraphs", [1, 4])
def test_a_headline_is_either_the_notice_or_the_subject_of_a_short_text(headline, barrier, paragraphs):
    text = "<p>Look at the address once more, and then ask whoever gave it to you whether it moved yet.</p>"
    html = f"<title>{headline}</title><h1>{headline}</h1><p>It happens to all of us.</p>{text * paragraphs}"
    html += "<form></form>"
    assert examine(html, URL).barrier == barrier
    assert examine(f"<meta property=article:published_time content=2026-03-04>{html}", URL).barrier is None


def test_an_article_about_consent_is_read():
    html = "<form><button>Search</button></form><h1>Consent</h1><p>A doctor must ask first.</p>"
    assert examine(html, "https://site.example/treatment/consent/").barrier is None


@pytest.mark.parametrize(
    "html",
    [
        f'<div id="root"></div>{SCRIPT}',
        f'<div id="root">Loading…</div>{SCRIPT}',
        f"<h1>Tides</h1><p>Loading...</p>{SCRIPT}",
        f"<main><h1>Tides</h1>Loading...</main><div>{'<p>Read our other guides.</p>' * 20}</div>{SCRIPT}",
        f'<div id=root></div><script type=application/ld+json>{{"offers": {{"price": 5}}}}</script>{SCRIPT}',
        f'<noscript>You need to enable JavaScript to run this app.</noscript><div id="root"></div>{SCRIPT}',
        "<title>Shop</title><h1>Shop</h1><p>Bitte aktivieren Sie JavaScript.</p>",
        f'<header><a href="/">Shop</a></header>{NAV}<div id="app"></div>{FOOTER}{SCRIPT}',
    ],
)
def test_shells_need_scripts(html):
    examined = examine(html, URL)
    assert (examined.needs_script, examined.page.markdown, examined.barrier) == (True, "", None)


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        (f'<p>Closed today.</p><div id="app"></div>{SCRIPT}', "Closed today."),
        (f"<p>Loading bays open at six.</p>{SCRIPT}", "Loading bays open at six."),
        (
            "<p>Closed today.</p><noscript>Please enable JavaScript to see the map.</noscript>",
            "Closed today.",
        ),
        ("<body></body>", ""),
    ],
)
def test_tiny_and_blank_pages_are_not_shells(html, markdown):
    examined = examine(html, URL)
    assert (examined.needs_script, examined.page.markdown) == (False, markdown)
