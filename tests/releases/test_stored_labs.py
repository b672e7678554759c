"""A data folder and boards that a release left open whole in today's jetfleet, and rebuild nothing."""

import csv
import hashlib
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from jetfleet.data_folder import data_folder
from jetfleet.store.db.database import SCHEMA_REVISION
from tests.releases.stored_lab import STORED, StoredLab
from tests.support.postgres import Postgres
from tests.support.sshd import PASSWORD

VERSIONS = sorted(folder.name.removeprefix("format-") for folder in STORED.iterdir())
# The job of this cell has ended on its board, and no desktop has seen that yet.
DETACHED = ("nano-1", "tracker")
ROLLED_BACK = ("nano-2", "classifier")
# Format 1 left this model's library in ~/.jetfleet, and installing it beside the engine may take a load test.
PLUGIN_MODEL, PLUGIN_LIBRARY = "custom", "libcustom.so"


@pytest.fixture(params=VERSIONS, ids="format-{}".format)
def lab(request, make_host, workshop, tmp_path):
    return StoredLab(request.param, make_host, workshop.key, data_folder(), tmp_path)


def known_part(now, then):
    """`now` without what may be added to JSON: new keys, and the builds that `then` does not list."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: known_part(value, then[key]) for key, value in now.items() if key in then}
    if isinstance(now, list) and isinstance(then, list):
        if ids := [each["id"] for each in then if isinstance(each, dict) and "id" in each]:
            now = [each for each in now if each["id"] in ids]
        return [*map(known_part, now, then), *now[len(then) :]]
    return now


def assert_prints_the_same(jetfleet, lab, commands):
    for command in commands:
        then, now = lab.printed[command], jetfleet(*command.split(), "--json").json
        # A rollback has more choices now, which come after those that the release listed.
        now = now[: len(then)] if command.startswith("rollback") else now
        assert then and known_part(now, then) == then, command


def by_cell(listing):
    return {(each["board"], each["model"]): each for each in listing}


def states(jetfleet, *boards):
    return {cell["state"] for cell in jetfleet("status", *boards, "--json").json}


def engines(lab):
    """The bytes at each engine path, by board and model."""
    return {
        key: Path(cell["engine_path"]).read_bytes() for key, cell in by_cell(lab.printed["status"]).items()
    }


def builds_on_boards(lab):
    return [
        (board, arguments) for board, arguments in lab.trtexec_calls() if "--loadEngine=" not in arguments
    ]


def test_the_listings_have_all_that_the_release_printed(jetfleet, lab, tmp_path):
    assert_prints_the_same(jetfleet, lab, [command for command in lab.printed if command != "status"])
    jetfleet("readings", "--hours", 24 * 7, "--csv", tmp_path / "readings.csv")
    now = list(csv.DictReader((tmp_path / "readings.csv").read_text(encoding="utf-8-sig").splitlines()))
    then = list(csv.DictReader(lab.readings.splitlines()))
    assert then and known_part(now, then) == then


def test_status_shows_the_same_engines_as_ready(jetfleet, lab):
    now, then = by_cell(jetfleet("status", "--json").json), by_cell(lab.printed["status"])
    assert now.keys() == then.keys()
    assert now[DETACHED]["state"] in ("ready", "building", "queued")
    for key in then.keys() - {DETACHED}:
        assert then[key]["state"] == "ready"
        if key[1] == PLUGIN_MODEL:
            assert now[key]["state"] in ("ready", "stale")
        else:
            # The detail is a remark on the present, such as that the application awaits a restart.
            del then[key]["detail"]
            assert known_part(now[key], then[key]) == then[key], key
    assert lab.trtexec_calls() == []


def test_sync_installs_the_detached_engine_and_changes_no_other(jetfleet, lab):
    nano = lab.hosts["nano-1"]
    [candidate] = nano.home.glob(".jetfleet/jobs/*/candidate.engine")
    before, waiting = engines(lab), candidate.read_bytes()
    assert waiting != before[DETACHED]
    jetfleet("sync")
    assert builds_on_boards(lab) == []
    assert [call for call in lab.trtexec_calls() if PLUGIN_LIBRARY not in call[1]] == []
    assert engines(lab) == before | {DETACHED: waiting}
    cells = by_cell(jetfleet("status", "--json").json)
    assert {key: cell["state"] for key, cell in cells.items()} == dict.fromkeys(before, "ready")
    assert cells[ROLLED_BACK]["rolled_back"]
    assert cells[DETACHED]["build"] == candidate.parent.name
    assert jetfleet("report", candidate.parent.name, "--json").json["comparison"] == "agrees"
    # The stored approval lets the application be restarted, so that it loads the new engine.
    assert nano.read("var/log/systemctl.log").splitlines()[-2:] == ["stop app", "start app"]
    # The history would list a set-up that was applied again.
    assert_prints_the_same(jetfleet, lab, ["board history nano-2"])


def test_a_reflashed_twin_comes_back_from_the_cache(jetfleet, lab):
    twin, before = lab.hosts["nano-2"], engines(lab)
    lab.reflash("nano-2")
    fingerprint = twin.fingerprint_line.split()[1]
    jetfleet("board", "trust", "nano-2", "--fingerprint", fingerprint, "--password-stdin", stdin=PASSWORD)
    # With the other twin's engines gone, only the cache has them.
    for name in ("classifier", PLUGIN_MODEL):
        lab.hosts["nano-1"].engine(name).unlink()
    jetfleet("sync", "nano-2")
    assert builds_on_boards(lab) == [] != lab.trtexec_calls()
    for name in ("classifier", PLUGIN_MODEL):
        assert twin.engine(name).read_bytes() == before["nano-2", name]
    assert states(jetfleet, "nano-2") == {"ready"}
    assert (twin.home / "app/app.conf").read_text() == "threshold = 0.4\n"
    assert "jetfleet.swap" in twin.read("proc/swaps")


def test_the_hand_made_engine_can_be_rolled_back_to(jetfleet, lab):
    [kept] = lab.printed["rollback legacy nano-1 --list"]
    assert kept["model_version"] is None
    jetfleet("rollback", "legacy", "nano-1")
    assert hashlib.sha256(engines(lab)["nano-1", "legacy"]).hexdigest() == kept["sha256"]
    assert builds_on_boards(lab) == []


def test_the_lab_file_builds_nothing_in_an_empty_data_folder(jetfleet, lab, workshop, tmp_path, monkeypatch):
    monkeypatch.setenv("JETFLEET_HOME", str(tmp_path / "empty"))
    # Only the stored data folder has the key that opens this board.
    lab.hosts["nano-2"].authorize(workshop.key)
    before = engines(lab)
    jetfleet("lab", "apply", lab.lab_file, "--trust", "--key", workshop.key)
    jetfleet("setup", "approve", "--yes")
    jetfleet("sync")
    assert builds_on_boards(lab) == []
    assert states(jetfleet) == {"ready"}
    # A lab file knows of no rollback, so that board may get its twin's engine.
    after = engines(lab)
    assert after.pop(ROLLED_BACK) in (before.pop(ROLLED_BACK), before["nano-1", "classifier"])
    assert after == before


def test_the_database_is_copied_before_it_is_migrated(jetfleet, lab):
    def read(name):
        with closing(sqlite3.connect(lab.data_folder / name)) as database:
            return database.execute("SELECT * FROM alembic_version").fetchone()[0], list(database.iterdump())

    before = read("jetfleet.db")
    jetfleet("board", "list")
    assert (before[0], read("jetfleet.db")[0]) == (lab.version, SCHEMA_REVISION)
    if lab.version != SCHEMA_REVISION:
        assert read(f"jetfleet.db.format-{lab.version}") == before


def test_a_team_database_is_migrated_whole(jetfleet, lab, tmp_path):
    (shared := tmp_path / "shared").mkdir()
    with closing(Postgres()) as postgres:
        url = postgres.new_database()
        lab.move_to_team(url, shared)
        assert_prints_the_same(jetfleet, lab, ["board list", "board history nano-2", "model list", "builds"])
        assert postgres.ask("SELECT version_num FROM alembic_version", url) == [(SCHEMA_REVISION,)]
