"""Ids that derive from content, so that they are the same in every warehouse."""

from hashlib import blake2b

# 53 bits survive the tools that hold every number in a double: JavaScript, jq, pandas.
BITS = 53


def content_id(*parts: object) -> int:
    """An id for text, numbers, None and tuples of those."""
    digest = blake2b(ascii(parts).encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> (64 - BITS)
