"""Programs that only start another one."""

from __future__ import annotations

from ..startup import load
from .commands import run_inside
from .options import Arguments
from .state import ARGUMENTS, NO_ENVIRONMENT, State
from .unknown import is_known, show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .calls import Call
    from .walker import Walker


class Wrapper:
    """In `options`, `--chdir` names the folder, and `--command` is text for a shell."""

    def __init__(
        self,
        options: str = "",
        *,
        verbs: str = "",
        skip: int = 0,
        needs_separator: bool = False,
        inert: str = "",
        assigns: bool = False,
        shell: bool = False,
        package: bool = False,
    ) -> None:
        self.options = options
        self.verbs = verbs.split()  # one of these must come first
        self.skip = skip  # operands before the command
        self.needs_separator = needs_separator  # any number of operands, then `--`
        self.inert = [*inert.split(), "--help", "--version"]  # options with which nothing runs
        self.assigns = assigns  # takes NAME=value
        self.shell = shell  # joins its operands and hands them to a shell
        self.package = package  # the program is written as a package: name@version


UV_OPTIONS = (
    "-w|--with= --with-editable= --with-requirements= -p|--python= --project= --directory= "
    "--package= --extra= --no-extra= --group= --no-group= --only-group= --env-file= --from= "
    "--index= --default-index= -i|--index-url= --extra-index-url= -f|--find-links= "
    "--index-strategy= --keyring-provider= --cache-dir= --config-file= --color= --link-mode= "
    "-C|--config-setting= -P|--upgrade-package= --reinstall-package= --refresh-package= "
    "--resolution= --prerelease= --exclude-newer= --python-platform= --allow-insecure-host= "
)
NPX_OPTIONS = (
    "-p|--package= -c|--call|--command= -w|--workspace= --prefix= --registry= --cache= --loglevel="
)
_CONDA = Wrapper("-n|--name= -p|--prefix= --cwd|--chdir=", verbs="run")
_NPX = Wrapper(NPX_OPTIONS, package=True)
WRAPPERS = {
    "env": Wrapper(
        "~ -u|--unset= -C|--chdir= -S|--split-string= -a|--argv0= -P= -i|--ignore-environment "
        "--ignore-signal?",
        assigns=True,
    ),
    "sudo": Wrapper(
        "~ -u|--user= -g|--group= -h|--host= -p|--prompt= -C|--close-from= -D|--chdir= "
        "-R|--chroot= -r|--role= -t|--type= -T|--command-timeout= -U|--other-user= -l|--list "
        "-e|--edit -v|--validate -s|--shell -i|--login",
        inert="--list --edit --validate",
        assigns=True,
    ),
    "doas": Wrapper("-u= -C= -a=", inert="-C"),
    "su": Wrapper(
        "~ -c|--session-command|--command= -s|--shell= -g|--group= -G|--supp-group= "
        "-w|--whitelist-environment=",
        needs_separator=True,
    ),
    "time": Wrapper("~ -f|--format= -o|--output="),
    "timeout": Wrapper("~ -k|--kill-after= -s|--signal=", skip=1),
    "nice": Wrapper("~ -n|--adjustment="),
    "stdbuf": Wrapper("~ -i|--input= -o|--output= -e|--error="),
    "ionice": Wrapper("~ -c|--class= -n|--classdata= -p|--pid= -P|--pgid= -u|--uid="),
    "chrt": Wrapper(skip=1),
    "taskset": Wrapper(skip=1),
    "flock": Wrapper("~ -w|--timeout= -E|--conflict-exit-code= -c|--command=", skip=1),
    "caffeinate": Wrapper("-t= -w="),
    "strace": Wrapper("-e= -o= -p= -s= -u= -E= -P="),
    "watch": Wrapper("~ -n|--interval= -q|--equexit= -d|--differences? -x|--exec", shell=True),
    "repeat": Wrapper(skip=1),
    "xcrun": Wrapper("-sdk|--sdk= --toolchain=", inert="--find -f"),
    "xvfb-run": Wrapper("-s|--server-args= -n|--server-num= -e|--error-file= -f|--auth-file="),
    "uv": Wrapper(UV_OPTIONS.replace("--directory=", "--directory|--chdir="), verbs="run"),
    "uvx": Wrapper(UV_OPTIONS, package=True),
    "poetry": Wrapper("-C|--directory|--chdir= -P|--project=", verbs="run"),
    "pdm": Wrapper("-p|--project= --venv=", verbs="run"),
    "pixi": Wrapper("-e|--environment= --manifest-path=", verbs="run"),
    "bundle": Wrapper(verbs="exec"),
    "mise": Wrapper(
        "-C|--cd|--chdir= -c|--command= -j|--jobs= -E|--env=", verbs="exec x", needs_separator=True
    ),
    "direnv": Wrapper(verbs="exec", skip=1),
    "dotenv": Wrapper("-e= -v= -c= -f|--file=", inert="-p"),
    "cross-env": Wrapper(assigns=True),
    **dict.fromkeys(("conda", "mamba", "micromamba"), _CONDA),
    **dict.fromkeys(("npx", "pnpx", "bunx"), _NPX),
    **dict.fromkeys(("pipenv", "hatch", "rye"), Wrapper(verbs="run")),
}
_PLAIN = Wrapper()
# rtk runs a program under its own name, but for these.
_RTK = {"proxy": [], "err": [], "test": [], "summary": [], "read": ["cat"]}
# What an unknown program probably is, by its first argument.
_HINTS = {
    **dict.fromkeys(("-rf", "-fr", "-Rf"), "rm"),
    **dict.fromkeys(("push", "reset", "commit"), "git"),
    **dict.fromkeys(("pr", "api"), "gh"),
    **dict.fromkeys(("-m", "-c"), "python"),
    "install": "pip",
}


