"""Every package manager: its ecosystem, its options, and what each of its verbs does."""

from __future__ import annotations

from ...shell.options import Arguments
from ...shell.package_scripts import OPTIONS as NODE_OPTIONS
from ...shell.wrappers import NPX_OPTIONS, UV_OPTIONS

# What an option means, under the name that the tables give it.
GLOBAL = ("--global", "--user", "--system", "--break-system-packages")
SOURCES = (
    "--registry",
    "--index-url",
    "--extra-index-url",
    "--default-index",
    "--index",
    "--find-links",
    "--git",
    "--source",
    "--channel",
)
FOLDERS = ("--prefix", "--directory", "--project", "--working-dir")
INERT = ("--help", "-h", "--dry-run", "--simulate", "--no-install", "--no")


class Manager:
    """Each keyword is an action, with the verbs that take it, separated by commas.

    add: install the named packages, or with none restore. system: install them for the whole
    user or machine. run: fetch the first operand and run it. create: the same for `create-NAME`.
    restore: install what the manifest declares. use: restore, then run a command.
    """

    def __init__(self, ecosystem: str, options: str = "", **actions: str) -> None:
        self.ecosystem = ecosystem
        self.options = options
        self.verbs = {
            verb.strip(): action for action, verbs in actions.items() for verb in verbs.split(",")
        }

    def parse(self, args: list[str]) -> tuple[str, Arguments]:
        """The action, and the arguments without the verb."""
        arguments = Arguments(args, self.options, in_order=True)
        options, verb, rest = dict(arguments.options), "", arguments.operands
        while rest and any(
            f"{known} ".startswith(f"{verb} {rest[0]} ".lstrip()) for known in self.verbs
        ):
            verb = f"{verb} {rest[0]}".lstrip()
            arguments = Arguments(rest[1:], self.options, in_order=True)
            options |= arguments.options
            rest = arguments.operands
        action = self.verbs.get(verb, "")
        if action in ("add", "system", "restore") and arguments.separator is None:
            arguments = Arguments(rest, self.options)
        arguments.options = options | arguments.options
        return action, arguments


