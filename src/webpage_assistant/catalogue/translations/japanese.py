"""Japanese, model-translated."""

from webpage_assistant.catalogue.causes import Reason
from webpage_assistant.catalogue.english import Phrases

JAPANESE = Phrases(
    labels={
        Reason.INVALID_ADDRESS: "無効なウェブアドレス",
        Reason.NOT_HTTP: "http または https のリンクではありません",
        Reason.PRIVATE_ADDRESS: "内部またはプライベートのアドレス",
        Reason.NOT_FOUND: "ページが存在しません",
        Reason.REFUSED: "アクセスが拒否されました",
        Reason.SITE_ERROR: "サイトのエラー",
        Reason.TIMEOUT: "時間切れ",
        Reason.NOT_A_PAGE: "ウェブページではありません",
        Reason.NO_TEXT: "読み取れるテキストがありません",
        Reason.OVER_LIMIT: "リンク数の上限を超えています",
        Reason.TOO_LARGE: "ページが大きすぎます",
        Reason.NOT_ALLOWED: "許可されていません",
    },
    reading="リンク先のウェブページを読み込んでいます",
    stopped="リンク先のウェブページの読み込みを中止しました",
    awaiting_consent="リンクを開いてよいか、確認をお待ちしています",
    choosing="関連する箇所を選んでいます",
    read_one="1 件のウェブページを読み込みました",
    read_many="{count} 件のウェブページを読み込みました",
    could_not_read="読み込めませんでした: {address}",
    and_more="ほか {count} 件",
    share="{percent}% のみ収まりました: {address}",
    no_room="今回は収まりませんでした: {address}",
    paywall="無料で読めたのは冒頭のみです: {address}",
    next_page="続きは別のページにあります: {address}",
    unfinished="一部のみ読み込みました: {address}",
    small_window=(
        "モデルのコンテキストは {tokens} トークンです。さらに収めるには「コントロール」で num_ctx "
        "を増やしてください"
    ),
    full_window="モデルのコンテキストは {tokens} トークンです。より大きなモデルならさらに収まります",
    tools_left_out="容量を空けるため、Open WebUI のツールの一部を省きました",
    history_left_out="入力の上限に収めるため、古いメッセージ {count} 件を省きました",
    lacks_scheme="https:// で始まっていないため開きませんでした: {address}",
    message_too_long="メッセージが {limit} 文字を超えているため、リンクを開きませんでした",
    not_typed="人が入力したメッセージではないため、リンクを開きませんでした",
    open_one="このリンクを開きますか？",
    open_many="これらのリンクを開きますか？",
    loaded_already="# で添付されたため、Open WebUI がすでに一度取得しています。",
    unread_heading="読み込めませんでした",
    sources_heading="出典",
    changed="ブラウザが自動で何も読み込まないよう、表示を変更しました（{changes}）。",
    picture_changed="画像をリンクとして表示",
    embed_changed="埋め込みコンテンツをテキストとして表示",
    code_changed="図やプレビューをコードとして表示",
    paste_one="このページを使うには、ご自身のブラウザで開き、テキストをここに貼り付けてください。",
    paste_many="これらのページを使うには、ご自身のブラウザで開き、テキストをここに貼り付けてください。",
    check_address="アドレスを確認して、リンクをもう一度送信してください。",
    send_again="リンクを別のメッセージでもう一度送信してください。",
    confirm_again="開くには、チャット画面にリンクをもう一度貼り付けて承認してください。",
    attach_file="ファイルをダウンロードして、チャットに添付してください。",
    allow_pdfs=(
        "ファイルをダウンロードして、チャットに添付してください。管理者が {function} のバルブで "
        "`read_pdfs` を有効にすることもできます。"
    ),
    set_up_browser=(
        "管理者は {function} のバルブの `browser_url` で、JavaScript "
        "ページ用のブラウザサーバーを設定できます。または、ご自身のブラウザでページを開き、"
        "テキストをここに貼り付けてください。"
    ),
    allow_private_host=(
        "管理者は {function} のバルブの `allowed_private_hosts` にこのホストを追加できます。または、"
        "ご自身のブラウザでページを開き、テキストをここに貼り付けてください。"
    ),
    ask_admin="どのホストを開けるかは管理者が決めています。",
    make_room="新しいチャットでリンクだけを送信するか、コンテキストがより大きいモデルを使ってください。",
)
