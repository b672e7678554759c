"""The versions that the test has added, and what a user does with them between two syncs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Version:
    number: int
    model: bytes
    # The contents of the companion files, by name.
    companions: dict[str, bytes]

    @property
    def is_bad(self):
        return any(content.startswith(b"bad: ") for content in self.companions.values())


def draw_companions(name, dice, flaw=None):
    """Returns files that are added, changed, unchanged or dropped, compared with those of the last draw."""
    companions = {f"{name}.cfg": b"threshold %d\n" % dice.randrange(2)} if dice.random() < 0.6 else {}
    if flaw or dice.random() < 0.8:
        start = f"bad: {flaw}" if flaw else "good"
        companions[f"{name}.labels"] = f"{start} {dice.random()}\n".encode()
    return companions


class Releases:
    """Gives the lab its work, and knows which versions a board may end with."""

    def __init__(self, rig, story):
        self._rig, self._story = rig, story
        # By model: the board that tries the newest version as a canary.
        self._canaries = {}
        # The models that have gone back, after a rollback or at the end of a canary.
        self._gone_back = set()

    def add(self, name, dice, flaw=None, may_keep_model=False, canary_on=None):
        self._end_canary(name, dice)
        # An engine that the user has gone back from stays rejected, whatever its companion files.
        keeps_model = may_keep_model and name not in self._gone_back and dice.random() < 0.3
        companions = draw_companions(name, dice, flaw)
        if keeps_model:
            companions.setdefault(f"{name}.labels", f"good {dice.random()}\n".encode())
        version = self._rig.add_version(
            name, None if keeps_model else dice.randrange(1 << 30), companions, canary_on
        )
        self._gone_back.discard(name)
        if canary_on:
            self._canaries[name] = canary_on
        where = f" on {canary_on.name}" if canary_on else ""
        what = "the same" if keeps_model else "a new"
        self._story.append(f"added {name} {version.number}{where}, with {what} model and {companions}")

    def rollback(self, name, dice):
        """Returns the command line of a rollback, or None if there is no earlier good version."""
        if not (earlier := [each for each in self._rig.versions[name][:-1] if not each.is_bad]):
            return None
        self._gone_back.add(name)
        board = dice.choice(self._rig.boards)
        return ("rollback", name, board.name, "--version", str(earlier[-1].number))

    def lift_wrong_rejection(self, name):
        """Promotes the newest version if it is good, and an application has failed with it."""
        newest = self._rig.versions[name][-1]
        with self._rig.bench() as bench:
            model = bench.store.models.named(name, newest.number)
            rejections = bench.store.rejections.in_force(name)
            if newest.is_bad or not any(each.failure and each.is_of(model) for each in rejections):
                return False
            bench.api.promote(name, version=newest.number)
        self._canaries.pop(name, None)
        self._story.append(f"promoted {name} {newest.number}, which was rejected")
        return True

    def count_bad(self):
        return sum(each.is_bad for versions in self._rig.versions.values() for each in versions)

    def allowed(self, name, board):
        """Returns the versions that the board may have after a sync without faults."""
        *earlier, newest = self._rig.versions[name]
        is_meant = self._canaries.get(name, board) is board
        if is_meant and not newest.is_bad and name not in self._gone_back:
            return [newest]
        versions = [*earlier, newest] if is_meant else earlier
        # Only an application can show that a version is bad, and it may never have been given this one.
        return [each for each in versions if not (each.is_bad and board.has_application)]

    def _end_canary(self, name, dice):
        if self._canaries.pop(name, None):
            is_promoted = not self._rig.versions[name][-1].is_bad and dice.random() < 0.5
            self._story.append(f"{'promoted' if is_promoted else 'reverted'} the canary of {name}")
            with self._rig.bench() as bench:
                (bench.api.promote if is_promoted else bench.api.revert)(name)
            if not is_promoted:
                self._gone_back.add(name)
