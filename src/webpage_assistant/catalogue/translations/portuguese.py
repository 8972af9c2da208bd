"""Brazilian Portuguese, model-translated."""

from webpage_assistant.catalogue.causes import Reason
from webpage_assistant.catalogue.english import Phrases

PORTUGUESE = Phrases(
    labels={
        Reason.INVALID_ADDRESS: "Endereço web inválido",
        Reason.NOT_HTTP: "Não é um link http ou https",
        Reason.PRIVATE_ADDRESS: "Endereço interno ou privado",
        Reason.NOT_FOUND: "A página não existe",
        Reason.REFUSED: "Acesso negado",
        Reason.SITE_ERROR: "Erro do site",
        Reason.TIMEOUT: "Tempo esgotado",
        Reason.NOT_A_PAGE: "Não é uma página web",
        Reason.NO_TEXT: "Sem texto legível",
        Reason.OVER_LIMIT: "Limite de links excedido",
        Reason.TOO_LARGE: "Página grande demais",
        Reason.NOT_ALLOWED: "Não permitido",
    },
    reading="Lendo as páginas web dos links",
    stopped="A leitura das páginas web foi interrompida",
    awaiting_consent="Aguardando sua confirmação para abrir os links",
    choosing="Escolhendo os trechos relevantes",
    read_one="1 página web lida",
    read_many="{count} páginas web lidas",
    could_not_read="Não foi possível ler: {address}",
    and_more="e mais {count}",
    share="Só coube {percent}%: {address}",
    no_room="Desta vez não houve espaço para: {address}",
    paywall="Só uma prévia era gratuita: {address}",
    next_page="Continua em outra página: {address}",
    unfinished="Lida só em parte: {address}",
    small_window=(
        "A janela do modelo comporta {tokens} tokens; para caber mais, aumente num_ctx em “Controles”"
    ),
    full_window="A janela do modelo comporta {tokens} tokens; em um modelo com janela maior cabe mais",
    tools_left_out="Algumas ferramentas do Open WebUI foram omitidas para liberar espaço",
    history_left_out="Mensagens antigas omitidas para respeitar o limite de entrada: {count}",
    lacks_scheme="Não foi aberto porque não começa com https://: {address}",
    message_too_long="Os links não foram abertos: a mensagem tem mais de {limit} caracteres",
    not_typed="Os links não foram abertos: esta mensagem não foi escrita por uma pessoa",
    open_one="Abrir este link?",
    open_many="Abrir estes links?",
    loaded_already="Anexada com #, por isso o Open WebUI já a carregou uma vez.",
    unread_heading="Não foi possível ler",
    sources_heading="Fontes",
    changed="Para que seu navegador não carregue nada sozinho, {changes}.",
    picture_changed="uma imagem é mostrada como link",
    embed_changed="o conteúdo incorporado é mostrado como texto",
    code_changed="um diagrama ou uma prévia aparece como código",
    paste_one="Para usar esta página, abra-a no seu navegador e cole o texto aqui.",
    paste_many="Para usar uma destas páginas, abra-a no seu navegador e cole o texto aqui.",
    check_address="Verifique o endereço e envie o link novamente.",
    send_again="Envie o link novamente em outra mensagem.",
    confirm_again="Para que seja aberto, cole o link novamente na janela do chat e confirme.",
    attach_file="Baixe o arquivo e anexe-o ao chat.",
    allow_pdfs=(
        "Baixe o arquivo e anexe-o ao chat. Um administrador também pode ativar `read_pdfs` nas "
        "configurações de {function}."
    ),
    set_up_browser=(
        "Um administrador pode configurar um servidor de navegador para páginas com JavaScript, com "
        "`browser_url` nas configurações de {function}. Ou abra a página no seu navegador e cole o texto "
        "aqui."
    ),
    allow_private_host=(
        "Um administrador pode adicionar o host a `allowed_private_hosts` nas configurações de {function}. "
        "Ou abra a página no seu navegador e cole o texto aqui."
    ),
    ask_admin="Um administrador decide quais hosts podem ser abertos.",
    make_room="Envie só o link em um novo chat ou use um modelo com janela maior.",
)
