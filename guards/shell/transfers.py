"""What copying, archiving and network programs do to the files that they name."""

from __future__ import annotations

import os

from .calls import COPY, DELETE, MOVE, READ, SEND, WRITE
from .files import content_of, write
from .listing import Listing
from .options import Arguments

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .calls import Call

_COPYING = "~ -t|--target-directory= -T|--no-target-directory -S|--suffix= "
OPTIONS = {
    "cp": _COPYING + "-r|-R|-a|--archive|--recursive -n|--no-clobber --sparse= --no-preserve=",
    "mv": _COPYING + "-n|--no-clobber",
    "ln": _COPYING + "-s|--symbolic -n|--no-dereference",
    "install": _COPYING
    + "-m|--mode= -o|--owner= -g|--group= -d|--directory --strip --strip-program=",
    "rsync": "-e|--rsh= -f|--filter= --exclude= --include= --exclude-from= --include-from= "
    "--files-from= --rsync-path= --port= --timeout= --bwlimit= --chmod= --chown= --link-dest= "
    "--backup-dir= --log-file= --max-size= --min-size= -T|--temp-dir= -n|--dry-run "
    "-r|-a|--archive|--recursive",
    "scp": "-i= -P= -o= -F= -J= -l= -c= -S= -r|--recursive",
    "tar": "-f|--file= -C|--directory= -T|--files-from= -X|--exclude-from= --exclude= -b= -I= "
    "--strip-components= --transform= -c|--create -r|--append -u|--update -x|--get|--extract",
    "zip": "-P= -b= -t= -n=",
    "unzip": "-d= -P=",
    "curl": "-o|--output= -O|--remote-name --output-dir= -d|--data-ascii|--data= --data-binary= "
    "--data-raw= --data-urlencode= --json= -F|--form= -T|--upload-file= -H|--header= "
    "-X|--request= -u|--user= -A|--user-agent= -e|--referer= -b|--cookie= -c|--cookie-jar= "
    "-w|--write-out= -m|--max-time= --connect-timeout= --retry= --retry-delay= -x|--proxy= "
    "-K|--config= -E|--cert= --key= --cacert= -D|--dump-header= -r|--range= -C|--continue-at= "
    "--url= --proto= --resolve= --netrc-file= -G|--get",
    "wget": "-O|--output-document= -o|--output-file= -P|--directory-prefix= --post-file= "
    "--body-file= --post-data= --body-data= --header= --method= -U|--user-agent= -T|--timeout= "
    "-t|--tries= -i|--input-file=",
    "openssl": "-in= -out= -pubout -pubin -noout -text -passin= -passout= -inform= -outform=",
    "gh": (
        "-F|--body-file|--field= --input= -f|--raw-field= -b|--body= -t|--title= "
        "-R|--repo= -d|--desc="
    ),
}
CURL_BODIES = ("--data", "--data-binary", "--data-raw", "--data-urlencode", "--json", "--form")


def note_files(call: Call) -> None:
    args = call.args
    if call.program == "tar" and args and not args[0].startswith("-"):
        args = ["-" + args[0].replace("f", "") + "f" * ("f" in args[0]), *args[1:]]
    arguments = Arguments(args, OPTIONS.get(call.program, ""))
    if not arguments.has("--help", "--version", "--dry-run", "--list-only"):
        _HANDLERS[call.program](call, arguments)


def _is_remote(word: str) -> bool:
    return ":" in word.partition("/")[0]


def _destinations(call: Call, arguments: Arguments) -> list[tuple[str, str]]:
    """Each source, with the path that it lands at."""
    sources, target = arguments.operands, arguments.get("--target-directory")
    into = bool(target)
    if not target:
        if len(sources) < 2:
            return [
                (source, os.path.basename(source)) for source in sources if call.program == "ln"
            ]
        *sources, target = sources
        is_folder = target.endswith("/") or call.disk.is_folder(
            call.disk.locate(call.cwd, target + "/")
        )
        into = (is_folder or len(sources) > 1) and not arguments.has(
            "--no-target-directory", "--no-dereference"
        )
    contents_only = call.program == "rsync"
    return [
        (
            source,
            os.path.join(target, os.path.basename(source if contents_only else source.rstrip("/")))
            if into
            else target,
        )
        for source in sources
    ]


