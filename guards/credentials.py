"""Credentials in text: finding those of a well-known format, and masking anything like one."""

from __future__ import annotations

from .sensitive import is_credential_variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re

# what it is: how it begins, and a pattern for the rest
_FORMATS = {
    "an AWS access key": (("AKIA", "ASIA"), r"[A-Z0-9]{16}\b"),
    "a GitHub token": (("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"[A-Za-z0-9]{36,}"),
    "a fine-grained GitHub token": (("github_pat_",), r"\w{50,}"),
    "a GitLab token": (("glpat-",), r"[\w-]{20,}"),
    "an API key": (("sk-",), r"(?:(?:ant|proj|svcacct|or)-[\w-]{32,}|[A-Za-z0-9]{32,})"),
    "a Stripe key": (("sk_live_", "rk_live_"), r"[A-Za-z0-9]{20,}"),
    "a Slack token": (("xox",), r"[abprs]-[0-9]{6,}-[A-Za-z0-9-]{10,}"),
    "a Google API key": (("AIza",), r"[\w-]{35}"),
    "an npm token": (("npm_",), r"[A-Za-z0-9]{36}\b"),
    "a PyPI token": (("pypi-AgE",), r"[\w-]{50,}"),
    "a Hugging Face token": (("hf_",), r"[A-Za-z0-9]{34}\b"),
    "a SendGrid key": (("SG.",), r"[\w-]{22}\.[\w-]{43}"),
    "a private key": (
        ("-----BEGIN ",),
        r"[A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\n)+[A-Za-z0-9+/=:,\s\\-]{40,}",
    ),
}
_PLACEHOLDERS = ("example", "xxxxxxxx", "placeholder", "redacted", "your")
MASK = "***"
_QUOTED = r"""(?:"[^"\n]*"?|'[^'\n]*'?|[^\s"';&|]+)"""
_SENSITIVE = r"(?:token|secret|passw(?:or)?d|passphrase|api[-_ ]?key|credential|auth|key)"
# Each keeps its first group and masks the rest.
_CONTEXTS = (
    r"(://)[^/\s'\"]+(?=@)",
    r"([?&][\w.-]{1,60}=)[^&\s'\"]+",
    r"(?i)(\b(?:authorization|cookie|[\w-]{0,40}-(?:key|token|secret|auth))\s*:\s*)[^'\"\n]+",
    r"((?:-H|--header)[ =]*['\"][\w-]+:\s*)[^'\"\n]+",
    r"(?i)(\b(?:bearer|basic)\s+)(?=[a-z]*[\d_=.-])[\w.~+/=-]{8,}",
    rf"(?i)((?<![\w-])--?[\w-]{{0,30}}{_SENSITIVE}(?:=|\s+)(?!-)){_QUOTED}",
    r"((?:\s-u|--user)[ =]*['\"]?[^\s:'\"]+:)[^\s'\"]+",
    rf"((?:mysql\w*|mariadb|sshpass|docker login|redis-cli)\b[^|;&\n]{{0,200}}?"
    rf"\s-[pa] ?)(?![\d-]+\s){_QUOTED}",
    rf"(?i)({_SENSITIVE}[\"']?\s?:\s*|"
    rf"(?:password|passphrase|_key|_token|authtoken)(?: is)? (?=\S*\d)){_QUOTED}",
    r"()\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
    r"(hooks\.slack\.com/services/|/api/webhooks/)[\w/-]+",
)


def find(text: str) -> str | None:
    """What kind of credential the text holds, if any that looks real."""
    for kind, (beginnings, rest) in _FORMATS.items():
        for beginning in beginnings:
            if beginning in text and any(map(_looks_real, _matches(beginning, rest, text))):
                return kind
    return None


def _matches(beginning: str, rest: str, text: str) -> list[str]:
    import re

    found = re.finditer(re.escape(beginning) + rest, text)
    return [match[0] for match in found if not text[match.start() - 1 : match.start()].isalnum()]


def _looks_real(token: str) -> bool:
    return len(set(token[-20:])) > 3 and not any(word in token.lower() for word in _PLACEHOLDERS)


def mask(text: str) -> str:
    import re

    for beginnings, rest in _FORMATS.values():
        for beginning in (beginning for beginning in beginnings if beginning in text):
            text = re.sub(re.escape(beginning) + rest, MASK, text)
    for pattern in _CONTEXTS:
        text = re.sub(pattern, r"\1" + MASK, text)
    return re.sub(rf"(?<![\w-])([\w-]+)( ?= ?)(?!=)({_QUOTED})", _mask_assignment, text)


def _mask_assignment(match: re.Match[str]) -> str:
    name, equals, _ = match.groups()
    is_variable = name.isupper() and equals == "="  # Any of these may hold a credential.
    return (
        name + equals + MASK
        if is_variable or is_credential_variable(name.upper().replace("-", "_"))
        else match[0]
    )
