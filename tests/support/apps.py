"""Pages that are blank without JavaScript."""

import json

APP_FACT = "The rendered timetable lists a night ferry."
_SHOW_TEXT = """
fetch("/api/text", {method: "POST", body: "{}"}).then((reply) => reply.json()).then((data) => {
  root.innerHTML = `<main><h1>Timetable</h1><p>${data.text}</p><p class="x">UNSEEN words</p></main>`;
});
"""


def serve_app(site, path="/app", *, before="", head=""):
    """An app that loads its text by `fetch`, after running the script `before`."""
    site.serve("/api/text", json.dumps({"text": APP_FACT}), content_type="application/json")
    site.serve("/app.css", "main > p + .x { display: none }", content_type="text/css")
    site.serve("/app.js", before + _SHOW_TEXT, content_type="text/javascript")
    site.redirect("/latest.js", "/app.js")
    shell = f"<title>App</title><link rel=stylesheet href=/app.css>{head}<div id=root></div>"
    return site.serve(path, f"<!doctype html>{shell}<script src=/latest.js></script>")
