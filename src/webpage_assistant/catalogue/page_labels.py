"""What the cleaner adds to a page's own words."""

AUTHOR = "Author"
PUBLISHED = "Published"
UPDATED = "Updated"
PRODUCT = "Product"
PRICE = "Price"
AVAILABILITY = "Availability"
RATING = "Rating"

PRICE_RANGE = "From {low} to {high}"
RATING_SCALE = "{value} out of {best}"
RATING_COUNT = "{rating} ({count} ratings)"
MORE_AUTHORS = "{names} and {count} more"

PAYWALL = "Paywall: the site served only the opening of this page. The rest is for subscribers or members."
NEXT_PAGE = "Next page: {address} (not read)"
ACCEPTED_ANSWER = "(Accepted answer)"

SIDE_TEXT_HEADING = (
    "Elsewhere on the page, outside its main text (a selection; some may concern other pages):"
)
SIDE_TEXT_LEFT_OUT = "({count} more pieces of this kind are not shown.)"
COMMENTS = "Comments"
REVIEWS = "Reviews"
