"""Spanish, model-translated."""

from webpage_assistant.catalogue.causes import Reason
from webpage_assistant.catalogue.english import Phrases

SPANISH = Phrases(
    labels={
        Reason.INVALID_ADDRESS: "Dirección web no válida",
        Reason.NOT_HTTP: "No es un enlace http o https",
        Reason.PRIVATE_ADDRESS: "Dirección interna o privada",
        Reason.NOT_FOUND: "La página no existe",
        Reason.REFUSED: "Acceso denegado",
        Reason.SITE_ERROR: "Error del sitio",
        Reason.TIMEOUT: "Tardó demasiado",
        Reason.NOT_A_PAGE: "No es una página web",
        Reason.NO_TEXT: "Sin texto legible",
        Reason.OVER_LIMIT: "Límite de enlaces superado",
        Reason.TOO_LARGE: "Página demasiado grande",
        Reason.NOT_ALLOWED: "No permitido",
    },
    reading="Leyendo las páginas web enlazadas",
    stopped="Se detuvo la lectura de las páginas web enlazadas",
    awaiting_consent="Esperando a que confirmes que se pueden abrir los enlaces",
    choosing="Eligiendo los pasajes relevantes",
    read_one="Se leyó 1 página web",
    read_many="Se leyeron {count} páginas web",
    could_not_read="No se pudo leer: {address}",
    and_more="y {count} más",
    share="Solo cupo el {percent} %: {address}",
    no_room="Esta vez no hubo espacio para: {address}",
    paywall="Solo un avance era gratuito: {address}",
    next_page="Continúa en otra página: {address}",
    unfinished="Leída solo en parte: {address}",
    small_window=(
        "La ventana del modelo admite {tokens} tokens; para que quepa más, aumenta num_ctx en «Controles»"
    ),
    full_window="La ventana del modelo admite {tokens} tokens; en un modelo con una ventana mayor cabe más",
    tools_left_out="Se omitieron algunas herramientas de Open WebUI para dejar espacio",
    history_left_out="Mensajes antiguos omitidos para respetar el límite de entrada: {count}",
    lacks_scheme="No se abrió porque no empieza por https://: {address}",
    message_too_long="No se abrieron los enlaces: el mensaje supera los {limit} caracteres",
    not_typed="No se abrieron los enlaces: este mensaje no lo escribió una persona",
    open_one="¿Abrir este enlace?",
    open_many="¿Abrir estos enlaces?",
    loaded_already="Se adjuntó con #, así que Open WebUI ya la descargó una vez.",
    unread_heading="No se pudo leer",
    sources_heading="Fuentes",
    changed="Para que tu navegador no cargue nada por sí solo, {changes}.",
    picture_changed="una imagen se muestra como enlace",
    embed_changed="el contenido incrustado se muestra como texto",
    code_changed="un diagrama o una vista previa se muestra como código",
    paste_one="Para usar esta página, ábrela en tu navegador y pega aquí el texto.",
    paste_many="Para usar una de estas páginas, ábrela en tu navegador y pega aquí el texto.",
    check_address="Comprueba la dirección y vuelve a enviar el enlace.",
    send_again="Vuelve a enviar el enlace en otro mensaje.",
    confirm_again="Para que se abra, pega de nuevo el enlace en la ventana del chat y confirma.",
    attach_file="Descarga el archivo y adjúntalo al chat.",
    allow_pdfs=(
        "Descarga el archivo y adjúntalo al chat. Un administrador también puede activar `read_pdfs` en "
        "las válvulas de {function}."
    ),
    set_up_browser=(
        "Un administrador puede configurar un servidor de navegador para páginas con JavaScript, con "
        "`browser_url` en las válvulas de {function}. O abre la página en tu navegador y pega aquí el "
        "texto."
    ),
    allow_private_host=(
        "Un administrador puede añadir el host a `allowed_private_hosts` en las válvulas de {function}. O "
        "abre la página en tu navegador y pega aquí el texto."
    ),
    ask_admin="Un administrador decide qué hosts se pueden abrir.",
    make_room="Envía solo el enlace en un chat nuevo, o usa un modelo con una ventana mayor.",
)
