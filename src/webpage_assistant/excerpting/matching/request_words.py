"""Words that say how to treat a page, rather than which part of it is wanted.

WORDS match whole words, STEMS their starts. PHRASES match anywhere: they are for scripts that are written
without spaces or with attached endings.
"""

# Requests for the page as a whole.
OVERVIEW_STEMS = """
summar synops recap overview outline tldr tl;dr gist takeaway condens digest compare comparison critique
zusammen überblick vergleich résum resum aperçu sintetiz riassum riassun samenvat samen vergelijk
sammanfatt opsummer oppsummer tiivist streść streszcz podsumuj shrň shrn özet ringkas rangkum tóm περίληψ
συνόψ резюм кратк перескаж суммир сравни подытож підсум لخص لخّص تلخيص ملخص قارن خلاصه סכם סיכום सारांश
संक्षेप तुलना
""".split()
OVERVIEW_PHRASES = (
    "总结 總結 概括 概述 摘要 归纳 比较 比較 对比 要約 まとめ 概要 요약 정리 비교 สรุป เปรียบเทียบ".split()
)
# A message with no subject is about the whole page if it has one of these.
WHOLE_PAGE_WORDS = (
    "article page post points ideas text artikel seite artículo página статья 文章 記事".split()
)
# Work that needs every sentence, in order.
VERBATIM_WORDS = """
translate translating proofread rewrite paraphrase übersetz übersetze übersetzen traduis traduisez traduire
traduce traducir traduci traduza traduzir vertaal переведи переведите ترجم अनुवाद
""".split()
VERBATIM_PHRASES = "翻译 翻譯 翻訳 번역 แปล".split()
CONTINUE_WORDS = """
continue continued proceed next rest remainder remaining onward weiter weiterlesen fortfahren fortsetzen
nächste nächsten nächster restlichen continuer continuez suite reste suivante continúa continua continuar
sigue siguiente resto prosegui avanti próxima verder doorgaan fortsätt dalej kontynuuj devam lanjut
lanjutkan продолжай продолжи продолжить дальше далее остальное продовжуй تابع أكمل استمر الباقي ادامه המשך
जारी आगे
""".split()
CONTINUE_PHRASES = "继续 繼續 接着 剩下 剩余 其余 下一部分 続き 続けて 残り 계속 나머지 ต่อไป ที่เหลือ".split()
# Whole messages, in which no single word says it.
CONTINUE_MESSAGES = "go on|carry on|keep going|keep reading|read on|more|read more|show more".split("|")
# These name a piece of the page without saying which.
PART_WORDS = """
part parts section sections chapter half bit chunk reading teil abschnitt kapitel partie parte sección
часть раздел
""".split()
PART_PHRASES = "部分 章节 부분".split()
PAGE_WORDS = "page pages p pp seite seiten página páginas pagina страница странице стр ページ".split()
LINE_WORDS = "line lines zeile zeilen ligne lignes línea líneas linha riga строка строке строки".split()
LINK_STEMS = """
link hyperlink url href download website lien enlace ligaç collegament ссылк посилан رابط روابط लिंक
""".split()
LINK_PHRASES = "链接 連結 网址 網址 下载 リンク 링크 ลิงก์".split()
# Before a word for a link, these make it the one that the user pasted.
POINTING_WORDS = """
this that these those both my above diese diesem diesen dieser ce ces este ese estos questo этой эту этих
这个 這個 这些 この その 이
""".split()
EVERY_WORDS = """
all every entire whole complete full list table alle ganze gesamte liste tabelle tous toutes tout tableau
todos todas toda lista tabla tabela tutti tutte tabella все всю весь список таблицу таблица
""".split()
EVERY_PHRASES = "所有 全部 整个 完整 列出 表格 すべて 全て 一覧 모든 전체".split()
TABLE_STEMS = "table tabel tabla tabul таблиц 表".split()
# A follow-up that is made of these asks about the last answer.
FOLLOW_UP_WORDS = """
again cite certain correct elaborate else exact exactly example examples expand happen he her him his line
mean ok okay ones other prove quote really right second she source sure then third though too true verbatim
yes
""".split()
FILLER_WORDS = """
a about above all also an and any anything are article articles as at be blog both brief briefly bullet
bullets but by can check content contents could describe detail details did do document does each
english explain few five for four from get give go good has have hello help here hi how i idea ideas
if important in interesting into is it its just key know let like link linked links list look main
make me more most my need not now of on one open or our out page pages paragraph plain please point
points post quick quickly read review s say says see sentence sentences short should show simple
site so some t take tell terms text thank thanks that the their them there these they think this
those thoughts three through to top two up url us want was we web webpage website were what whats
when where which who whole why will with words would write you your artikel bitte das dem den der
die dies diese diesem diesen dieser du ein eine es fasse fass für geht in ist kannst kurz lies mir
mich seite steht text und von was wichtigsten worum zu mach ce cet cette de des du en est et fais la le
les lis moi parle peux plaît pour que quoi te tu un une artículo el esta este esto favor haz lee
página por puedes qué sobre trata una articolo artigo cosa di essa esse isso leggi leia pagina per
questa questo в и кратко мне на о об перескажи пожалуйста про прочитай сделай содержание статье
статьи статью статья страница странице страницу страницы чем что чём эта это этой эту اقرأ الرابط
الصفحة المقال المقالة عن فضلك في لي ما ماذا من هذا هذه इस इसका कर करें करो का की कृपया के को क्या
दें दो पृष्ठ पेज बताओ बताइए बारे मुझे में यह लेख है
""".split()
FILLER_PHRASES = """
这篇 這篇 这个 這個 文章 网页 網頁 页面 链接 内容 內容 一下 帮我 主要 讲了 说了 什么 什麼 请
請 的 この 記事 ページ について ください 教えて して を 페이지 기사 내용 해줘 해주세요
หน้าเว็บ หน้านี้ บทความ เนื้อหา เกี่ยวกับ อะไร หน่อย
ช่วย ครับ ค่ะ นี้ ให้
""".split()
