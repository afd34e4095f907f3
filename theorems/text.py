"""Values as Lean text."""

import re
from collections.abc import Iterable
from itertools import pairwise

_WIDTH = 100


def listed(items: Iterable[object]) -> str:
    return f"[{', '.join(map(str, items))}]".replace(" \n", "\n")


def laid_out(term: str, indent: int = 2) -> str:
    """Indent a term. If it is too long for a line, give each item of its last list its own."""
    end, depth, commas = term.rfind("]"), 0, []
    if indent + len(term) > _WIDTH:
        for at in range(end, -1, -1):
            depth += (term[at] in ")]") - (term[at] in "([")
            commas += [at] * (term[at] == "," and depth == 1)
            if not depth:
                cuts = pairwise([at, *reversed(commas), end])
                items = ",\n".join(laid_out(term[a + 1 : b].strip(), indent + 2) for a, b in cuts)
                return f"{' ' * indent}{term[: at + 1]}\n{items}{term[end:]}"
    return " " * indent + term


def boolean(value: bool) -> str:
    return str(value).lower()


def comment_text(text: str) -> str:
    """Keep only what cannot end a comment or start another."""
    return re.sub(r"(?<=/)-|-(?=/)|[^ -~]", "?", text)
