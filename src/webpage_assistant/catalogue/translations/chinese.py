"""Simplified Chinese, model-translated."""

from webpage_assistant.catalogue.causes import Reason
from webpage_assistant.catalogue.english import Phrases

CHINESE = Phrases(
    labels={
        Reason.INVALID_ADDRESS: "网址无效",
        Reason.NOT_HTTP: "不是 http 或 https 链接",
        Reason.PRIVATE_ADDRESS: "内部或私有地址",
        Reason.NOT_FOUND: "页面不存在",
        Reason.REFUSED: "访问被拒绝",
        Reason.SITE_ERROR: "网站出错",
        Reason.TIMEOUT: "超时",
        Reason.NOT_A_PAGE: "不是网页",
        Reason.NO_TEXT: "没有可读文本",
        Reason.OVER_LIMIT: "超出链接数量上限",
        Reason.TOO_LARGE: "页面过大",
        Reason.NOT_ALLOWED: "不允许访问",
    },
    reading="正在读取链接的网页",
    stopped="已停止读取链接的网页",
    awaiting_consent="正在等待您确认是否打开链接",
    choosing="正在挑选相关段落",
    read_one="已读取 1 个网页",
    read_many="已读取 {count} 个网页",
    could_not_read="无法读取：{address}",
    and_more="另有 {count} 个",
    share="仅容纳了 {percent}%：{address}",
    no_room="本次没有空间容纳：{address}",
    paywall="仅试读部分免费：{address}",
    next_page="后续内容在另一页：{address}",
    unfinished="仅读取了一部分：{address}",
    small_window="模型的上下文窗口为 {tokens} 个 token；如需容纳更多，请在“对话高级设置”中调大 num_ctx",
    full_window="模型的上下文窗口为 {tokens} 个 token；窗口更大的模型可容纳更多",
    tools_left_out="为腾出空间，已略去 Open WebUI 的部分工具",
    history_left_out="为符合输入上限，已略去最早的 {count} 条消息",
    lacks_scheme="未打开，因为不是以 https:// 开头：{address}",
    message_too_long="未打开链接：消息超过 {limit} 个字符",
    not_typed="未打开链接：这条消息不是由人输入的",
    open_one="打开此链接？",
    open_many="打开这些链接？",
    loaded_already="此网页通过 # 附加，Open WebUI 已获取过一次。",
    unread_heading="无法读取",
    sources_heading="来源",
    changed="为避免浏览器自动加载任何内容，{changes}。",
    picture_changed="图片已显示为链接",
    embed_changed="嵌入内容已显示为文本",
    code_changed="图表或预览已显示为代码",
    paste_one="如需使用此页面，请在您的浏览器中打开它，并将文本粘贴到这里。",
    paste_many="如需使用其中某个页面，请在您的浏览器中打开它，并将文本粘贴到这里。",
    check_address="请检查网址，然后重新发送链接。",
    send_again="请在另一条消息中重新发送该链接。",
    confirm_again="如需打开，请在对话窗口中再次粘贴链接并确认。",
    attach_file="请下载该文件，并将其附加到对话中。",
    allow_pdfs="请下载该文件，并将其附加到对话中。管理员也可以在 {function} 的配置项中开启 `read_pdfs`。",
    set_up_browser=(
        "管理员可以通过 {function} 配置项中的 `browser_url` 为 JavaScript 页面设置浏览器服务器。"
        "您也可以在自己的浏览器中打开页面，并将文本粘贴到这里。"
    ),
    allow_private_host=(
        "管理员可以将该主机添加到 {function} 配置项中的 `allowed_private_hosts`。"
        "您也可以在自己的浏览器中打开页面，并将文本粘贴到这里。"
    ),
    ask_admin="可以打开哪些主机由管理员决定。",
    make_room="请在新对话中单独发送该链接，或改用上下文窗口更大的模型。",
)
