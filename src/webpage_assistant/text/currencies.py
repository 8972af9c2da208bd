"""How prices are written."""

import re

_SIGN = "[$¢-¥₠-⃀฿֏円元원￥]"
# No word boundary parts a figure from its currency, as in "49kr".
_NAME = (
    r"(?<![^\W\d])(?-i:(?:USD|EUR|GBP|CHF|AUD|CAD|NZD|INR|JPY|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|AED|ZAR|"
    r"[Kk]r|zł|Kč|Ft|lei|TL|Rs|Rp|RM|лв|грн)(?![^\W\d])|руб)"
)
CURRENCY = re.compile(f"{_SIGN}|{_NAME}")
PRICE = re.compile(rf"(?:{CURRENCY.pattern})\.?\s?\d[\d.,]{{0,20}}|\d[\d.,]{{0,20}}\s?(?:{CURRENCY.pattern})")
