"""What sites say, in many languages, when they show something other than the page. Word lists only."""

import re


def _any_phrase(phrases: str) -> re.Pattern[str]:
    """Matches lower-case text. Phrases are patterns, parted by bars or by line ends."""
    return re.compile("|".join(line.strip() for line in phrases.strip().splitlines()))


BOT_CHECK_PHRASES = _any_phrase(r"""
    ^just a moment\W*$|^attention required|checking (?:your browser|if the site)|pardon our interruption
    (?:verify(?:ing)?|confirm|prove|mak\w+ sure)(?: that)? you(?: are|.re) (?:a |not a )?(?:human|(?:ro)?bot)
    are you a (?:ro)?bot|are you (?:a )?human|^robot (?:check|or human)|^(?:human|bot) verification
    unusual (?:traffic|activity) from|enable javascript and cookies to continue
    press (?:&|and) hold(?:\W*$|(?: the button)? to (?:continue|confirm|verify))
    (?:complete|solve) the (?:security check|captcha|challenge)
    (?:enter|type) the characters (?:you see|below)|you have been blocked
    request (?:unsuccessful|(?:was |has been )blocked)|^access to this page has been denied
    ^access denied(?! (?:for|when|while|error|on|in) )|^request rejected$|requested url was rejected
    ^(?:403 )?forbidden$|^too many requests|review the security of your connection|^ddos-guard
    security checkpoint$|kein (?:ro)?bot(?:er)? sind|ein mensch sind|^nur einen moment|^zugriff verweigert
    êtes (?:un )?humain|pas un robot|^un instant\W*$|^accès refusé|eres (?:un )?(?:ser )?humano
    no (?:eres|soy|es) un robot|^acceso denegado|é humano|não (?:é|sou) um robô
    (?:sei|essere) un (?:essere )?umano|non sei un robot|geen robot bent|een mens bent
    jesteś (?:człowiekiem|robotem)|вы не робот|вы человек|проверка браузера|доступ запрещ|robot olmadığınız
    人机验证|安全验证|您是真人|不是机器人|不是機器人|ロボットでは(?:ない|ありません)|人間であること|로봇이 아
    사람인지 확인|لست روبوت|完成验证|完成驗證|环境异常|访问异常|异常流量|访问过于频繁|拖动.{0,6}滑块|滑动验证
    输入验证码后|アクセスが制限|비정상적인 (?:접근|트래픽)|자동입력 방지|подтвердите, что запросы
    доступ ограничен|подозрительн\w+ (?:активност|трафик)|ungewöhnliche\w* (?:aktivität|datenverkehr)
    sicherheits(?:über)?prüfung ab|trafic (?:inhabituel|exceptionnel)|tráfico inusual|tráfego incomum
    traffico insolito|bukan robot|không phải (?:là )?(?:robot|người máy)
    (?:complete|pass) (?:the )?verification to (?:continue|proceed)|blocked by network security
    verif\w+ (?:your|the) (?:browser|connection|device)\W*$
""")
BOT_CHECK_MARKUP = re.compile(
    r"captcha|turnstile|cf-chl|challenge-(?:form|running|stage|error)|cf-browser-verif"
)
BOT_CHECK_PATH = re.compile(r"/(?:sorry|(?:show|validate)?captcha|challenge|blocked)(?:/|$)")

SIGN_IN_PHRASES = _any_phrase(r"""
    \b(?:log|sign)[ -]?(?:in|on)\b|anmeld|einloggen|connexion|connectez-vous|se connecter|inicia(?:r)? sesión
    \baccedi\b|\bentrar\b|inloggen|zaloguj|logga in|войти|войдите|\bвход\b|giriş yap|登录|登入|ログイン
    로그인|تسجيل الدخول
""")
SIGN_IN_DEMANDS = _any_phrase(r"""
    (?:log|sign) ?in (?:or [a-z ]{4,20} )?to (?:continue|view|see|read|access)(?! attach| comment| imag| pric)
    (?:must|need to) (?:be )?(?:log|sign)(?:ged|ed)? ?in(?! to (?:post|comment|reply|leave|vote|rate|add))
    (?:login|sign-in|authentication) required
    melden sie sich an, um|müssen angemeldet sein|connectez-vous pour|inicia sesión para|accedi per
    faça login para|войдите, чтобы|请先登录|登录后(?:查看|继续)|ログインが必要|로그인이 필요
""")
SIGN_IN_PATH = re.compile(
    r"/(?:log[-_]?in|sign[-_]?in|sso|authwall|authorize|servicelogin|sessions?/new)(?:[/.]|$)"
)

PAYWALL_PHRASES = _any_phrase(r"""
    (?:subscribe|register|sign up|subscription|account)[a-z ,]{0,25} to (?:continue|read(?! our)|keep reading)
    (?:subscri|regist|sign up|account)[a-z ,]{0,30} to unlock(?! \W?\d|.{0,20}(?:discount|deal|offer|ship))
    to (?:continue|keep) reading[a-z ,]{0,30}(?:subscri|sign|log ?in|regist)|already a (?:paid )?subscriber
    (?:for|to) (?:paid |paying |our )?subscribers only|(?:article|content|post|story) is for members
    only (?:available )?(?:for|to) (?:paid )?subscribers|is (?:reserved )?for (?:paid |paying )?subscribers
    (?:log|sign) ?in (?:or [a-z ]{4,20} )?to (?:continue reading|keep reading|read the (?:full|rest))
    keep reading with a
    (?:upgrade|become a member|join)[a-z ]{0,25} to (?:continue|keep|read the (?:full|rest))
    jetzt weiterlesen|pour lire la suite|il vous reste .{1,10} de cet article
    para (?:seguir|continuar) leyendo|para continuar (?:lendo|a ler)|доступ\w* (?:только )?по подписке
    この記事は有料|続きを読むには|登录后.{0,6}全文|reached your (?:free |monthly )*(?:article )?limit
    nur für abonnenten|weiterlesen mit|(?:bereits|schon) abonnent|um weiterzulesen|réservée? aux abonnés
    déjà abonné|(?:exclusivo|solo) para suscriptores|suscríbete para (?:seguir|continuar|leer)
    riservato agli abbonati|abbonati per (?:continuare|leggere)|exclusivo para assinantes
    alleen voor abonnees|только (?:для )?подписчик|有料会員限定|会員限定記事|订阅后(?:继续)?阅读
    付费(?:后)?阅读|유료 회원
""")

