"""French, model-translated."""

from webpage_assistant.catalogue.causes import Reason
from webpage_assistant.catalogue.english import Phrases

FRENCH = Phrases(
    labels={
        Reason.INVALID_ADDRESS: "Adresse web non valide",
        Reason.NOT_HTTP: "Pas un lien http ou https",
        Reason.PRIVATE_ADDRESS: "Adresse interne ou privée",
        Reason.NOT_FOUND: "La page n’existe pas",
        Reason.REFUSED: "Accès refusé",
        Reason.SITE_ERROR: "Erreur du site",
        Reason.TIMEOUT: "Délai dépassé",
        Reason.NOT_A_PAGE: "Pas une page web",
        Reason.NO_TEXT: "Aucun texte lisible",
        Reason.OVER_LIMIT: "Limite de liens dépassée",
        Reason.TOO_LARGE: "Page trop volumineuse",
        Reason.NOT_ALLOWED: "Non autorisé",
    },
    reading="Lecture des pages web liées",
    stopped="Lecture des pages web liées interrompue",
    awaiting_consent="En attente de votre accord pour ouvrir les liens",
    choosing="Sélection des passages utiles",
    read_one="1 page web lue",
    read_many="{count} pages web lues",
    could_not_read="Lecture impossible : {address}",
    and_more="et {count} de plus",
    share="Seuls {percent} % ont pu être inclus : {address}",
    no_room="Pas de place cette fois pour : {address}",
    paywall="Seul un extrait était en accès libre : {address}",
    next_page="La suite est sur une autre page : {address}",
    unfinished="Lue en partie seulement : {address}",
    small_window=(
        "La fenêtre du modèle contient {tokens} tokens ; pour en inclure plus, augmentez num_ctx dans « "
        "Contrôles »"
    ),
    full_window=(
        "La fenêtre du modèle contient {tokens} tokens ; un modèle à fenêtre plus grande en inclut plus"
    ),
    tools_left_out="Certains outils d’Open WebUI ont été écartés pour faire de la place",
    history_left_out="Anciens messages écartés pour respecter la limite d’entrée : {count}",
    lacks_scheme="Non ouvert, car l’adresse ne commence pas par https:// : {address}",
    message_too_long="Liens non ouverts : le message dépasse {limit} caractères",
    not_typed="Liens non ouverts : ce message n’a pas été écrit par une personne",
    open_one="Ouvrir ce lien ?",
    open_many="Ouvrir ces liens ?",
    loaded_already="Page jointe avec # : Open WebUI l’a donc déjà chargée une fois.",
    unread_heading="Lecture impossible",
    sources_heading="Sources",
    changed="Pour que votre navigateur ne charge rien de lui-même, {changes}.",
    picture_changed="une image est affichée sous forme de lien",
    embed_changed="un contenu intégré est affiché sous forme de texte",
    code_changed="un diagramme ou un aperçu est affiché sous forme de code",
    paste_one="Pour utiliser cette page, ouvrez-la dans votre navigateur et collez son texte ici.",
    paste_many="Pour utiliser l’une de ces pages, ouvrez-la dans votre navigateur et collez son texte ici.",
    check_address="Vérifiez l’adresse, puis renvoyez le lien.",
    send_again="Renvoyez le lien dans un autre message.",
    confirm_again=(
        "Pour qu’il soit ouvert, collez à nouveau le lien dans la fenêtre de conversation et confirmez."
    ),
    attach_file="Téléchargez le fichier et joignez-le à la conversation.",
    allow_pdfs=(
        "Téléchargez le fichier et joignez-le à la conversation. Un administrateur peut aussi activer "
        "`read_pdfs` dans les vannes de {function}."
    ),
    set_up_browser=(
        "Un administrateur peut configurer un serveur de navigateur pour les pages JavaScript, avec "
        "`browser_url` dans les vannes de {function}. Sinon, ouvrez la page dans votre navigateur et "
        "collez son texte ici."
    ),
    allow_private_host=(
        "Un administrateur peut ajouter l’hôte à `allowed_private_hosts` dans les vannes de {function}. "
        "Sinon, ouvrez la page dans votre navigateur et collez son texte ici."
    ),
    ask_admin="Un administrateur décide des hôtes qui peuvent être ouverts.",
    make_room=(
        "Envoyez le lien seul dans une nouvelle conversation, ou utilisez un modèle à fenêtre plus grande."
    ),
)