def _copy(call: Call, arguments: Arguments) -> None:
    if arguments.has("--directory"):
        return
    disk, recursive = call.disk, arguments.has("--recursive") or call.program == "mv"
    networked = call.program in ("rsync", "scp")
    for source, destination in _destinations(call, arguments):
        if networked and _is_remote(destination):
            call.touch(SEND, source, recursive=recursive)
            continue
        if arguments.has("--no-clobber", "--ignore-existing") and disk.exists(
            disk.locate(call.cwd, destination)
        ):
            continue
        if networked and _is_remote(source):
            write(call, destination, call.output)
            continue
        origin = call.touch(MOVE if call.program == "mv" else COPY, source, recursive=recursive)
        if disk.is_folder(origin.target):
            landing = call.touch(WRITE, destination, recursive=True)
            landing.content = content_of(call, origin.target)
            disk.add_folder(landing.target)
        else:
            write(call, destination, content_of(call, origin.target))
        if call.program == "mv":
            disk.moved[call.files[-1].path] = origin.path
            disk.removed.add(origin.path)


def _rsync(call: Call, arguments: Arguments) -> None:
    _copy(call, arguments)
    for source, destination in _destinations(call, arguments):
        if any(name.startswith("--del") for name in arguments.options) and not _is_remote(
            destination
        ):
            root = call.disk.locate(call.cwd, destination + "/")
            twin = call.disk.locate(call.cwd, source + "/")
            call.touch(
                DELETE,
                os.path.join(destination, _surplus(root, twin, arguments).mark),
                recursive=True,
            )
        if arguments.has("--remove-source-files") and not _is_remote(source):
            call.touch(DELETE, source, recursive=True)


def _surplus(root: str, twin: str, arguments: Arguments) -> Listing:
    """What the destination has and the source has not."""
    from .search_scope import glob_hits

    def selects(path: str) -> bool:
        relative = os.path.relpath(path, root)
        excluded = any(glob_hits(pattern, relative) for pattern in arguments.all("--exclude"))
        return not excluded and not os.path.lexists(f"{twin}/{relative}")

    return Listing(root, selects)


def _link(call: Call, arguments: Arguments) -> None:
    for source, destination in _destinations(call, arguments):
        access = call.touch(WRITE, destination)
        access.target = access.path  # The link is replaced, not written through.
        if not arguments.has("--symbolic"):
            source = call.disk.locate(call.cwd, source)
        call.disk.add_file(access.path, "")
        call.disk.links[access.path] = source


def _dd(call: Call, arguments: Arguments) -> None:
    operands = dict(word.partition("=")[::2] for word in arguments.operands)
    if "if" in operands:
        call.touch(COPY if "of" in operands else READ, operands["if"])
    if "of" in operands:
        write(call, operands["of"], call.stdin)


def _tar(call: Call, arguments: Arguments) -> None:
    folder = call.disk.locate(call.cwd, (arguments.get("--directory") or ".") + "/")
    archive = arguments.get("--file") or "-"
    if arguments.has("--create", "--append", "--update"):
        for word in arguments.operands:
            call.touch(SEND, word, recursive=True, cwd=folder)
        write(call, archive, "")
    elif arguments.has("--extract"):
        _unpack(call, archive)


def _unpack(call: Call, archive: str) -> None:
    if archive != "-":
        call.touch(COPY, archive)
        stem = os.path.basename(archive).partition(".t")[0].removesuffix(".zip")
        call.disk.add_folder(call.disk.locate(call.cwd, stem))


def _zip(call: Call, arguments: Arguments) -> None:
    words = call.args[: call.args.index("-x")] if "-x" in call.args else call.args
    operands = Arguments(words, OPTIONS["zip"]).operands
    if call.program == "7z":
        operands = operands[1:] if operands[:1] == ["a"] else []
    for word in operands[1:]:
        call.touch(SEND, word, recursive=arguments.has("-r") or call.program == "7z")


