"""Which files and variables hold credentials."""

from __future__ import annotations

import os

from .paths import read_text

_NAMES = frozenset(
    ".env .envrc .dev.vars .netrc _netrc .pgpass .pypirc .git-credentials .vault-token .my.cnf "
    ".s3cfg .boto .dockercfg .htpasswd id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk "
    "id_ed25519_sk kubeconfig application_default_credentials.json .credentials.json "
    "credentials.tfrc.json secring.gpg".split()
)
_PREFIXES = (".env.", ".dev.vars.", ".envrc.")
_SUFFIXES = (".env", ".key", ".p12", ".pfx", ".p8", ".jks", ".keystore", ".ppk", ".kdbx")
_SOURCE_CODE = (".ts", ".tsx", ".js", ".mjs", ".cjs", ".jsx", ".py", ".go", ".rs", ".rb", ".md")
_EXAMPLE_WORDS = frozenset(("example", "examples", "sample", "template", "dist"))
# Every file below these folders, but for the public ones.
_FOLDERS = (
    "/.ssh/", "/.gnupg/", "/.aws/sso/cache/", "/.aws/cli/cache/",
    "/.config/gcloud/legacy_credentials/",
)  # fmt: skip
_PUBLIC = ("config", "known_hosts", "known_hosts.old", "authorized_keys", "allowed_signers")
_IN_FOLDER = {
    "credentials": ("/.aws", "/git", "/.gem", "/.cargo"),
    "credentials.toml": ("/.cargo",),
    "credentials.db": ("/gcloud",),
    "access_tokens.db": ("/gcloud",),
    "accesstokens.json": ("/.azure",),
    "msal_token_cache.json": ("/.azure",),
    "config": ("/.kube",),
    "config.json": ("/.docker",),
    "config.yml": ("/glab-cli",),
    "hosts.yml": ("/gh",),
}
_KEY_FOLDERS = ("/.ssh", "/.aws", "/.gnupg", "/.kube", "/.azure", "/.config/gcloud", "/.config/gh")
_ACCOUNT_KEYS = ("service-account", "service_account", "serviceaccount", "client_secret")
_BY_CONTENT = (".pem", ".npmrc", "environ")
_ALL_NAMES = _NAMES.union(_IN_FOLDER)
_ALL_PREFIXES, _ALL_SUFFIXES = _PREFIXES + _ACCOUNT_KEYS, _SUFFIXES + _BY_CONTENT

_CREDENTIAL_WORDS = frozenset(
    "token secret secrets password passwd passphrase pass pwd credential credentials apikey pat "
    "jwt dsn".split()
)
_ABOUT_A_CREDENTIAL = frozenset(
    "file path dir url uri id name count len length limit max min type ttl expiry endpoint "
    "budget usage size header prefix enabled set rate".split()
)
_NOT_SECRET_KEYS = frozenset("public publishable cache sort primary foreign issue project".split())


def is_example(path: str) -> bool:
    words = "".join(c if c.isalpha() else " " for c in os.path.basename(path).lower()).split()
    return not _EXAMPLE_WORDS.isdisjoint(words)


def is_secret_file(path: str) -> bool:
    """Judges one absolute path. The caller follows symlinks."""
    lower = path.lower()
    folder, _, name = lower.rpartition("/")
    if name in _NAMES or name.endswith(_SUFFIXES):
        secret = True
    elif name.startswith(_PREFIXES):
        secret = not name.endswith(_SOURCE_CODE)
    elif name.startswith(_ACCOUNT_KEYS) and name.endswith(".json"):
        secret = True
    elif name in _IN_FOLDER:
        secret = folder.endswith(_IN_FOLDER[name])
    elif _holds_only_keys(folder):
        secret = name not in _PUBLIC and not name.endswith((".pub", ".conf"))
    else:
        secret = name.endswith(_BY_CONTENT) and _is_secret_of_its_kind(path, name)
    return secret and not is_example(name) and not os.path.isdir(path)


def _holds_only_keys(folder: str) -> bool:
    return "/." in folder and any(part in folder.lower() + "/" for part in _FOLDERS)


def names_to_look_at(folder: str, names: list[str]) -> list[str]:
    """Those that `is_secret_file` has a rule for, picked out quickly from a whole folder."""
    if _holds_only_keys(folder):
        return names
    return [
        name
        for name in names
        if (lower := name.lower()) in _ALL_NAMES
        or lower.startswith(_ALL_PREFIXES)
        or lower.endswith(_ALL_SUFFIXES)
    ]


def _is_secret_of_its_kind(path: str, name: str) -> bool:
    if name == "environ":
        return path.startswith("/proc/")
    text = read_text(path) if os.access(path, os.R_OK) else ""
    if name == ".npmrc":
        settings = (line.partition("=") for line in text.splitlines())
        return any(
            key.strip().endswith(("_authToken", "_auth", "_password")) and "${" not in value
            for key, _, value in settings
        )
    if not name.endswith(".pem"):
        return False
    if text:
        return "PRIVATE KEY" in text or (_sounds_private(name) and "-----BEGIN" not in text)
    return _sounds_private(name) or not any(
        w in name for w in ("cert", "chain", "pub", "ca", "crt")
    )


def _sounds_private(name: str) -> bool:
    return ("key" in name or "priv" in name) and "pub" not in name


def is_key_folder(path: str) -> bool:
    return path.lower().endswith(_KEY_FOLDERS)


def is_credential_variable(name: str, value: str = "") -> bool:
    """By its name, or by a URL with a password in its value."""
    if "://" in value and ":" in value.partition("://")[2].partition("/")[0].rpartition("@")[0]:
        return True
    words = name.lower().split("_")
    if words[-1] in _ABOUT_A_CREDENTIAL or words in (["pwd"], ["pass"], ["pat"]):
        return False
    if words[-1] == "key":
        return len(words) > 1 and name.isupper() and _NOT_SECRET_KEYS.isdisjoint(words)
    return (
        not _CREDENTIAL_WORDS.isdisjoint(words[-2:])
        or words[-1].endswith(("password", "token", "secret"))
        or name.endswith("SECRET_KEY_BASE")
    )
