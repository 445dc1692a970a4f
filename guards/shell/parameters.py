"""Parameter expansion beyond a plain `$NAME`: arrays, defaults, trimming and zsh modifiers."""

from __future__ import annotations

import os

from .globs import has_wildcard, matches
from .unknown import ANY, BELOW, NAME, is_known, is_open, mark, unknowns
from .words import BOUNDARY, EXPANDED, QUOTED, lookup, unset_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .state import Value
    from .syntax import Node
    from .words import Expander, Piece

# The first characters of a credential name its kind, and do not give it away.
HARMLESS_PREFIX = 8
_CONVERSIONS: dict[str, Callable[[str], str]] = {
    "^^": str.upper,
    ",,": str.lower,
    "^": lambda text: text[:1].upper() + text[1:],
    ",": lambda text: text[:1].lower() + text[1:],
    "h": lambda text: os.path.dirname(text) or ".",
    "t": os.path.basename,
    "r": lambda text: os.path.splitext(text)[0],
    "e": lambda text: os.path.splitext(text)[1][1:],
    "u": str.upper,
    "l": str.lower,
}


def expand(expander: Expander, node: Node, name: str, escapable: str) -> list[Piece]:
    label = "${" + name + "…}"
    value = _value(expander, node, name)
    index = expander.text(node["Index"]) if "Parts" in node.get("Index", {}) else None
    if index is None:
        expander.arithmetic(node.get("Index"))
    if node.get("Length"):
        countable = isinstance(value, tuple) and index in ("@", "*") and is_known("".join(value))
        return [(str(len(value or ())) if countable else mark(NAME, label), QUOTED)]
    whole = name if name in ("@", "*") else index
    items = [value] if isinstance(value, str) else list(value or ())
    if whole not in ("@", "*") and value is not None:
        items = _element(items, index if "Index" in node else "", expander.walker.dialect, label)

    operation = node.get("Exp", {})
    operator, operand = operation.get("Op", ""), operation.get("Word")
    missing = not items or (operator.startswith(":") and not any(items))
    if operator in (":-", "-", ":=", "=", ":+", "+"):
        # Read even where it is not used: the variable may differ in the agent's shell.
        fallback = expander.pieces(operand["Parts"], escapable) if operand else []
        fallback = [(text, kind if kind == QUOTED else EXPANDED) for text, kind in fallback]
        if operator.endswith("+"):
            return _alternative(expander, name, items, missing, fallback, escapable)
        if missing and operator.endswith("="):
            expander.state = expander.state.set({name: "".join(text for text, _ in fallback)})
        if missing and not _may_be_credential(expander, name):
            return fallback or [("", QUOTED if escapable else EXPANDED)]
    if operator.endswith("?") and missing:
        items = [mark(ANY, f"${name}")]
    if value is None and not items:
        items = [unset_value(expander.state, name)]
    if "Slice" in node:
        items = _slice(expander, node["Slice"], items, whole, name)
    else:
        items = [_edit(expander, node, item, label) for item in items]

    if escapable and whole == "*":
        return [(expander.state.text("IFS")[:1].join(items), QUOTED)]
    kind = QUOTED if escapable else EXPANDED
    pieces = [piece for item in items for piece in ((" ", BOUNDARY), (item, kind))][1:]
    return pieces if pieces or whole == "@" else [("", kind)]


def _alternative(
    expander: Expander,
    name: str,
    items: list[str],
    missing: bool,
    word: list[Piece],
    escapable: str,
) -> list[Piece]:
    """`${NAME:+word}`"""
    kind = QUOTED if escapable else EXPANDED
    is_surely_unset = name in expander.state.values or not name.isidentifier()
    if (missing and not is_surely_unset) or is_open("".join(items)):
        return [(mark(ANY, "${" + name + ":+…}", "".join(text for text, _ in word)), kind)]
    return [("", kind)] if missing or not word else word


def _may_be_credential(expander: Expander, name: str) -> bool:
    return any(u.kind != ANY for u in unknowns(unset_value(expander.state, name)))


