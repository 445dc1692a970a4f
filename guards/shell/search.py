"""The grep family: what is searched, for what, and what is printed."""

from __future__ import annotations

import os

from .calls import READ, SEARCH
from .options import Arguments
from .unknown import is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re

    from .calls import Call

_SHARED = (
    "-e|--regexp= -f|--file= -m|--max-count= -A|--after-context= -B|--before-context= "
    "-C|--context= -F|--fixed-strings -i|--ignore-case -v|--invert-match -w|--word-regexp "
    "-x|--line-regexp -c|--count -l|--files-with-matches -o|--only-matching "
)
GREP_OPTIONS = _SHARED + (
    "~ -E|--extended-regexp -P|--perl-regexp -L|--files-without-match -q|--silent|--quiet "
    "-r|--recursive -R|--dereference-recursive -d|--directories= -D|--devices= --include= "
    "--exclude= --exclude-dir= --exclude-from= --label= --binary-files= --binary "
    "--group-separator= --colour|--color? -h|--no-filename"
)
RG_OPTIONS = _SHARED + (
    "-q|--quiet -g|--glob= --iglob= -t|--type= -T|--type-not= --type-add= -r|--replace= "
    "-j|--threads= -M|--max-columns= -E|--encoding= -d|--max-depth= --max-filesize= --color= "
    "--colors= --sort= --sortr= --ignore-file= --pre= --pre-glob= --engine= --path-separator= "
    "--context-separator= -.|--hidden -u|--unrestricted -S|--smart-case -I|--no-filename"
)
_BASIC = ("grep", "zgrep", "rgrep")
_GREPS = (*_BASIC, "egrep", "fgrep")
PROGRAMS = (*_GREPS, "rg", "ag", "ack")
_ANCHORS = {"--line-regexp": "^(?:{})$", "--word-regexp": r"(?<!\w)(?:{})(?!\w)"}
_CONTEXT = ("--after-context", "--before-context", "--context", *(f"-{n}" for n in range(1, 10)))


class Search:
    def __init__(self, call: Call) -> None:
        self.program = call.program
        self.is_grep = call.program in _GREPS
        self.arguments = arguments = Arguments(
            call.args, GREP_OPTIONS if self.is_grep else RG_OPTIONS
        )
        given = arguments.has("--regexp", "--file", "--files")
        self.patterns = arguments.all("--regexp") if given else arguments.operands[:1]
        self.paths = arguments.operands[not given :]
        self.recursive = (
            not self.is_grep
            or call.program == "rgrep"
            or arguments.has("--recursive", "--dereference-recursive")
            or arguments.get("--directories") == "recurse"
        )
        if not self.paths and self.recursive and (self.is_grep or not call.stdin):
            self.paths = ["."]
        self.lists_files = arguments.has("--files-with-matches", "--files-without-match", "--files")
        self.prints_lines = not self.lists_files and not arguments.has(
            "--quiet", "--count", "--count-matches", "--help", "--version"
        )
        self.is_known = is_known("".join(self.patterns)) and not arguments.has("--file")

    def regexes(self) -> list[re.Pattern[str]]:
        import re

        from .regexes import compile_posix

        has = self.arguments.has
        fixed = self.program == "fgrep" or has("--fixed-strings")
        basic = self.program in _BASIC and not (fixed or has("--extended-regexp", "--perl-regexp"))
        smart = has("--smart-case") or self.program == "ag"
        around = next((form for option, form in _ANCHORS.items() if has(option)), "{}")
        found = []
        for pattern in "\n".join(self.patterns).split("\n") if self.is_known else [".*"]:
            ignore_case = has("--ignore-case") or (smart and pattern == pattern.lower())
            source = re.escape(pattern) if fixed else pattern
            found.append(
                compile_posix(source, extended=not basic, ignore_case=ignore_case, around=around)
            )
        return found

    def select(self, lines: list[str]) -> list[str]:
        """The lines that would be printed, or more if that cannot be told."""
        if not self.is_known:
            return lines
        regexes, inverted = self.regexes(), self.arguments.has("--invert-match")
        chosen = [
            line for line in lines if any(regex.search(line) for regex in regexes) != inverted
        ]
        context = self.arguments.has(*_CONTEXT)
        return lines if (chosen and context) or self.arguments.has("--passthru") else chosen


def note_files(call: Call) -> None:
    search = Search(call)
    for word in search.paths:
        access = call.touch(READ, word)
        if search.recursive and os.path.isdir(access.target):
            access.kind = SEARCH
