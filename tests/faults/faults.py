"""What goes wrong. A fault returns what it hit, or None if there is nothing to hit yet."""

import contextlib
import os
import shutil
import signal

from tests.faults.checks import rows

_JOB_FILES = [
    *("job.json", "result.json", "log", "log", "telemetry", "candidate.engine", "candidate.engine"),
    *("timing.cache", "profile.json", "input-0-0.bin", "outputs-0.json", "outputs-0.json"),
]


def cut_link(round_, board, dice):
    board.cable.unplug()
    round_.later(dice.uniform(0, 1.5), board.cable.plug)
    return board.name


def black_hole(round_, board, dice):
    board.cable.black_hole()
    round_.later(dice.uniform(0, 3), board.cable.plug)
    return board.name


def restart_board(round_, board, dice):
    if board in round_.switched_off:
        return None
    round_.switched_off.add(board)
    board.host.power_off()
    board.cable.drop_connections()
    board.boot()
    round_.later(dice.uniform(0, 1.5), board.switch_on)
    return board.name


def fill_board_disk(round_, board, dice):
    return _fill(round_, board.disks, dice)


def fill_desktop_disk(round_, board, dice):
    return _fill(round_, round_.rig.disks, dice)


def kill_app(round_, board, dice):
    round_.apps[0].kill()
    return round_.apps[0].kind


def kill_agent(round_, board, dice):
    return _kill(board, "jetfleet-server", dice)


def kill_runner(round_, board, dice):
    # Or it would mostly be hit the moment that it appears.
    logged = dice.choice([0, 200, 700, 1200])
    if logged and not any(_size(job / "log") >= logged for job in _unsettled_jobs(board)):
        return None
    return _kill(board, "jetfleet-runner", dice)


def damage_model(round_, board, dice):
    return _damage_one(round_, round_.rig.data.glob("files/" + "?" * 64), dice)


def damage_cache(round_, board, dice):
    return _damage_one(round_, round_.rig.data.glob("cache*/" + "?" * 64), dice)


def damage_desktop_notes(round_, board, dice):
    data = round_.rig.data
    # ONNX Runtime reads the model through a hard link to the lab's own copy, which another fault damages.
    scratch = [path for path in data.glob("scratch/**/*") if path.parent.name != "model"]
    return _damage_one(round_, [*data.glob("builds/*/report.json"), *scratch], dice)


def damage_mirror(round_, board, dice):
    """As when the desktop loses power: every app dies, and a file that was being written is not whole."""
    if not _unfinished_mirrors(round_.rig):
        return None
    for app in round_.apps:
        app.kill()
    return _damage_one(round_, _unfinished_mirrors(round_.rig), dice, 4) or "nothing"


def damage_pushed_file(round_, board, dice):
    return _damage_one(round_, [*board.own.glob("files/*"), *board.own.glob("caches/*")], dice)


def damage_engine(round_, board, dice):
    with round_.inspector.overlooking(board):
        return _damage_one(round_, board.engines.glob("*.engine"), dice)


def damage_board_records(round_, board, dice):
    patterns = ("engines/*/record.json", "claims/*", "sequence.json")
    return _damage_one(round_, [path for each in patterns for path in board.own.glob(each)], dice)


def damage_job_file(round_, board, dice):
    name = dice.choice(_JOB_FILES)
    files = [job / name for job in _unsettled_jobs(board)]
    # Until it is loaded, whatever the builder left in the file is the engine: nobody could tell otherwise.
    files = [path for path in files if path.suffix != ".engine" or path.parent.name in board.diary("loading")]
    # An engine that is being installed is one file under two names.
    with round_.inspector.overlooking(board):
        return _damage_one(round_, files, dice)


def spoil_outputs(round_, board, dice):
    how = dice.choice(["missing", "empty", "halved", "renamed", "wrong"])
    board.set("outputs", how)
    round_.afterwards(lambda: board.set("outputs", "right"))
    return f"{board.name} ({how})"


def kill_reference(round_, board, dice):
    """ONNX Runtime is the only child that the app has."""
    for child in round_.apps[0].children():
        with contextlib.suppress(ProcessLookupError):
            os.kill(child, signal.SIGKILL)
            return child
    return None


def lose_what_is_compared(round_, board, dice):
    """The board gives wrong answers, just when the desktop has lost what would show that."""
    data = round_.rig.data
    if not (_running_jobs(board) and (inputs := list(data.glob("scratch/*/inputs.npz")))):
        return None
    references = rows(round_.rig, "SELECT sha256 FROM cache WHERE key LIKE 'reference-%'")
    lost = dice.choice([inputs, [data / "cache" / name for (name,) in references]])
    board.set("outputs", "wrong")
    round_.afterwards(lambda: board.set("outputs", "right"))
    for path in lost:
        path.unlink(missing_ok=True)
    return f"{board.name} ({len(lost)} files)"


