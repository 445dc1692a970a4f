"""system: the machine survives. The rules that need no paths are patterns."""

from __future__ import annotations

from ..paths import within
from ..scene import Finding
from ..shell.calls import CHMOD, DELETE, EDIT, WRITE
from ..shell.unknown import listing_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..scene import Scene

_DISKS = tuple(
    f"/dev/{name}" for name in "sd hd vd xvd nvme mmcblk disk rdisk mapper/ md dm-".split()
)
# Everything below these belongs to the system; of the others, only the folder itself.
_SYSTEM_TREES = (
    "/bin",
    "/sbin",
    "/lib",
    "/lib64",
    "/boot",
    "/etc",
    "/dev",
    "/System",
    "/usr/bin",
    "/usr/sbin",
    "/usr/lib",
    "/private/etc",
)
_SYSTEM_FOLDERS = (
    "/usr /usr/local /usr/share /usr/local/bin /usr/local/lib /var /var/lib /var/log /opt "
    "/home /root /srv /tmp /sys /proc "
    "/Users /Library /Applications /private /private/var /private/tmp"
).split()


def check(scene: Scene) -> Iterator[Finding]:
    for call, access in scene.accesses(WRITE, EDIT, DELETE):
        if access.target.startswith(_DISKS):
            yield Finding("system.disk", f"The disk {access.target} would be overwritten.", call)
    for call, access in scene.accesses(CHMOD):
        listing = listing_in(access.target)
        path = listing.root if listing else access.target
        if (access.recursive or listing) and _is_vital(scene, path):
            yield Finding(
                "system.permissions", f"`{call.program}` would change everything in {path}.", call
            )
    for call in scene.calls:
        # A first -1 is the signal; after that it is every process.
        if call.program == "kill" and "-1" in call.args[1:] and call.args[0] not in ("-0", "-l"):
            yield Finding("system.kill-all", "This would signal every process of the user.", call)


def _is_vital(scene: Scene, path: str) -> bool:
    if within(scene.home, path) or path in _SYSTEM_FOLDERS:
        return True
    return any(within(path, tree) for tree in _SYSTEM_TREES) and not within(path, scene.project)
