"""Things that are asked for in words which the answer does not hold. Word lists only."""

import re

from webpage_assistant.text.currencies import PRICE


def _any_of(patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(line.strip() for line in patterns.strip().splitlines()), re.I)


_COMMENTS = _any_of(r"""
    comment|\brepl(?:y|ies|ied)|\bresponses|discussion|\bthoughts on
    (?:readers|people|users|others) (?:say|think)|komment|antworten|diskussion|coment|réponses|respuestas
    respostas|risposte|reacties|komentar|yorum|коммент|комент|ответы|评论|評論|留言|回复|コメント|댓글|تعليق
""")
_REVIEWS = _any_of(r"""
    reviews|reviewer|testimonial|(?:customers|buyers|people|users) (?:say|think)|bewertungen|rezension
    erfahrung|\bavis\b|reseñas|opiniones|avaliaç|recensioni|beoordelingen|opinie|отзыв|відгук|评价|評價
    レビュー|口コミ|리뷰|후기
""")
_REFERENCES = _any_of(r"""
    references|\bsources|\bcit(?:e[sd]?|ations?)\b|bibliogra|footnotes|^notes|quellen|nachweise|literatur
    zitier|références|referencias|fuentes|referências|fontes|\bfonti\b|^note$|bronnen|przypisy|źródła|kaynak
    источник|примечани|литератур|джерел|参考|參考|来源|引用|出典|脚注|출처|각주|참고|مراجع|مصادر
""")
_RETURNS = _any_of(r"""
    \breturns?\b|refund|money.back|\bsend\b.{0,40}\bback\b|guarantee|warranty|rückgabe|widerruf|retour
    zurück(?:geb|schick|send)|garant|rembours|devol|reembols|\breso\b|возврат|вернуть|гаранти|退货|退款|保修
    返品|保証|반품|환불
""")
_DELIVERY = _any_of(r"""
    \bship(?:s|ping|ped)?\b|deliver|postage|\barrive|versand|liefer|livr(?:aison|ez)|envío|entrega|spedizion
    verzend|dostaw|доставк|运费|配送|送料|배송
""")
# How a section is asked for, and how it is headed.
SECTION_TOPICS = (
    (_COMMENTS, _COMMENTS),
    (_REVIEWS, _any_of(f"{_REVIEWS.pattern}|^comments$")),
    (_REFERENCES, _REFERENCES),
)

# How a kind of fact is asked for, and what it looks like. These stand near the page's title or its text.
PAGE_FACTS = (
    (
        _any_of(r"""
            pric|\bcost|how much|\bfees?\b|cheap|expensive|preis|koste|teuer|prix|coût|combien|precio|cuesta
            preço|custa|prezz|prijs|\bcen[ay]|fiyat|цен[аыу]|стоит|стоимост|ціна|价|價|多少钱|値段|いくら
            料金|가격|얼마|سعر
        """),
        PRICE,
    ),
    (
        _any_of(r"""
            \bwhen\b|\bdate|how (?:old|recent)|publi|updated|\bwann\b|datum|quand|cuándo|fecha|wanneer|kiedy
            ne zaman|когда|дата|коли|什么时候|何时|日期|いつ|언제|متى
        """),
        _any_of(r"(?<!\d)(?:19|20)\d\d(?!\d)|\bago\b|\d/\d\d?/\d\d|^\w{3,9} \d\d?\b"),
    ),
    (
        _any_of(r"""
            \bwho\b|author|\bwer\b|autor|verfass|\bqui\b|auteur|quién|\bquem\b|\bchi\b|\bkto\b|yazar|кто
            автор|谁|誰|作者|著者|누가
        """),
        _any_of(
            r"""
            \b(?:by|von|par|por|di|door|about) (?-i:[^\W\d_a-z])|auth?or|auteur|автор|作者|记者|著者|기자
            (?-i:^[^\W\d_a-z]\w+ [^\W\d_a-z]\w+(?: ·|\n))
        """
        ),
    ),
    (
        _any_of(r"""
            \brat(?:ed?|ings?)\b|\bstars|reviews|bewert|sterne|\bnote\b|valoraci|avalia|рейтинг|оценк|评分
            評価|평점
        """),
        _any_of(r"""
            \d\)? ?(?:/ ?(?:5|10)\b|out of|von 5|stars?|sterne|reviews?|ratings?|votes|bewertung|avis)|★
            ^[1-5][.,]\d\b
        """),
    ),
)
# These may stand anywhere, and are mostly in the footer.
SITE_FACTS = (
    (
        _any_of(r"""
            \bown(?:s|er|ed)\b|publisher|who (?:runs|made|operates|is behind)|copyright|licen[csz]|lizenz
            betreib|herausgeb|gehört|éditeur|propri[eé]t|propiet|владе|издател|版权|運営|运营
        """),
        _any_of(r"©|copyright|all rights|licen[cs]e|(?:published|owned|operated|developed|run) by|版权"),
    ),
    (
        _any_of(r"""
            phone|\bcall\b|\bring\b|nummer|contact|e-?mail|\breach\b|t[eé]l[eé]f|téléph|kontakt|anruf|contat|телефон|контакт
            связат|电话|電話|联系|連絡|전화|연락|هاتف
        """),
        _any_of(r"\w@\w|(?<![\d.,-])(?!(?:19|20)\d\d-)(?:\d[ ()./-]{0,2}){8}\d"),
    ),
    (
        _any_of(r"""
            address|located|location|\bbased\b|\bwhere (?:is|are)|adres|anschrift|\bwo (?:ist|liegt)|direcci
            dónde|endereço|indirizzo|адрес|где наход|地址|住所|在哪|주소|عنوان
        """),
        _any_of(r"""
            (?<![\d.,$-])\d{5}(?![\d.,]\d)|\b[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}\b
            \b(?:street|st\.|road|avenue|ave|suite|rue|calle|rua)\b|stra(?:ß|ss)e|ул\.|〒|地址|주소
        """),
    ),
    (
        _any_of(r"""
            hours|\bopen(?:ing)?\b|what time|öffnungs|geöffnet|horai|horari|orari|ouvert|часы|режим работ
            营业|營業|営業|영업
        """),
        _any_of(r"\d(?::\d\d| ?[ap]\.?m\b| ?uhr|h\d\d)"),
    ),
    (_RETURNS, _RETURNS),
    (_DELIVERY, _DELIVERY),
)