_PIP = (
    "-r|--requirements|--requirement= -c|--constraint= -t|--target= --root= --src= "
    "--platform= --python-version= --implementation= --abi= --upgrade-strategy= "
    "--only-binary= --progress-bar= --report= --log= --proxy= --retries= --timeout= --cert= "
    "--client-cert= --trusted-host= --exists-action= --use-feature= --use-deprecated= "
    "--root-user-action= --global-option= "
)
_PIP_OWN = (
    "~ --prefix|--into= -i|--index-url= --extra-index-url= -f|--find-links= --cache-dir= --python= "
    "-e|--editable= --no-binary= "
    "-C|--config-settings= --keyring-provider= --group= --user --dry-run --pre --upgrade"
)
_CONDA = Manager(
    "conda",
    "-n|--name= -p|--prefix|--into= -c|--channel= -f|--file|--requirement= -d|--dry-run",
    add="install, create",
    restore="env create, env update",
)
_APT = Manager(
    "system",
    "-o|--option= -t|--target-release= -c|--config-file= -s|--just-print|--simulate",
    system="install, reinstall, build-dep",
)
_DNF = Manager(
    "system",
    "--repo= --enablerepo= --disablerepo= --setopt= -x|--exclude=",
    system="install, in, groupinstall, group install, localinstall",
)
_NPX = Manager("npm", NPX_OPTIONS, run="")
MANAGERS = {
    "npm": Manager(
        "npm",
        NODE_OPTIONS["npm"],
        add="install, add, i, in, ins, inst, insta, instal, isnt, isnta, isntal, isntall, "
        "install-test, it",
        system="link, ln",
        restore="ci, clean-install, ic, install-ci-test, cit",
        run="exec, x",
        create="create, init",
    ),
    "pnpm": Manager("npm", NODE_OPTIONS["pnpm"], add="add, install, i", run="dlx", create="create"),
    "yarn": Manager(
        "npm",
        NODE_OPTIONS["yarn"],
        add="add, install",
        system="global add",
        run="dlx",
        create="create",
    ),
    "bun": Manager(
        "npm", NODE_OPTIONS["bun"], add="add, a, install, i", run="x", create="create, c"
    ),
    "deno": Manager(
        "npm",
        "-g|--global -n|--name= -c|--config= --root= -e|--entrypoint=",
        add="add, install, i",
        run="run, x",
    ),
    "pip": Manager("python", _PIP + _PIP_OWN, add="install"),
    "uv": Manager(
        "python",
        UV_OPTIONS + _PIP + "--optional= --script= --branch= --tag= --rev= --marker=",
        add="add, pip install",
        restore="sync, pip sync",
        system="tool install",
        run="tool run",
        use="run",
    ),
    "uvx": Manager("python", UV_OPTIONS, run=""),
    "pipx": Manager(
        "python",
        "--spec|--from= --python= --pip-args= -i|--index-url= --suffix=",
        system="install, inject",
        run="run",
    ),
    "poetry": Manager(
        "python",
        "-G|--group= -E|--extras= --source= --python= --platform= -C|--directory= "
        "-P|--project= --only= --with|--groups= --without=",
        add="add",
        restore="install, sync",
        system="self add",
    ),
    "pdm": Manager(
        "python",
        "-G|--group= -p|--project= -e|--editable= -g|--global -L|--lockfile=",
        add="add",
        restore="install, sync",
        system="self add",
    ),
    "pipenv": Manager(
        "python",
        "-r|--requirement= -e|--editable= --python= -i|--index=",
        add="install",
        restore="sync",
    ),
    "cargo": Manager(
        "rust",
        "-F|--features= -p|--package|--member= --rename= --path= --git= --branch= --tag= "
        "--rev= --registry= "
        "--index= --vers|--version= --root= --target= --target-dir= --manifest-path= "
        "--bin= --example= "
        "--profile= --color= --config= -Z= -j|--jobs= -n|--dry-run",
        add="add",
        system="install, binstall",
        use="build, b, check, c, test, t, run, r, fetch",
    ),
    "go": Manager(
        "go",
        "-C|--directory= -tags= -ldflags= -gcflags= -mod= -modfile= -o= -p= -exec= "
        "-n|--dry-run -tool -race -trimpath",
        add="get",
        system="install",
        run="run",
        restore="mod download",
    ),
    "gem": Manager(
        "ruby",
        "-v|--version= -s|--source= -i|--install-dir= -n|--bindir= --platform= --explain|--dry-run",
        system="install, i",
        run="exec",
    ),
    "bundle": Manager(
        "ruby",
        "-v|--version= -g|--group= -s|--source= --git= --github|--git= --branch= --path= "
        "-r|--require= -j|--jobs=",
        add="add",
        restore="install",
    ),
    "composer": Manager(
        "php",
        "-d|--working-dir=",
        add="require, req, r",
        restore="install, i",
        system="global require",
        run="create-project",
    ),
    "dotnet": Manager(
        "dotnet",
        "-v|--version= -f|--framework= -s|--add-source|--source= --package-directory= "
        "--tool-path= --project|--file= -g|--global",
        add="add package, package add, tool install",
        system="new install, workload install",
        restore="restore",
    ),
    "brew": Manager(
        "system", "-n|--dry-run --appdir=", system="install, reinstall, tap, cask install"
    ),
    "apk": Manager("system", "-t|--virtual= -X|--repository= -s|--simulate", system="add"),
    "snap": Manager("system", "--channel|--track=", system="install"),
    "pacman": Manager(
        "system",
        "-S|--sync -U|--upgrade -p|--print|--dry-run --config= -r|--root= --ignore=",
        system="",
    ),
    **dict.fromkeys(("npx", "pnpx", "bunx"), _NPX),
    **dict.fromkeys(("conda", "mamba", "micromamba"), _CONDA),
    **dict.fromkeys(("apt", "apt-get", "aptitude"), _APT),
    **dict.fromkeys(("dnf", "yum", "microdnf", "zypper"), _DNF),
}


def parse(program: str, args: list[str]) -> tuple[str, Arguments]:
    """Levels the few command lines that do not fit `verb operands`."""
    if program == "cargo":
        args = [word for word in args if not word.startswith("+")]
    elif program == "yarn" and args[:1] == ["workspace"]:
        args = args[2:]
    elif program == "dotnet" and args[:1] == ["add"] and args[2:3] == ["package"]:
        args = ["add", *args[2:]]
    elif (
        program in ("yarn", "bundle")
        and all(word.startswith("-") for word in args)
        and "--version" not in args
        and "-v" not in args
    ):
        args = ["install", *args]
    action, arguments = MANAGERS[program].parse(args)
    if program == "pacman" and (
        not arguments.has("--sync", "--upgrade") or arguments.has(*_PACMAN_QUERIES)
    ):
        action = ""
    return action, arguments


_PACMAN_QUERIES = ("-s", "-i", "-l", "-g", "-c", "--search", "--info", "--list")
