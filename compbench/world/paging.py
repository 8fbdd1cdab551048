"""How much is shown at a time. Pages and tools go by it, and so does the count of an oracle's steps."""

ROWS = 20
"""Of a list, or of the mailbox."""
HITS = 10
"""Of a search of the knowledge base."""
ENTRIES = 5
"""Work notes in a tool's result, and attachments likewise."""
FIRST_ROWS = 5
"""Of a list that stands on another page."""
RELATED_ROWS = 10
"""Of a list on a form, in a world with mail."""
FIRST_COLUMNS = 6


def pages(total: int, size: int) -> int:
    """Even nothing has a page."""
    return max(1, -(-total // size))
