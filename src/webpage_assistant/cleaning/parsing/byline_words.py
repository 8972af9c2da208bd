"""How pages in many languages name months, authors and dates. Word lists only."""

import re

# How the names of each month start, in lower case.
_MONTH_STEMS = """
jan jän ene gen sty led oca янв січ tammi ιαν ian يناير
feb fév fev lut úno şub фев лют helmi φεβ فبراير
mar mär mrz maa mrt bře мар бер maali μαρ مارس
apr avr abr kwi dub nis апр кві huhti απρ أبريل
may mai mag mei maj kvě мая май тра touko μαΐ مايو
jun juin giu cze června haz июн чер kesä ιουν iun يونيو
jul juil lug lip července tem июл лип heinä ιουλ iul يوليو
aug aoû ago sie srp ağu agu авг сер elo αυγ أغسطس
sep set wrz zář eyl сен вер syys σεπ سبتمبر
oct okt ott out paź říj eki окт жов loka οκτ أكتوبر
nov lis kas ноя лис marras νοε noi نوفمبر
dec dez déc dic des gru pro ara дек гру joulu δεκ ديسمبر
"""
MONTH_BY_STEM = {
    stem: month for month, line in enumerate(_MONTH_STEMS.strip().splitlines(), 1) for stem in line.split()
}

UPDATED_WORDS = re.compile(
    r"updat|modifi|edited|revised|aktualis|geändert|\bstand\b|mise? à jour|ac?tualiza|aggiorna|"
    r"bijgewerkt|aktualiz|uppdater|güncel|обновл|оновл|更新|수정|تحديث"
)
PUBLISHED_WORDS = re.compile(
    r"publi[sceéqk]|posted|written|created|veröffentlich|erstellt|geschrieben|pubblicat|geplaatst|yayın|"
    r"опублик|опублік|发布|發布|發佈|发表|公開|投稿|입력|등록|작성|نشر"
)
# Such a date is that of something else.
OTHER_DATE_WORDS = re.compile(
    r"review|event|deadline|expir|until|\bends?\b|join|since|regist|comment-|retriev|access"
)
DATE_NAME = re.compile(r"date|publish|posted|byline|meta|time|datum|author")

# What stands before an author's name, wherever it is.
AUTHOR_LABEL = re.compile(
    r"(?:(?:written|posted|published|story|words|text|guide|article|reported|recipe) by|by\b|geschrieben von|"
    r"(?:écrit|publié|rédigé) par|escrito por|scritto da|geschreven door)\s*:?\s*|"
    r"(?:authors?|autor(?:in|a|e|en)?|auteur|text|yazar|автор|作者|著者|记者|記者|文|글|작성자)\s*[:：/]\s*",
    re.I,
)
# These are common words too, and count only before a name of several capitalised words.
WEAK_AUTHOR_LABEL = re.compile(r"(?:von|par|por|di|door|av|af|przez)\s+", re.I)
AUTHOR_ELEMENT_NAME = re.compile(r"author(?!it|i[sz])|byline|autor|auteur")
OTHER_ROLE_WORDS = re.compile(
    r"review|edited|check|photo|foto|image|credit|illustr|translat|about|sponsor|comment", re.I
)
NOT_AUTHOR_ELEMENT_NAME = re.compile(r"bio|desc|job|role|title|position|label|date|time|categ|comment|review")
JOB_WORDS = re.compile(
    r"director|manager|editor|writer|expert|reporter|correspondent|founder|senior|head of", re.I
)
NOT_A_PERSON = re.compile(
    r"[\d:!?]|\b(?:gmbh|ag|e\.v|ltd|inc|llc|media|medien|design|web\w*|agen\w+|verlag|studio|themes?|user|read|more|"
    r"posts?|share|follow|login|author|news)\b",
    re.I,
)
NAME_JOINTS = frozenset("and & und et y e en de del da di van von der den la le bin al of the".split())
NO_NAMES = frozenset(
    "admin administrator author authors autor editor user unknown anonymous guest staff webmaster null none "
    "undefined by name home share follow login".split()
)
