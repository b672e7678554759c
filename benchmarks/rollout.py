"""A good version, a bad one and a rollback on four twins with an application, beside Ansible.

Build times are imitated. Arguments: the seconds that a build takes, and those of a load test.
"""

import json
import subprocess
import sys
from itertools import count
from pathlib import Path

import onnx

from benchmarks.harness import JETFLEET, lab_of, race, run
from benchmarks.peers import PEERS, ansible_options, install_peers, peer_environment
from jetfleet.demo.sample_models import convolution_network
from tests.support.camera_app import CameraApp

COUNT = 4
ENGINE_BYTES = 12 << 20


def compare(build_s, load_test_s):
    with lab_of(2 * COUNT) as (workshop, bench, hosts):
        apps, seeds = [CameraApp(host) for host in hosts], count()
        ours, theirs = [f"board-{number}" for number in range(COUNT)], hosts[COUNT:]
        model, labels = workshop.folder / "net.onnx", workshop.folder / "labels.txt"

        def retrain(text):
            onnx.save(convolution_network((1, 3, 32, 32), width=240, seed=next(seeds)), model)
            labels.write_text(text)

        # Both halves of the lab start with the same version and a running application.
        retrain("first")
        bench.api.add_model(model, name="net", companions=[labels])
        bench.api.assign("net", bench.store.boards.all())
        for number, app in enumerate(apps):
            app.host.simulate(engine_bytes=ENGINE_BYTES)
            bench.set_up(f"board-{number}", **app.setup)
        assert bench.sync().is_complete
        for host in hosts:
            host.simulate(build_seconds=build_s, load_test_share=load_test_s / build_s)

        def finish(command, expected, is_ours, has_failure=False, **settings):
            ended = subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, text=True, **settings
            )
            assert bool(ended.returncode) == has_failure, ended.stdout + ended.stderr
            for app in apps[:COUNT] if is_ours else apps[COUNT:]:
                assert app.is_alive and app.runs_what_is_installed and app.loaded[1] == expected

        def sync(expected, has_failure=False):
            run(JETFLEET, "model", "add", model, "--name", "net", "--with", labels)
            finish([JETFLEET, "sync", *ours], expected, True, has_failure)

        def playbook(expected, has_failure=False, is_rollback=False):
            values = {"apps": {str(app.host.root): app.setup for app in apps}}
            files = {"model": model, "labels": labels, "fetched": workshop.folder / "fetched.engine"}
            values |= {} if is_rollback else {name: str(path) for name, path in files.items()}
            command = [PEERS / "bin/ansible-playbook", Path(__file__).with_name("rollout.yml")]
            command += [*ansible_options(workshop, theirs), "-e", json.dumps(values)]
            finish(
                command, expected, False, has_failure, env=peer_environment(workshop, keeps_connections=True)
            )

        def both(title, with_jetfleet, with_ansible, before=lambda: None):
            race(title, {"jetfleet": with_jetfleet, "ansible-playbook": with_ansible}, before, rounds=1)

        print(f"{COUNT} twins; imitated: {build_s:g} s a build, {load_test_s:g} s a load test")
        both("a good version", lambda: sync("good"), lambda: playbook("good"), lambda: retrain("good"))
        both(
            "a rollback",
            lambda: finish([JETFLEET, "rollback", "net", *ours], "first", True),
            lambda: playbook("first", is_rollback=True),
        )
        both(
            "a version that crashes, until the earlier one runs again",
            lambda: sync("first", has_failure=True),
            lambda: playbook("first", has_failure=True),
            lambda: retrain("crash"),
        )


if __name__ == "__main__":
    install_peers()
    compare(*map(float, sys.argv[1:] or (20, 1)))