# These invite a reader to sign in or to pay, also where the whole text was served.
PAYWALL_INVITATIONS = _any_phrase("already a|bereits|schon|déjà|to unlock")

CONSENT_WALL_PHRASES = _any_phrase(r"""
    ^before you continue|^we value your privacy|^your privacy choices
    ^bevor sie (?:zu .{1,20} )?(?:weiter|fortfahren)|^avant (?:de continuer|d.accéder)
    ^antes de (?:continuar|ir a)|^prima di continuare|^voordat je (?:verder|door)
""")
CONSENT_WALL_ADDRESS = re.compile(r"//(?:consent|guce|myprivacy|cookiewall)\.|/collectconsent|/cookie-?wall")
CONSENT_PATH = re.compile(r"/consent/?$")

NOT_FOUND_PHRASES = _any_phrase(r"""
    (?:^|error |fehler |erreur |erro |errore |ошибка )404\W*(?:$|error$|(?:page |file )?not found|[-|–—:·] )
    ^not found\W*$|^nothing (?:was )?found\W*$
    (?:can.?t|cannot|couldn.t|could not) find (?:the|that|this) page
    (?:page|article|content|product|post|url) (?:was |is |could |can ?)?(?:not|.t) (?:be )?found
    page (?:that )?you[a-z'’ ]{1,25} (?:was |could |can ?)(?:not|.t) (?:be )?found
    page(?: (?:that )?you[a-z'’ ]{1,25})? (?:does ?n.t exist|no longer exists|isn.t available)
    page (?:is|you.{1,25} is) no longer available
    seite (?:wurde |konnte )?(?:leider )?nicht gefunden|seite existiert (?:leider )?nicht
    page (?:est )?(?:introuvable|non trouvée)|page n.existe (?:pas|plus)
    página (?:no|não) (?:encontrada|existe)|pagina (?:non trovata|niet gevonden)|nie znaleziono strony
    strona nie istnieje|sidan (?:hittades inte|kunde inte hittas)|stránka nenalezena|страница не найдена
    сторінку не знайдено|sayfa bulunamadı|halaman tidak ditemukan|không tìm thấy trang|页面不存在|页面未找到
    找不到(?:该)?[页頁網网]|ページが見つかりません|ページは見つかりません|페이지를 찾을 수 없
    الصفحة غير موجودة
""")
# What may stand beside such a phrase in the headline of a notice.
NOTICE_FILLERS = _any_phrase(r"""
    \b(?:sorry|[wh]*[ou]+ps|uh|oh|no|hmm+|but|the|this|that|we|re|your?|are|a|please|first|requested|error
    looks like|here|anymore|being|to (?:continue|proceed)|on this (?:server|site)|by .*
    fehler|leider|die|diese|mehr|erreur|désolé|la|cette|erro|errore|esta|questa|deze|ошибка|эта|извините)\b
    抱歉|对不起|您访问的|或已.?删除|お探しの|でした|습니다
""")
NOT_FOUND_PATH = re.compile(r"/(?:404|(?:page-?)?not-?found)(?:\.\w+|/)?$")

SHELL_PHRASES = _any_phrase(r"""
    (?:enable|activate|turn on|without|supports?) javascript
    (?:requires?|needs?) javascript(?!,| and (?!cookies)| skills| experience| knowledge)
    javascript (?:is |must be |seems to be )?(?:required|disabled|enabled|needed|not |turned off)
    javascript.{0,40}(?:aktivier|activ|attiv|habilit|inschakel|włącz|включ|有効|활성화)
    (?:aktivier|activ|attiv|abilit|ative|włącz|включ|启用|啟用|开启).{0,30}javascript
""")
LOADING_PHRASES = _any_phrase(r"""
    loading|please wait|redirecting|lädt|wird geladen|laden|chargement|cargando|carregando|caricamento
    ładowanie|загрузка|yükleniyor|加载中|正在加载|載入中|読み込み中|로딩 ?중
""")
LOADING_NOTICE = re.compile(
    rf"(?:{LOADING_PHRASES.pattern})(?:[\w,. ]{{0,30}}(?:…|\.\.\.|please wait\W*)|\W*)"
)
NEXT_WORDS = _any_phrase(r"""
    next|older|weiter|nächste|suivant|siguiente|próxim|seguinte|successiv|avanti|volgende|następn|nästa|další
    sonraki|след|далее|впер[её]д|далі|下一[页頁]|次|다음|التالي|^[›»→>]+$
""")
APP_ROOT_ID = re.compile(
    r"(?:_*(?:root|app|next|nuxt|gatsby|svelte)|(?:react|app|vue|main)[-_]?(?:root|app|mount))"
)
