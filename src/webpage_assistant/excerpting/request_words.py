"""Words that say how to treat a page, rather than which part of it is wanted."""

# Stems of requests for the page as a whole.
WHOLE_PAGE_STEMS = """
summar synops recap overview outline tldr tl;dr gist takeaway condens digest translat proofread
rewrit paraphras compare comparison critique zusammenfass zusammen überblick übersetz vergleich
résum resum aperçu tradu sintetiz riassum riassun samenvat samen vertaal vergelijk sammanfatt
opsummer oppsummer tiivist streść streszcz podsumuj shrň shrn özet ringkas rangkum tóm περίληψ συνόψ
резюм кратк перескаж суммир перевед сравни подытож підсум لخص لخّص تلخيص ملخص ترجم قارن خلاصه סכם
סיכום सारांश संक्षेप अनुवाद तुलना
""".split()
# The same, in scripts that are written without spaces or with attached endings.
WHOLE_PAGE_PHRASES = """
总结 總結 概括 概述 摘要 归纳 翻译 翻譯 比较 比較 对比 要約 まとめ 概要 翻訳 요약 정리 번역
비교 สรุป แปล เปรียบเทียบ
""".split()
FILLER_WORDS = """
a about all also an and any anything are article articles as at be blog both brief briefly bullet
bullets but by can check content contents could describe detail details did do document does each
english explain few five for four from get give go good has have hello help here hi how i idea ideas
if important in interesting into is it its just key know let like link linked links list look main
make me more most my need not now of on one open or our out page pages paragraph plain please point
points post quick quickly read review s say says see sentence sentences short should show simple
site so some t take tell terms text thank thanks that the their them there these they think this
those thoughts three through to top two up url us want was we web webpage website were what whats
when where which who whole why will with words would write you your artikel bitte das dem den der
die dies diese diesem diesen dieser du ein eine es fasse fass für geht in ist kannst kurz lies mir
mich seite steht text und von was wichtigsten worum zu ce cet cette de des du en est et fais la le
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
