"""Every file of an export, from one transaction."""

from beggar.protocol import manifest
from beggar.protocol.keys import Key
from beggar_coordinator.export.boinc import statistics_files
from beggar_coordinator.reports import downloads, feed, scoreboard
from beggar_coordinator.software import offer
from beggar_coordinator.software.wheel import own_wheel
from beggar_coordinator.store.database import Store
from beggar_coordinator.web.site_files import static_files


def snapshot(store: Store, key: Key, public_url: str | None, now: float) -> dict[str, bytes]:
    wheel = own_wheel()  # before the first read, as it may have to be made
    files: dict[str, bytes] = {}
    lists = {name: rows_of(store, now) for name, rows_of in downloads.LISTS.items()}
    project = scoreboard.project_json(store, key, now)
    project["url"] = public_url or project["url"]
    project["export"] = {"created": now, "capped": downloads.capped(store, lists)}
    project |= offer.as_json(wheel, project["url"], key.fingerprint)
    if wheel:
        files[wheel.path] = wheel.data
        project["software"]["copy"] = wheel.path
    files |= {
        **static_files(project["name"], project["description"], coordinator_url=project["url"]),
        feed.FILE: feed.atom(store, key.fingerprint, ".", now),
        "project.json": downloads.as_json_file(project),
        **{file: downloads.as_file(file, lists[downloads.list_in(file)]) for file in downloads.FILES},
        **statistics_files(store, now),
    }
    return files | manifest.sign(files, key, now)
