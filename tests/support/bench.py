"""A lab in this process, for tests of the use cases."""

from jetfleet import LabApi, Login
from jetfleet.fleet.builds.lifecycle import Until
from jetfleet.fleet.connection.login import Answers
from jetfleet.fleet.jobs.log_reader import JobLogReader
from jetfleet.fleet.models.add_remove import Attachments, add_model
from jetfleet.fleet.models.new_version import Release
from jetfleet.fleet.setup.edit import SetupEdit, apply_edit
from tests.support.sshd import PASSWORD
from tests.support.waiting import wait_until

ANY_INTERFACE = Release(allows_new_interface=True)


class Bench:
    def __init__(self, lab, key, onnx_file):
        self.lab = lab
        self.api = LabApi.around(lab)
        self.store = lab.store
        self.events = []
        self._key = key
        self.onnx_file = onnx_file
        lab.events.subscribe(self.events.append)

    def add(self, host, name="nano", **answers):
        answers = Answers(**{"key_file": self._key, "trust_new": True, **answers})
        return self.api.add_board(host.address, name=name, login=answers).internal

    def model(self, name="net", path=None, **options):
        """Takes the fields of Attachments and of BuildOptions."""
        attached = {name: options.pop(name) for name in vars(Attachments()) if name in options}
        path = path or self.onnx_file()
        return add_model(
            self.store,
            path,
            name,
            options,
            Attachments(**attached),
            self.lab.model_keys,
            release=ANY_INTERFACE,
        ).version

    def start(self, model, board, trial=False):
        return _only_build(self.api.build(model, [board], trial=trial, detach=True, timeout_s=30))

    def finish(self, build):
        return _only_build(self.api.wait([build], timeout_s=60))

    def build(self, model, board, trial=False):
        return self.finish(self.start(model, board, trial))

    def catch_up(self, build):
        return _only_build(self.api.catch_up([build]))

    def log(self, build):
        return JobLogReader(self.store.job_logs(build.id)).new_lines()

    def wait_for_line(self, build, text):
        wait_until(lambda: self.catch_up(build) and any(text in line.text for line in self.log(build)))

    def fleet(self, hosts, *model_names, **answers):
        """Boards n0, n1 and so on, each assigned every model. The models all differ."""
        boards = [self.add(host, f"n{number}", **answers) for number, host in enumerate(hosts)]
        for seed, name in enumerate(model_names):
            self.model(name, self.onnx_file(seed=seed))
            self.api.assign(name, [board.name for board in boards])
        return boards

    def retrain(self, name, seed=99):
        return self.model(name, self.onnx_file(seed=seed))

    def sync(self, *names, until=Until.ENDED, model_names=None, **options):
        return self.api.sync(
            names or None, models=model_names, detach=until is Until.SUBMITTED, **options
        ).internal

    def grid(self):
        cells = self.api.status().internal
        return {(cell.board.name, cell.model.name): cell for cell in cells}

    def trust(self, board, user=None, adopt=False):
        review, login = self.api.review_host_key(board), Login(password=PASSWORD)
        return self.api.trust_board(
            review, fingerprint=review.fingerprint, user=user, adopt=adopt, login=login, apply_setup=False
        ).internal

    def set_up(self, name, files=None, **given):
        return apply_edit(self.lab, SetupEdit([name], given, files or {}))


def summary(outcome):
    return sorted((build.board, build.model, build.origin, build.state) for build in outcome.builds)


def _only_build(builds):
    for error in builds.errors:
        raise error
    [build] = builds.internal
    return build