def _value(expander: Expander, node: Node, name: str) -> Value:
    if "NestedParam" in node:
        return expander.text({"Parts": [node["NestedParam"]]})
    value = lookup(expander.state, name)
    if not node.get("Excl"):
        return value
    if not isinstance(value, str) or not value.isidentifier() or "Index" in node:
        return mark(ANY, "${!" + name + "}")
    target = lookup(expander.state, value)
    return unset_value(expander.state, value) if target is None else target


def _element(items: list[str], index: str | None, dialect: str, label: str) -> list[str]:
    if index == "":
        return items if dialect == "zsh" else items[:1]
    if index is None or not index.isdigit() or is_open("".join(items)):
        return [mark(ANY, label, "".join(items))]
    position = int(index) - (dialect == "zsh")
    return items[position : position + 1]


def _number(expander: Expander, node: Node) -> int | None:
    if node.get("Op") == "-" and "Y" not in node:
        return -number if (number := _number(expander, node["X"])) is not None else None
    if node["Type"] != "Word":
        expander.arithmetic(node)
        return None
    text = expander.text(node)
    return int(text) if text.isdecimal() else None


def _slice(
    expander: Expander, node: Node, items: list[str], whole: str | None, name: str
) -> list[str]:
    offset = _number(expander, node["Offset"]) if "Offset" in node else 0
    length = _number(expander, node["Length"]) if "Length" in node else 1 << 30
    text = "".join(items)
    if offset is not None and length is not None:
        if whole in ("@", "*"):
            return (["", *items] if name == whole else items)[offset:][:length]
        if is_known(text):
            return [text[offset:][:length]]
        if (offset == 0 and 0 <= length <= HARMLESS_PREFIX) or -HARMLESS_PREFIX // 2 <= offset < 0:
            return [mark(ANY, "${" + name + ":…}")]
    return [mark(ANY, "${" + name + ":…}", text)]


def _edit(expander: Expander, node: Node, text: str, label: str) -> str:
    operation = node.get("Exp", {})
    operator = operation.get("Op", "")
    if operator in ("#", "##", "%", "%%"):
        return _trim(expander, text, operator, expander.pattern(operation.get("Word")), label)
    if "Repl" in node:
        return _substitute(expander, node["Repl"], text, label)
    steps = [modifier["Value"] for modifier in node.get("Modifiers", ())]
    if operator.lstrip(":") not in ("", "-", "=", "?"):
        steps.append(operator)
    if "Flags" in node:
        steps.append("flags")
    for step in steps:
        if step in ("a", "A"):
            text = expander.walker.disk.locate(expander.state.cwd, text)
        elif step in _CONVERSIONS and is_known(text):
            text = _CONVERSIONS[step](text)
        else:
            text = mark(ANY, label, text)
    return text


def _trim(expander: Expander, text: str, operator: str, pattern: str, label: str) -> str:
    if not is_known(text + pattern):
        if (operator, pattern) == ("%%", "=*"):
            return expander.walker.names_only(text, expander.state)
        if (operator, pattern) == ("##", "*/"):
            return mark(NAME, label, text)
        if operator[0] == "%" and pattern.startswith(".") and not is_open(text + pattern):
            folder, slash, name = text.rpartition("/")
            return folder + slash + mark(BELOW, label, name)  # Only an extension goes.
        return mark(ANY, label, text)
    sizes = range(len(text) + 1)
    for size in reversed(sizes) if len(operator) == 2 else sizes:
        cut = size if operator[0] == "#" else len(text) - size
        removed, kept = (text[:cut], text[cut:]) if operator[0] == "#" else (text[cut:], text[:cut])
        if matches(removed, pattern):
            return kept
    return text


def _substitute(expander: Expander, node: Node, text: str, label: str) -> str:
    old, new = expander.pattern(node.get("Orig")), expander.text(node.get("With"))
    if has_wildcard(old) or not is_known(text + old):
        return mark(ANY, label, text + new)
    if old.startswith("#"):
        return new + text[len(old) - 1 :] if text.startswith(old[1:]) else text
    if old.startswith("%"):
        return text.removesuffix(old[1:]) + new if text.endswith(old[1:]) else text
    return text.replace(old, new, -1 if node.get("All") else 1) if old else text
