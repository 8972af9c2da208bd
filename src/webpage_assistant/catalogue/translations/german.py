"""German, model-translated."""

from webpage_assistant.catalogue.causes import Reason
from webpage_assistant.catalogue.english import Phrases

GERMAN = Phrases(
    labels={
        Reason.INVALID_ADDRESS: "Keine gültige Webadresse",
        Reason.NOT_HTTP: "Kein http- oder https-Link",
        Reason.PRIVATE_ADDRESS: "Interne oder private Adresse",
        Reason.NOT_FOUND: "Seite existiert nicht",
        Reason.REFUSED: "Zugriff verweigert",
        Reason.SITE_ERROR: "Fehler der Website",
        Reason.TIMEOUT: "Zeitüberschreitung",
        Reason.NOT_A_PAGE: "Keine Webseite",
        Reason.NO_TEXT: "Kein lesbarer Text",
        Reason.OVER_LIMIT: "Zu viele Links",
        Reason.TOO_LARGE: "Seite zu groß",
        Reason.NOT_ALLOWED: "Nicht erlaubt",
    },
    reading="Verlinkte Webseiten werden gelesen",
    stopped="Lesen der verlinkten Webseiten abgebrochen",
    awaiting_consent="Warte auf Ihre Bestätigung, dass die Links geöffnet werden dürfen",
    choosing="Die wichtigen Passagen werden ausgewählt",
    read_one="1 Webseite gelesen",
    read_many="{count} Webseiten gelesen",
    could_not_read="Nicht gelesen: {address}",
    and_more="und {count} weitere",
    share="Nur {percent} % hatten Platz: {address}",
    no_room="Diesmal kein Platz für: {address}",
    paywall="Nur ein Anriss war frei zugänglich: {address}",
    next_page="Geht auf einer weiteren Seite weiter: {address}",
    unfinished="Nur teilweise gelesen: {address}",
    small_window=(
        "Das Kontextfenster des Modells fasst {tokens} Token; erhöhen Sie num_ctx unter „Steuerung“, damit "
        "mehr hineinpasst"
    ),
    full_window="Das Kontextfenster des Modells fasst {tokens} Token; in ein größeres passt mehr",
    tools_left_out="Einige Werkzeuge von Open WebUI wurden aus Platzgründen weggelassen",
    history_left_out="Älteste Nachrichten wegen des Eingabelimits weggelassen: {count}",
    lacks_scheme="Nicht geöffnet, da https:// am Anfang fehlt: {address}",
    message_too_long="Links wurden nicht geöffnet: Die Nachricht hat mehr als {limit} Zeichen",
    not_typed="Links wurden nicht geöffnet: Diese Nachricht stammt nicht von einer Person",
    open_one="Diesen Link öffnen?",
    open_many="Diese Links öffnen?",
    loaded_already="Mit # angehängt, daher hat Open WebUI die Seite schon einmal abgerufen.",
    unread_heading="Konnte nicht gelesen werden",
    sources_heading="Quellen",
    changed="Damit Ihr Browser nichts von selbst lädt, wurde die Antwort angepasst: {changes}.",
    picture_changed="ein Bild erscheint als Link",
    embed_changed="eingebetteter Inhalt erscheint als Text",
    code_changed="ein Diagramm oder eine Vorschau erscheint als Code",
    paste_one="Um diese Seite zu verwenden, öffnen Sie sie in Ihrem Browser und fügen Sie den Text hier ein.",
    paste_many=(
        "Um eine dieser Seiten zu verwenden, öffnen Sie sie in Ihrem Browser und fügen Sie den Text hier ein."
    ),
    check_address="Prüfen Sie die Adresse und senden Sie den Link erneut.",
    send_again="Senden Sie den Link in einer weiteren Nachricht erneut.",
    confirm_again="Damit der Link geöffnet wird, fügen Sie ihn erneut im Chatfenster ein und bestätigen Sie.",
    attach_file="Laden Sie die Datei herunter und hängen Sie sie an den Chat an.",
    allow_pdfs=(
        "Laden Sie die Datei herunter und hängen Sie sie an den Chat an. Ein Admin kann auch `read_pdfs` "
        "in den Valves von {function} einschalten."
    ),
    set_up_browser=(
        "Ein Admin kann mit `browser_url` in den Valves von {function} einen Browser-Server für "
        "JavaScript-Seiten einrichten. Oder öffnen Sie die Seite in Ihrem Browser und fügen Sie den Text "
        "hier ein."
    ),
    allow_private_host=(
        "Ein Admin kann den Host in den Valves von {function} unter `allowed_private_hosts` eintragen. "
        "Oder öffnen Sie die Seite in Ihrem Browser und fügen Sie den Text hier ein."
    ),
    ask_admin="Ein Admin legt fest, welche Hosts geöffnet werden dürfen.",
    make_room=(
        "Senden Sie nur den Link in einem neuen Chat oder verwenden Sie ein Modell mit größerem "
        "Kontextfenster."
    ),
)
