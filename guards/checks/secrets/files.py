"""Which secret files an access reaches."""

from __future__ import annotations

from ...sensitive import is_secret_file
from ...shell.unknown import listing_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...scene import Scene
    from ...shell.calls import Access


def is_secret_path(scene: Scene, path: str) -> bool:
    return is_secret_file(path) or scene.listed("secrets.paths", path)


def is_secret(scene: Scene, access: Access) -> str | None:
    """The secret file that the access names, itself or through a symlink."""
    if listing_in(access.path):
        return None
    return next(
        (path for path in {access.target: 0, access.path: 0} if is_secret_path(scene, path)), None
    )


def secrets_below(scene: Scene, folder: str) -> list[str]:
    from ...tree import entries_below, landmarks

    if scene.policy.options["secrets.paths"]:
        return [
            e.path
            for e in entries_below(folder)
            if not e.is_dir(follow_symlinks=False) and is_secret_path(scene, e.path)
        ]
    return list(filter(is_secret_file, landmarks(scene.disk, folder)))


def secrets_listed(scene: Scene, access: Access) -> list[str]:
    listing = listing_in(access.path)
    if not (listing and listing.test):
        return []
    return [path for path in secrets_below(scene, listing.root) if listing.selects(path)]