def follow(walker: Walker, call: Call, state: State) -> None:
    unwrap(walker, call, WRAPPERS.get(call.program, _PLAIN), call.args, state)


def _read(wrapper: Wrapper, args: list[str]) -> Arguments | None:
    """The wrapper's options, with the command as the operands. None for another of its verbs."""
    if wrapper.needs_separator:
        arguments = Arguments(args, wrapper.options)
        verb, end = arguments.first, arguments.separator
        arguments.operands = [] if end is None else arguments.operands[end:]
    else:
        arguments = Arguments(args, wrapper.options, in_order=True)
        verb = arguments.first
        for _ in range(wrapper.skip + bool(wrapper.verbs)):
            options = arguments.options
            arguments = Arguments(arguments.operands[1:], wrapper.options, in_order=True)
            arguments.options.update(options)
    return arguments if not wrapper.verbs or verb in wrapper.verbs else None


def unwrap(walker: Walker, call: Call, wrapper: Wrapper, args: list[str], state: State) -> None:
    arguments = _read(wrapper, args)
    if arguments is None or arguments.has(*wrapper.inert):
        return
    argv = arguments.operands
    if arguments.has("--chdir"):
        state = state.enter(walker.disk.locate(state.cwd, arguments.get("--chdir") + "/"))
    if arguments.has("--ignore-environment") or argv[:1] == ["-"]:
        argv = argv[argv[:1] == ["-"] :]
        state = State(State.start(state.cwd).values | {NO_ENVIRONMENT: "on"}, state.doubt)
    state = state.set(dict.fromkeys(arguments.all("--unset")))
    while wrapper.assigns and argv and "=" in argv[0]:
        name, _, value = argv[0].partition("=")
        state, argv = state.set({name: value}, export=True), argv[1:]

    script = arguments.get("--command")
    if arguments.has("--split-string"):
        script = arguments.get("--split-string") + ' "$@"'
    elif wrapper.shell and not arguments.has("--exec"):
        script = " ".join(argv)
    elif call.program == "sudo" and not argv and arguments.has("--shell", "--login"):
        argv = ["sh"]
    if script:
        load("shell.scripts").run_shell(walker, call, script, state, [call.program, *argv])
    else:
        run_inside(walker, call, _inner(call, wrapper, arguments, argv), state.set({ARGUMENTS: ()}))


def _inner(call: Call, wrapper: Wrapper, arguments: Arguments, argv: list[str]) -> list[str]:
    if not argv:
        return []
    if call.program == "rtk":
        return _RTK.get(argv[0], argv[:1]) + argv[1:]
    if call.program == "dotenv" and argv[0] == "run":
        return Arguments(argv[1:], in_order=True).operands
    if call.program == "uv" and arguments.has("-m", "--module"):
        return ["python", "-m", *argv]
    if call.program == "uv" and (argv[0] == "-" or argv[0].endswith(".py")):
        return ["python", *argv]
    if wrapper.package or call.program == "corepack":
        name = argv[0][:1] + argv[0][1:].partition("@")[0]
        return [name.rpartition("/")[2] if name.startswith("@") else name, *argv[1:]]
    return argv


def guess(walker: Walker, call: Call, state: State) -> None:
    """An unknown program may be a wrapper such as `$SUDO`, or be given away by its arguments."""
    if not call.args or not is_known(call.args[0]):
        return
    hint = _HINTS.get(call.args[0])
    label = show(call.program).lower()
    hint = next((name for name in ("npm", "yarn", "git", "pip") if name in label), hint)
    if hint or not call.args[0].startswith("-"):
        with walker.within(guessed=True):
            run_inside(walker, call, [hint, *call.args] if hint else call.args, state)
    call.followed = False