def upgrade_in_mid_build(round_, board, dice):
    if not (running := _running_jobs(board)):
        return None
    board.upgrade()
    round_.inspector.overtaken_jobs.update(job.name for job in running if job in _running_jobs(board))
    # Or the boards would never be twins again.
    for twin in (each for each in round_.rig.boards if each is not board):
        round_.afterwards(twin.upgrade)
    return board.name


def break_start(round_, board, dice):
    board = board if board.has_application else round_.rig.boards[0]
    broken = board.host.write("broken", "")
    round_.afterwards(lambda: broken.unlink(missing_ok=True))
    return board.name


def during(stage, fault):
    """Returns a fault that waits until some board is at this stage: install, check or undo."""
    marker = {"install": "installing", "check": "starting", "undo": "undone.json"}[stage]

    def waiting(round_, board, dice):
        for each in round_.rig.boards:
            jobs = [path.parent for path in each.own.glob(f"jobs/*/{marker}")]
            if any(job.name not in round_.earlier_jobs for job in jobs) and (
                stage != "check" or any(each.own.glob("jobs/*/unverified"))
            ):
                return fault(round_, each, dice)
        return None

    waiting.__name__ = f"{fault.__name__} during {stage}"
    return waiting


def kill_every_runner(round_, board, dice):
    hits = [_kill(board, "jetfleet-runner", dice) for _ in range(3)]
    return hits[0]


FAULTS = [
    *(
        cut_link,
        black_hole,
        restart_board,
        fill_board_disk,
        fill_desktop_disk,
        kill_app,
        kill_agent,
        kill_runner,
    ),
    *(damage_model, damage_cache, damage_desktop_notes, damage_mirror),
    *(damage_pushed_file, damage_engine, damage_board_records, damage_job_file),
    *(spoil_outputs, kill_reference, lose_what_is_compared, upgrade_in_mid_build, break_start),
]
# These are aimed at the short time from an install to the application's last start.
AIMED_FAULTS = [kill_app, cut_link, kill_agent, kill_every_runner, restart_board, fill_board_disk]
# After these, a board may have no earlier version that it could put back.
DESTROY_THE_WAY_BACK = {"damage_engine", "damage_board_records", "damage_job_file", "upgrade_in_mid_build"}


def _fill(round_, disks, dice):
    if not disks:
        return None
    filler = dice.choice(disks) / "filler"
    size = shutil.disk_usage(filler.parent).free - dice.choice([0, 0, 4096, 20_000, 600_000])
    with filler.open("ab") as file, contextlib.suppress(OSError):
        # In pieces, since someone else may take a page meanwhile.
        for start in range(0, size, 1 << 16):
            os.posix_fallocate(file.fileno(), start, min(1 << 16, size - start))
    round_.later(dice.uniform(0.1, 2), lambda: filler.unlink(missing_ok=True))
    return filler.parent


def _kill(board, name, dice):
    found = sorted(pid for pid, command in board.host.processes().items() if name in command)
    if found:
        with contextlib.suppress(ProcessLookupError):
            os.kill(dice.choice(found), signal.SIGKILL)
            return board.name
    return None


def _unsettled_jobs(board):
    return [job for job in board.own.glob("jobs/*") if not (job / "verdict.json").exists()]


def _running_jobs(board):
    """A job gives up its reserve of disk space when its last step has ended."""
    return [
        job
        for job in _unsettled_jobs(board)
        if (job / "started.json").exists() and (job / "reserve").exists()
    ]


def _size(path):
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def _unfinished_mirrors(rig):
    active = rows(rig, "SELECT id FROM builds WHERE state IN ('queued', 'running')")
    return [path for (build_id,) in active for path in rig.data.glob(f"builds/{build_id}/[lt]*")]


def _damage_one(round_, paths, dice, among_newest=3):
    """One of the newest, since those are about to be used."""
    statuses = {}
    for path in paths:
        with contextlib.suppress(FileNotFoundError):
            if path.is_file() and (status := path.stat()).st_size:
                statuses[path] = status
    if not statuses:
        return None
    path = dice.choice(sorted(statuses, key=lambda each: -statuses[each].st_ctime_ns)[:among_newest])
    status, how = statuses[path], dice.choice(["flipped", "flipped unseen", "cut short", "zeroed", "deleted"])
    place = dice.randrange(status.st_size)
    try:
        with path.open("r+b", buffering=0) as file:
            file.seek(place)
            if how == "deleted":
                path.unlink()
            elif how == "cut short":
                file.truncate()
            elif how == "zeroed":
                file.write(bytes(min(4096, status.st_size - place)))
            else:
                os.pwrite(file.fileno(), bytes([(file.read(1) or b"\0")[0] ^ 1]), place)
            if how == "flipped unseen":
                # A worn card changes no time stamp.
                os.utime(file.fileno(), ns=(status.st_atime_ns, status.st_mtime_ns))
            after = os.fstat(file.fileno())
            if path.name == "candidate.engine" and (after.st_nlink > 1 or not path.exists()):
                round_.inspector.hit_too_late.add((after.st_dev, after.st_ino))
    except OSError:
        return None
    round_.inspector.note_damage(path)
    return f"{path} ({how} at {place})"