def _compress(call: Call, arguments: Arguments) -> None:
    for word in arguments.operands:
        if call.program != "gpg" or arguments.has("-c", "-e", "--symmetric", "--encrypt"):
            call.touch(SEND, word)


def _download_name(url: str) -> str:
    return url.partition("?")[0].rpartition("/")[2] or "index.html"


def _curl(call: Call, arguments: Arguments) -> None:
    for name in CURL_BODIES:
        for value in arguments.all(name) if name != "--data-raw" else ():
            value = value.partition("=")[2] if name == "--form" else value
            if value.startswith(("@", "<")) and value[1:] != "-":
                call.touch(SEND, value[1:].partition(";")[0])
    for word in arguments.all("--upload-file"):
        call.touch(SEND, word)
    for url in arguments.operands:
        if url.startswith("file://"):
            call.touch(READ, url.removeprefix("file://"))
    names = arguments.all("--output")
    if arguments.has("--remote-name"):
        names += map(_download_name, arguments.operands)
    for name in names:
        write(call, os.path.join(arguments.get("--output-dir"), name), call.output)


def _wget(call: Call, arguments: Arguments) -> None:
    for word in arguments.all("--post-file", "--body-file"):
        call.touch(SEND, word)
    folder = arguments.get("--directory-prefix")
    defaults = [os.path.join(folder, _download_name(url)) for url in arguments.operands]
    for name in arguments.all("--output-document") or defaults:
        write(call, name, call.output)


def _httpie(call: Call, arguments: Arguments) -> None:
    for word in arguments.operands[1:]:
        if "@" in word and "://" not in word:
            call.touch(SEND, word.partition("@")[2])


def _openssl(call: Call, arguments: Arguments) -> None:
    converts = arguments.first in ("rsa", "pkey", "ec", "pkcs8", "pkcs12", "base64", "enc")
    public = arguments.has("-pubout", "-pubin") or (
        arguments.has("-noout") and not arguments.has("-text")
    )
    if converts and not public and arguments.has("-in"):
        call.touch(COPY if arguments.has("-out") else READ, arguments.get("-in"))


def _cloud_copy(call: Call, arguments: Arguments) -> None:
    operands = arguments.operands[arguments.first == "s3" :]
    if (
        len(operands) > 2
        and operands[0] in ("cp", "mv", "sync", "rsync")
        and not _is_remote(operands[1])
    ):
        call.touch(SEND, operands[1], recursive=call.program != "docker")


def _gh(call: Call, arguments: Arguments) -> None:
    operands = arguments.operands
    if operands[:2] in (["gist", "create"], ["release", "upload"], ["release", "create"]):
        for word in operands[2:]:
            call.touch(SEND, word)
    elif operands[:2] == ["repo", "clone"] and operands[2:]:
        call.disk.add_folder(
            call.disk.locate(
                call.cwd, os.path.basename(operands[2]) if len(operands) == 3 else operands[3]
            )
        )
    for value in arguments.all("--field", "--input"):
        if "=" not in value or "=@" in value:
            call.touch(SEND, value.rpartition("=@")[2])


_HANDLERS: dict[str, Callable[[Call, Arguments], None]] = {
    **dict.fromkeys(("cp", "mv", "install", "scp"), _copy),
    **dict.fromkeys(("zip", "7z"), _zip),
    **dict.fromkeys(("gzip", "bzip2", "xz", "zstd", "gpg"), _compress),
    **dict.fromkeys(("aws", "gsutil", "docker"), _cloud_copy),
    "unzip": lambda call, arguments: _unpack(call, arguments.first or "-"),
    "rsync": _rsync,
    "ln": _link,
    "dd": _dd,
    "tar": _tar,
    "curl": _curl,
    "wget": _wget,
    "http": _httpie,
    "openssl": _openssl,
    "gh": _gh,
}
