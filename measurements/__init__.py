"""The measurements that docs/figures.md reports."""

PENCIL_PUZZLES = ("makaro", "dosun-fuwari", "herugolf")
