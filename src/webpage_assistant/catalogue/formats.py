"""What the readers of files write into a page, in the place of what they leave out."""

ENCODED_DATA = "[{size:,} characters of encoded data left out]"

PAGE_MARK = "[Page {number}]"
PDF_OUT_OF_TIME = (
    "Incomplete: time ran out. Of the PDF's {count:,} pages, only these were read: {pages}. "
    "To have any other page N read, the user must send the link again with #page=N at its end."
)
PDF_UNREAD_PAGES = (
    "Incomplete: the text of these pages of the PDF could not be read, or only in part: {pages}."
)
PDF_PICTURE = "(This page is a picture or a scan. Text within it was not read.)"
PDF_DAMAGED_PAGE = "(Text of this page could not be read.)"
AND_MORE = " and others"

FEED_ENTRIES = "Entries ({count:,})"
FEED_UNTITLED = "Untitled"
FEED_OUT_OF_TIME = (
    "Incomplete: time ran out. All entries are listed, but the text of the last {count:,} is missing."
)

NOTEBOOK_OUTPUT = "Output:"

STILL_LOADING = "Incomplete: the page was still loading when time ran out, so parts may be missing."
