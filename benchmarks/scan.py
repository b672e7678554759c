"""A cold scan, whole process, beside other tools that fetch the same files from the same boards."""

import os
import subprocess
from functools import partial
from pathlib import Path

from benchmarks.harness import JETFLEET, SSH_OPTIONS, lab_of, race, run

PEERS = Path(__file__).parents[1] / ".tools" / "peers"
# The peers only fetch the text. jetfleet also makes sense of it and stores it.
FACTS = (
    "cd $JETFLEET_ROOT && cat sys/firmware/devicetree/base/* etc/nv_tegra_release etc/os-release "
    "proc/meminfo proc/swaps var/lib/dpkg/status | tr '\\0' ' ' && usr/sbin/nvpmodel -q && df ."
)


def install_peers():
    if not (PEERS / "bin/pyinfra").exists():
        run("uv", "venv", "--clear", "--python", ">=3.11,<3.13", PEERS)
        # 2.16 is the last Ansible that manages Python 3.6.
        run(
            "uv", "pip", "install", "--python", PEERS, "--compile-bytecode", "ansible-core==2.16.*", "pyinfra"
        )


def compare(board_count):
    with lab_of(board_count) as (workshop, _, hosts):
        folder, key = workshop.folder, str(workshop.key)
        login = f"ansible_host=127.0.0.1 ansible_user=jetson ansible_python_interpreter={workshop.python}"
        (folder / "hosts.ini").write_text(
            "".join(f"b{host.port} ansible_port={host.port} {login}\n" for host in hosts)
        )
        data = {"ssh_hostname": "127.0.0.1", "ssh_user": "jetson", "ssh_key": key}
        data |= {"ssh_strict_host_key_checking": "off", "ssh_known_hosts_file": os.devnull}
        (folder / "hosts.py").write_text(
            f"boards = {[(f'b{host.port}', data | {'ssh_port': host.port}) for host in hosts]}"
        )
        ansible_settings = {
            "ANSIBLE_PIPELINING": "1",
            "ANSIBLE_SSH_ARGS": " ".join(SSH_OPTIONS),
            "LC_ALL": "C.UTF-8",
        }
        environment = {**os.environ, **ansible_settings, "HOME": str(folder)}

        def checked(*command):
            output = run(*command, env=environment, cwd=folder)
            assert all(host.serial in output for host in hosts), output

        def plain_ssh():
            command = ["ssh", *SSH_OPTIONS, "-i", key, "jetson@127.0.0.1"]
            started = [
                subprocess.Popen([*command, "-p", str(host.port), FACTS], stdout=subprocess.PIPE)
                for host in hosts
            ]
            assert all(b"NV Power Mode" in process.communicate()[0] for process in started)

        ansible = [
            PEERS / "bin/ansible",
            "all",
            "-i",
            "hosts.ini",
            "-f",
            str(board_count),
            "--private-key",
            key,
        ]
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
