"""Pieces of HTML for notebooks. They set no colour, so that they suit a light theme and a dark one."""

from collections.abc import Iterable, Sequence
from html import escape


def text(value: object, most: int = 200) -> str:
    whole = str(value)
    return escape(whole if len(whole) <= most else f"{whole[: most // 2]}…{whole[-most // 3 :]}")


def code(value: object) -> str:
    return f"<code>{text(value)}</code>"


def table(head: Sequence[str], rows: Iterable[Sequence[str]], align: str = "left") -> str:
    """The cells are HTML already."""

    def row(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f'<{tag} style="text-align:{align}">{cell}</{tag}>' for cell in cells) + "</tr>"

    body = "".join(row(cells, "td") for cells in rows)
    return f'<table style="margin-left:0"><thead>{row(head, "th")}</thead><tbody>{body}</tbody></table>'


def block(*pieces: str) -> str:
    """MathJax would take users' dollar signs for formulas."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(pieces)}</div>'


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
