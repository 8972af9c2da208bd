"""Italian, model-translated."""

from webpage_assistant.catalogue.causes import Reason
from webpage_assistant.catalogue.english import Phrases

ITALIAN = Phrases(
    labels={
        Reason.INVALID_ADDRESS: "Indirizzo web non valido",
        Reason.NOT_HTTP: "Non è un link http o https",
        Reason.PRIVATE_ADDRESS: "Indirizzo interno o privato",
        Reason.NOT_FOUND: "La pagina non esiste",
        Reason.REFUSED: "Accesso negato",
        Reason.SITE_ERROR: "Errore del sito",
        Reason.TIMEOUT: "Tempo scaduto",
        Reason.NOT_A_PAGE: "Non è una pagina web",
        Reason.NO_TEXT: "Nessun testo leggibile",
        Reason.OVER_LIMIT: "Limite di link superato",
        Reason.TOO_LARGE: "Pagina troppo grande",
        Reason.NOT_ALLOWED: "Non consentito",
    },
    reading="Lettura delle pagine web collegate",
    stopped="Lettura delle pagine web collegate interrotta",
    awaiting_consent="In attesa della tua conferma per aprire i link",
    choosing="Scelta dei passaggi rilevanti",
    read_one="Letta 1 pagina web",
    read_many="Lette {count} pagine web",
    could_not_read="Impossibile leggere: {address}",
    and_more="e {count} in più",
    share="Incluso solo per {percent}%: {address}",
    no_room="Questa volta non c’è spazio per: {address}",
    paywall="Solo un’anteprima era gratuita: {address}",
    next_page="Continua in un’altra pagina: {address}",
    unfinished="Letta solo in parte: {address}",
    small_window=(
        "La finestra del modello contiene {tokens} token; per includere di più, aumenta num_ctx in "
        "«Controlli»"
    ),
    full_window=(
        "La finestra del modello contiene {tokens} token; un modello con una finestra più ampia include di "
        "più"
    ),
    tools_left_out="Alcuni strumenti di Open WebUI sono stati esclusi per fare spazio",
    history_left_out="Messaggi meno recenti esclusi per rispettare il limite di input: {count}",
    lacks_scheme="Non aperto, perché non inizia con https://: {address}",
    message_too_long="Link non aperti: il messaggio supera i {limit} caratteri",
    not_typed="Link non aperti: questo messaggio non è stato scritto da una persona",
    open_one="Aprire questo link?",
    open_many="Aprire questi link?",
    loaded_already="Allegata con #, quindi Open WebUI l’ha già scaricata una volta.",
    unread_heading="Impossibile leggere",
    sources_heading="Fonti",
    changed="Affinché il tuo browser non carichi nulla da solo, {changes}.",
    picture_changed="un’immagine è mostrata come link",
    embed_changed="il contenuto incorporato è mostrato come testo",
    code_changed="un diagramma o un’anteprima appare come codice",
    paste_one="Per usare questa pagina, aprila nel tuo browser e incolla qui il testo.",
    paste_many="Per usare una di queste pagine, aprila nel tuo browser e incolla qui il testo.",
    check_address="Controlla l’indirizzo e invia di nuovo il link.",
    send_again="Invia di nuovo il link in un altro messaggio.",
    confirm_again="Per farlo aprire, incolla di nuovo il link nella finestra della chat e conferma.",
    attach_file="Scarica il file e allegalo alla chat.",
    allow_pdfs=(
        "Scarica il file e allegalo alla chat. Un amministratore può anche attivare `read_pdfs` nelle "
        "valvole di {function}."
    ),
    set_up_browser=(
        "Un amministratore può configurare un server browser per le pagine JavaScript, con `browser_url` "
        "nelle valvole di {function}. Oppure apri la pagina nel tuo browser e incolla qui il testo."
    ),
    allow_private_host=(
        "Un amministratore può aggiungere l’host ad `allowed_private_hosts` nelle valvole di {function}. "
        "Oppure apri la pagina nel tuo browser e incolla qui il testo."
    ),
    ask_admin="È un amministratore a decidere quali host si possono aprire.",
    make_room="Invia solo il link in una nuova chat, oppure usa un modello con una finestra più ampia.",
)
