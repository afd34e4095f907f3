"""Values as Lean text."""

import re
from collections.abc import Iterable


def listed(items: Iterable[object]) -> str:
    return f"[{', '.join(map(str, items))}]".replace(" \n", "\n")


def boolean(value: bool) -> str:
    return str(value).lower()


def comment_text(text: str) -> str:
    """Keep only what cannot end a comment or start another."""
    return re.sub(r"(?<=/)-|-(?=/)|[^ -~]", "?", text)
