"""A lab in this process, for tests of the use cases."""

from jetfleet.fleet.boards import add_board, describe_board
from jetfleet.fleet.builds import Until, advance, record_builds, refuse_if_unreachable
from jetfleet.fleet.login import Answers
from jetfleet.fleet.models import add_model
from jetfleet.fleet.tail import BuildTail
from tests.support.waiting import wait_until


class Bench:
    def __init__(self, lab, key, onnx_file):
        self.lab = lab
        self.store = lab.store
        self.events = []
        self._key = key
        self._onnx_file = onnx_file
        lab.publish = self.events.append

    def add(self, host, name="nano", **answers):
        answers = Answers(**{"key_file": self._key, "trust_new": True, **answers})
        return add_board(self.lab, describe_board(host.address, name), answers)

    def model(self, name="net", path=None, calibration=None, **options):
        return add_model(self.store, path or self._onnx_file(), name, options, calibration).version

    def start(self, model, board, trial=False):
        [build] = record_builds(self.lab, model, [board], trial)
        refuse_if_unreachable(self.lab, build)
        return advance(self.lab, build.id, Until.HANDED_OVER, 30)

    def finish(self, build):
        return advance(self.lab, build.id, Until.ENDED, 60)

    def build(self, model, board, trial=False):
        return self.finish(self.start(model, board, trial))

    def catch_up(self, build):
        return advance(self.lab, build.id, Until.CAUGHT_UP, 0)

    def log(self, build):
        return BuildTail(self.store.mirror(build.id)).new_lines()

    def wait_for_line(self, build, text):
        wait_until(lambda: self.catch_up(build) and any(text in line.text for line in self.log(build)))
