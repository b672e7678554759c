"""A cold scan, whole process, beside other tools that fetch the same files from the same boards."""

import os
import subprocess
from functools import partial

from benchmarks.harness import JETFLEET, SSH_OPTIONS, lab_of, race, run
from benchmarks.peers import PEERS, ansible_options, install_peers, peer_environment

# The peers only fetch the text. jetfleet also makes sense of it and stores it.
FACTS = (
    "cd $JETFLEET_ROOT && cat sys/firmware/devicetree/base/* etc/nv_tegra_release etc/os-release "
    "proc/meminfo proc/swaps var/lib/dpkg/status | tr '\\0' ' ' && usr/sbin/nvpmodel -q && df ."
)


def compare(board_count):
    with lab_of(board_count) as (workshop, _, hosts):
        folder, key = workshop.folder, str(workshop.key)
        data = {"ssh_hostname": "127.0.0.1", "ssh_user": "jetson", "ssh_key": key}
        data |= {"ssh_strict_host_key_checking": "off", "ssh_known_hosts_file": os.devnull}
        (folder / "hosts.py").write_text(
            f"boards = {[(f'b{host.port}', data | {'ssh_port': host.port}) for host in hosts]}"
        )

        def checked(*command):
            output = run(*command, env=peer_environment(workshop), cwd=folder)
            assert all(host.serial in output for host in hosts), output

        def plain_ssh():
            command = ["ssh", *SSH_OPTIONS, "-i", key, "jetson@127.0.0.1"]
            started = [
                subprocess.Popen([*command, "-p", str(host.port), FACTS], stdout=subprocess.PIPE)
                for host in hosts
            ]
            assert all(b"NV Power Mode" in process.communicate()[0] for process in started)

        ansible = [PEERS / "bin/ansible", "all", *ansible_options(workshop, hosts)]
        race(
            f"scan, {board_count} boards",
            {
                "jetfleet scan": partial(checked, JETFLEET, "scan", "--json"),
                "ansible -m shell": partial(checked, *ansible, "-m", "shell", "-a", FACTS),
                "pyinfra exec": partial(checked, PEERS / "bin/pyinfra", "hosts.py", "exec", "--", FACTS),
                "ssh, all at once": plain_ssh,
            },
        )


if __name__ == "__main__":
    install_peers()
    compare(3)
    compare(32)
