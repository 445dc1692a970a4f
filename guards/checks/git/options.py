"""The options of the git verbs that the guard judges."""

_PATHS = "--pathspec-from-file= --pathspec-file-nul "
OPTIONS = {
    "add": _PATHS + "~ -A|--all -u|--update -f|--force -n|--dry-run --chmod=",
    "commit": _PATHS + "~ -m|--message= -F|--file= -C|--reuse-message= -c|--reedit-message= "
    "-t|--template= --author= --date= --fixup= --squash= --cleanup= --trailer= -S|--gpg-sign? "
    "-u|--untracked-files? -n|--no-verify --no-verbose -a|--all --dry-run",
    "merge": "~ -m|--message= -F|--file= -s|--strategy= -X|--strategy-option= --cleanup= "
    "--into-name= -S|--gpg-sign? --no-verify --no-verify-signatures",
    "push": "~ -f|--force --force-with-lease? --force-if-includes --mirror -d|--delete "
    "-n|--dry-run --all --tags --no-verify -o|--push-option= --repo= --receive-pack= --exec= "
    "--recurse-submodules=",
    "reset": _PATHS + "~ --hard --soft --mixed --merge --keep",
    "checkout": _PATHS
    + "~ -f|--force -b= -B= --orphan= --conflict= -p|--patch -m|--merge -t|--track?",
    "switch": "~ --discard-changes|-f|--force -c|--create= -C|--force-create= --orphan= "
    "--conflict= -t|--track?",
    "restore": _PATHS + "~ -s|--source= -S|--staged -W|--worktree -p|--patch --conflict=",
    "clean": "~ -f|--force -n|--dry-run -e|--exclude= -i|--interactive",
    "branch": "~ -d|--delete -f|--force -r|--remotes -u|--set-upstream-to= --sort= --format= "
    "--points-at= -t|--track?",
    "stash": _PATHS + "~ -m|--message= -u|--include-untracked -a|--all -p|--patch -S|--staged",
    "worktree": "~ -f|--force -b= -B= --reason=",
}
