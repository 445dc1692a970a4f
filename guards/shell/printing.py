"""What `echo`, `printf` and `$'…'` produce."""

from __future__ import annotations

from .unknown import ANY, mark

_ESCAPES = dict(zip("abefnrtv\\'\"?E", "\a\b\x1b\f\n\r\t\v\\'\"?\x1b", strict=True))
_HEX_WIDTHS = {"x": 2, "u": 4, "U": 8}


def _leading(text: str, allowed: str) -> str:
    return text[: len(text) - len(text.lstrip(allowed))]


def c_escapes(text: str) -> str:
    done, position = [], 0
    while (escape := text.find("\\", position)) >= 0:
        done.append(text[position:escape])
        letter = text[escape + 1 : escape + 2]
        position = escape + 2
        hexadecimal = text[position : position + _HEX_WIDTHS.get(letter, 0)]
        if digits := _leading(hexadecimal, "0123456789abcdefABCDEF"):
            code = int(digits, 16)
            done.append(chr(code) if code < 0xD800 or 0xE000 <= code < 0x100000 else "\ufffd")
            position += len(digits)
        elif digits := _leading(text[escape + 1 : escape + 4], "01234567"):
            done.append(chr(int(digits, 8)))
            position += len(digits) - 1
        else:
            done.append(_ESCAPES.get(letter, "\\" + letter))
    return "".join(done) + text[position:]


def echo(args: list[str]) -> str:
    flags = ""
    while args and len(args[0]) > 1 and args[0].rstrip("neE") == "-":
        flags, args = flags + args[0], args[1:]
    text = " ".join(args)
    return (c_escapes(text) if "e" in flags else text) + ("" if "n" in flags else "\n")


def printf(args: list[str]) -> str:
    template, *values = (args[1:] if args[:1] == ["--"] else args) or [""]
    pending = values[::-1]
    text = _format(template, pending)
    while pending and len(pending) < len(values):
        text += _format(template, pending)
    return text


def _format(template: str, pending: list[str]) -> str:
    done = []
    while True:
        literal, percent, template = template.partition("%")
        done.append(c_escapes(literal))
        if not percent:
            return "".join(done)
        width = _leading(template, "-+ #0123456789.*")
        conversion, template = template[len(width) : len(width) + 1], template[len(width) + 1 :]
        if conversion == "%":
            done.append("%")
            continue
        value = pending.pop() if pending else ""
        if width or conversion not in "sbd":
            value = mark(ANY, "$(printf …)", value)
        done.append(c_escapes(value) if conversion == "b" else value)
