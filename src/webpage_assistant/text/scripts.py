"""Scripts in which spaces do not part words from each other, or from their endings."""

# Each with its first and last code point.
SOUTH_EAST_ASIAN = ((0x0E00, 0x0EFF), (0x1000, 0x109F), (0x1780, 0x17FF))  # Thai and Lao, Myanmar, Khmer.
HAN = (0x3400, 0x9FFF)
EAST_ASIAN = ((0x3040, 0x30FF), HAN, (0xAC00, 0xD7AF))  # Kana, Han, Hangul.
UNSPACED = SOUTH_EAST_ASIAN + EAST_ASIAN
# The same, to put between the brackets of a pattern.
UNSPACED_LETTERS = "".join(f"{chr(first)}-{chr(last)}" for first, last in UNSPACED)
