"""One round: give the lab work, sync it under faults, repair the cables and disks, and sync once more."""

import itertools
import random
import time
from dataclasses import dataclass

from tests.faults.app import App
from tests.faults.checks import Inspector, rows, sha256
from tests.faults.faults import AIMED_FAULTS, DESTROY_THE_WAY_BACK, FAULTS, cut_link, during, kill_app
from tests.faults.rig import WIDTHS
from tests.faults.versions import Releases

_HANGS_AFTER_S = 240
_ABANDON_EVERY = 4
_FLAWS = ["crash", "loop"]
_WORK = [
    *["good version", "bad version"] * 3,
    "good canary",
    "bad canary",
    *["rollback", "deleted engine"] * 2,
]


@dataclass(eq=False)
class _Blow:
    fault: object
    moment: tuple
    # None strikes before the request is sent.
    delay_s: float | None
    dice: random.Random
    # Known once the moment has come.
    board: object = None


class Rounds:
    """The seed fixes the work, the faults and the request at which each strikes, but not how threads race."""

    def __init__(self, rig, seed, folder):
        self.rig, self.inspector, self.story = rig, Inspector(rig), []
        self.apps, self.switched_off = [], set()
        self._seed, self._folder, self._numbers = seed, folder, itertools.count()
        self._blows, self._repairs, self._last_repairs = [], [], []
        self._given_up = set()
        self._releases = Releases(rig, self.story)
        self._bad_before = 0
        # The jobs that the boards had before this sync.
        self.earlier_jobs = set()
        # What has happened in this round: the faults' names, and the kinds of work.
        self._struck, self._work = [], set()
        # Dealt like cards, so that even a short run meets every kind.
        dealer = random.Random(seed)
        self._deck = (fault for _ in itertools.count() for fault in dealer.sample(FAULTS, len(FAULTS)))
        rig.cleanup.callback(lambda: [app.kill() for app in self.apps])
        self._requests = sorted(self._converge().report["requests"].items())

    def later(self, seconds, repair):
        self._repairs.append((time.monotonic() + seconds, repair))

    def afterwards(self, repair):
        """For a fault that lasts until every app of this sync has ended."""
        self._last_repairs.append(repair)

    def play(self, number):
        """Returns the names of the faults that found something to hit."""
        dice, self._struck, self._work = random.Random(f"{self._seed} {number}"), [], set()
        self.story[:] = [f"Round {number} of seed {self._seed}"]
        if number % _ABANDON_EVERY == self._seed % _ABANDON_EVERY:
            self._abandon_install(dice)
        else:
            # Sometimes a sync is cut off, and the next has other work on top of what is left.
            for _ in range(dice.choice([1, 1, 1, 2])):
                self._run_under_faults(self._give_work(dice), dice)
        self._replace_lost_models(dice)
        self._retrain_after_wrong_outputs(dice)
        self._converge(dice)
        return [*self._struck, *self._work]

    def _give_work(self, dice):
        """Returns the command that does the work."""
        names = dice.choice([["small"], ["large"], ["large"], [*WIDTHS]])
        kind = dice.choice(_WORK)
        if kind == "rollback" and (command := self._releases.rollback(names[0], dice)):
            self._work.add(kind)
            self.story.append(" ".join(command))
            return " ".join(command)
        self._work.add(kind := "good version" if kind == "rollback" else kind)
        if kind == "deleted engine":
            for board in dice.sample(self.rig.boards, dice.choice([1, 2])):
                self.story.append(f"deleted {names} on {board.name}")
                with self.inspector.overlooking(board):
                    for name in names:
                        board.engine(name).unlink(missing_ok=True)
        else:
            canary_on = dice.choice(self.rig.boards) if "canary" in kind else None
            for name in names:
                flaw = dice.choice(_FLAWS) if "bad" in kind and name == names[0] else None
                self._releases.add(name, dice, flaw, may_keep_model=True, canary_on=canary_on)
        return "sync"

    def _abandon_install(self, dice):
        """The desktop or its connection dies once an install has begun. The board has to finish alone."""
        flaw, is_late = dice.choice([None, *_FLAWS]), dice.random() < 0.5
        self._work.add("abandoned bad version" if flaw else "abandoned good version")
        self._releases.add(dice.choice([*WIDTHS]), dice, flaw, may_keep_model=True)
        self._note_jobs()
        [app] = self.apps = [self._start("sync", True, {("finalize", 1)})]
        self._wait(lambda: app.moment() or app.has_ended(), is_meeting=False)
        if is_late:
            # The job gives up waiting for its verdict, and starts the application with the old files.
            self._wait(lambda: not self._has_runners(), is_meeting=False)
        app.go_on()
        stage, fault = dice.choice(["install", "install", "check"]), dice.choice([kill_app, cut_link])
        aimed = during(stage, fault)
        while not (hit := aimed(self, None, dice)) and not app.has_ended():
            time.sleep(0.002)
        app.kill()
        self.story.append(f"{aimed.__name__}, {'late' if is_late else 'in time'}: {hit}")
        self._struck += [aimed.__name__] * bool(hit)
        self._wait(lambda: not self._repairs and not any(each.other_processes() for each in self.rig.boards))
        for board in (each for each in self.rig.boards if each.has_application):
            self.inspector.check_board_is_whole(board)

    def _has_runners(self):
        return any("jetfleet-runner" in each for board in self.rig.boards for each in board.other_processes())

    def _note_jobs(self):
        self.earlier_jobs = {job.name for board in self.rig.boards for job in board.own.glob("jobs/*")}

    def _run_under_faults(self, command, dice):
        self._note_jobs()
        self._blows = [self._draw(dice, next(self._deck)) for _ in range(dice.choice([1, 2, 3]))]
        # An app that lives mends most faults by itself, and leaves the next sync nothing to find.
        self._blows += [self._draw(dice, kill_app)] * (dice.random() < 0.4)
        if dice.random() < (0.9 if self._has_bad_work() else 0.4):
            stage = dice.choice(["install", "check", *["undo"] * 2 * self._has_bad_work()])
            aimed = during(stage, dice.choice(AIMED_FAULTS))
            self._blows.append(_Blow(aimed, (), 0, random.Random(dice.random()), self.rig.boards[0]))
        company = dice.choice([[], [], [], ["window"], ["sync"]])
        self.apps = [self._start(command, True, {blow.moment for blow in self._blows})]
        self.apps += [self._start(kind, True) for kind in company]
        self._wait(lambda: all(app.has_ended() for app in self.apps if app.kind != "window"))
        # A fault whose moment never came strikes the lab at rest, or whatever the boards are still doing.
        for blow in self._blows:
            blow.board = blow.board or blow.dice.choice(self.rig.boards)
        self._strike()
        self._blows = []
        self._wait(lambda: not self._repairs)
        self.switched_off.clear()
        for app in self.apps:
            app.go_on()
        self._finish()
        while self._last_repairs:
            self._last_repairs.pop()()

    def _has_bad_work(self):
        return any("bad" in kind for kind in self._work)

    def _draw(self, dice, fault):
        operation, in_first_sync = dice.choice(self._requests)
        moment = (operation, 1 + int(dice.random() ** 2 * in_first_sync / 2))
        delay_s = dice.choice([None, 0, dice.uniform(0, 0.005), dice.uniform(0, 0.2)])
        return _Blow(fault, moment, delay_s, random.Random(dice.random()))

    def _replace_lost_models(self, dice):
        """The one thing that a sync cannot repair is a file with no whole copy left anywhere."""
        folders = [self.rig.data / "files", *(board.own / "files" for board in self.rig.boards)]
        lost = set()
        for name in WIDTHS:
            allowed = [each for board in self.rig.boards for each in self._releases.allowed(name, board)]
            for version in [*allowed, self.rig.versions[name][-1]]:
                for content in (version.model, *version.companions.values()):
                    copies = [folder / sha256(content) for folder in folders]
                    if self.inspector.damaged.intersection(copies) and not any(
                        copy.exists() and copy.read_bytes() == content for copy in copies
                    ):
                        lost.add(name)
        for name in sorted(lost):
            self.story.append(f"a file of {name} is lost")
            self._releases.add(name, dice)

    def _retrain_after_wrong_outputs(self, dice):
        """Wrong answers are rightly held against a model, so no sync would build it again."""
        wrong = {job for board in self.rig.boards for job in board.diary("wrong")} - self._given_up
        self._given_up |= wrong
        for name in sorted(
            {model for job, model in rows(self.rig, "SELECT id, model FROM builds") if job in wrong}
        ):
            self.story.append(f"retrained {name} after its wrong outputs")
            self._releases.add(name, dice)

    def _converge(self, dice=None):
        status = self._sync()
        # A sync fails if it is the one that tries a bad version. The faults may have put that off until now.
        excuses = self._releases.count_bad() - self._bad_before
        for _ in range(1 + excuses):
            is_changed = self._do_what_only_a_user_can(dice)
            if not (is_changed or (status and excuses)):
                break
            status, excuses = self._sync(), max(0, excuses - (not is_changed))
        self._bad_before = self._releases.count_bad()
        assert status == 0, "the sync after the faults did not converge"
        self.inspector.check_at_rest(self._releases)
        return self.apps[0]

    def _do_what_only_a_user_can(self, dice):
        """Deals with the two cases in which a board rightly stays at another version. Returns if any."""
        steps = len(self.story)
        is_without_way_back = "deleted engine" in self._work or DESTROY_THE_WAY_BACK & {*self._struck}
        # The application cannot tell which of the new engines has made it fail, or that none has.
        may_blame_good_version = self._has_bad_work() or "break_start" in self._struck
        for name in WIDTHS:
            installed = [each for board in self.rig.boards for each in self.inspector.installed(board, name)]
            if is_without_way_back and any(each.is_bad for each in installed):
                self._work.add("corrected by the user")
                self._releases.add(name, dice)
            elif may_blame_good_version and self._releases.lift_wrong_rejection(name):
                self._work.add("promoted by the user")
        return len(self.story) > steps

    def _sync(self):
        self.apps = [self._start("sync")]
        self._finish()
        return self.apps[0].report["status"]

    def _start(self, kind, *settings):
        output = self._folder / f"{next(self._numbers)}-{kind.split()[0]}.txt"
        self.story.append(output)
        return App(kind, output, *settings)

    def _finish(self):
        self._wait(lambda: all(app.has_ended() for app in self.apps))
        for app in self.apps:
            self.inspector.check_app(app)

    def _wait(self, condition, is_meeting=True):
        deadline = time.monotonic() + _HANGS_AFTER_S
        while not condition():
            assert time.monotonic() < deadline, "an app hangs"
            if is_meeting and (moment := self.apps[0].moment()):
                self._meet(*moment)
            self._strike()
            for due in [each for each in self._repairs if each[0] <= time.monotonic()]:
                self._repairs.remove(due)
                due[1]()
            self.inspector.look_at_engines()
            time.sleep(0.004 if any(not blow.moment for blow in self._blows) else 0.02)

    def _meet(self, moment, board_name):
        due = [blow for blow in self._blows if blow.moment == moment]
        [asked] = [board for board in self.rig.boards if board.name == board_name]
        for blow in due:
            blow.board = blow.dice.choice([asked, asked, *self.rig.boards])
        if due[0].delay_s is None:
            self._strike()
        self.apps[0].go_on()
        time.sleep(due[0].delay_s or 0)

    def _strike(self):
        for blow in [each for each in self._blows if each.board]:
            # A try that finds nothing must not change what the next one draws.
            if hit := blow.fault(self, blow.board, _copy(blow.dice)):
                self._blows.remove(blow)
                self._struck.append(blow.fault.__name__)
                self.story.append(f"{blow.fault.__name__} at {blow.moment}, {blow.delay_s}: {hit}")


def _copy(dice):
    copy = random.Random()
    copy.setstate(dice.getstate())
    return copy
