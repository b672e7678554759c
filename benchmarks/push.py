"""Pushing a model, checked on arrival, beside scp and rsync on the same board. Whole processes."""

import os
import shutil
from functools import partial

import onnx

from benchmarks.harness import JETFLEET, SSH_OPTIONS, lab_of, race, run
from jetfleet.demo.sample_models import convolution_network


def compare(megabytes):
    with lab_of(1) as (workshop, bench, [host]):
        folder = workshop.folder
        onnx.save(convolution_network(), folder / "net.onnx", save_as_external_data=True, location="weights")
        with (folder / "weights").open("ab") as weights:
            for _ in range(megabytes):
                weights.write(os.urandom(1 << 20))
        bench.model(path=folder / "net.onnx")
        options = [*SSH_OPTIONS, "-i", str(workshop.key), "-o", f"Port={host.port}"]
        files, board = [folder / "net.onnx", folder / "weights"], "jetson@127.0.0.1"

        def scp():
            run("scp", "-O", *options, *files, f"{board}:")
            run("ssh", *options, board, "sha256sum net.onnx weights && sync net.onnx weights")

        def wipe():
            shutil.rmtree(host.home / ".jetfleet", ignore_errors=True)
            for file in files:
                (host.home / file.name).unlink(missing_ok=True)

        push = partial(run, JETFLEET, "push", "net", "board-0")
        rsync = partial(run, "rsync", "-t", "--fsync", "-e", " ".join(["ssh", *options]), *files, f"{board}:")
        race(
            f"push, {megabytes} MB",
            {"jetfleet push": push, "scp, sha256sum": scp, "rsync": rsync},
            wipe,
            rounds=3,
        )
        push()
        race(f"push again, {megabytes} MB", {"jetfleet push": push, "rsync": rsync})


if __name__ == "__main__":
    compare(20)
    compare(1024)
