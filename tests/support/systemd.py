"""The real systemd, journald and system bus, in namespaces that belong to one test.

systemd is PID 1 there, and knows only the units that are written here. It has its own /run, /tmp, /dev and
cgroup. The machine's root file system and kernel settings are read-only, and the boards' files are writable.
"""

import contextlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support.real_root import give_real_sudo
from tests.support.sshd import IS_ROOT
from tests.support.waiting import wait_until

_PROGRAMS = ("/lib/systemd/systemd", "/lib/systemd/systemd-journald", "/usr/bin/dbus-daemon")
_EARLY = "[Unit]\nDefaultDependencies=no\n"
_UNITS = {
    "default.target": "[Unit]\nWants=systemd-journald.service dbus.service\n",
    **dict.fromkeys(("sysinit.target", "basic.target", "shutdown.target"), _EARLY),
    "systemd-journald.socket": f"{_EARLY}[Socket]\nPassCredentials=yes\n"
    "ListenDatagram=/run/systemd/journal/socket\nListenStream=/run/systemd/journal/stdout\n",
    "systemd-journald.service": f"{_EARLY}Requires=systemd-journald.socket\n"
    "[Service]\nType=notify\nStandardOutput=null\nFileDescriptorStoreMax=4224\n"
    "ExecStart=/lib/systemd/systemd-journald\n",
    "dbus.socket": f"{_EARLY}[Socket]\nListenStream=/run/dbus/system_bus_socket\n",
    "dbus.service": f"{_EARLY}Requires=dbus.socket\n[Service]\nType=notify\n"
    "ExecStart=/usr/bin/dbus-daemon --system --address=systemd: --nofork --nopidfile --systemd-activation\n",
}
# Each line runs the next. If the tests are killed, --pdeathsig and --kill-child end every process.
_LAUNCHER = (
    *("sh", "-ec", 'echo $$ >"$CGROUP/cgroup.procs"; exec "$@"', "-"),
    *("setpriv", "--pdeathsig=KILL"),
    *("unshare", "--pid", "--mount", "--cgroup", "--net", "--uts", "--ipc", "--kill-child", "--mount-proc"),
)
# An empty `Audit=` keeps journald from switching the kernel's auditing on.
_BOOT = """
mount -n --bind "$FOLDER/run" /run
mkdir /run/workshop /run/dev
mount -n --rbind "$WORKSHOP" /run/workshop
mount -n -t tmpfs tmpfs /tmp
mkdir -p "$WORKSHOP"
mount -n --move /run/workshop "$WORKSHOP"
mount -n -t tmpfs -o mode=755 tmpfs /run/dev
cp -a /dev/null /dev/zero /dev/full /dev/random /dev/urandom /run/dev
mount -n --move /run/dev /dev
mount -n -t tmpfs -o mode=755 tmpfs /etc/systemd
printf '[Journal]\\nStorage=volatile\\nReadKMsg=no\\nAudit=\\n' >/etc/systemd/journald.conf
mount -n -t sysfs -o ro sysfs /sys
mount -n -t cgroup2 cgroup2 /sys/fs/cgroup
mount -n --bind -o ro /proc/sys /proc/sys
mount -n -o remount,bind,ro /
exec setpriv --bounding-set=-sys_module,-sys_time,-sys_rawio,-syslog,-audit_control,-audit_write \\
    env -i container=test SYSTEMD_UNIT_PATH=/run/units SYSTEMD_GENERATOR_PATH=/run/none \\
    SYSTEMD_ENVIRONMENT_GENERATOR_PATH=/run/none /lib/systemd/systemd --log-target=journal
"""
# systemd's private socket takes no caller from outside its PID namespace, so systemctl uses the bus.
_SYSTEMCTL = """#!/bin/sh
[ "$1" != reboot ] || exec "$0-imitation" "$@"
export SYSTEMCTL_FORCE_BUS=1 SYSTEMD_IGNORE_CHROOT=1 DBUS_SYSTEM_BUS_ADDRESS={bus}
exec /bin/systemctl "$@"
"""
_JOURNALCTL = '#!/bin/sh\nexec /bin/journalctl --directory={journal} "$@"\n'


class Systemd:
    """Use the `systemd` fixture, which starts and closes it."""

    def __init__(self, workshop):
        if not IS_ROOT:
            pytest.skip("a real systemd needs the tests to run as root")
        if missing := [program for program in _PROGRAMS if not os.path.exists(program)]:
            pytest.skip(f"a real systemd needs {' and '.join(missing)}")
        with contextlib.ExitStack() as stack:
            self._folder = Path(tempfile.mkdtemp(prefix="systemd-", dir=workshop.folder))
            stack.callback(shutil.rmtree, self._folder)
            self._folder.chmod(0o755)
            self._units = self._folder / "run/units"
            self._units.mkdir(parents=True)
            self._bus = f"unix:path={self._folder}/run/dbus/system_bus_socket"
            for name, text in _UNITS.items():
                (self._units / name).write_text(text)
            self.cgroup = _make_cgroup(f"jetfleet-test-{self._folder.name}")
            stack.callback(_remove_cgroup, self.cgroup)
            self._boot(workshop, stack)
            self.close = stack.pop_all().close

    def add_service(self, name, command, restart="always", **settings):
        """Adds or replaces a service, and does not start it.

        `command` is a shell script, which runs as root. `settings` go into the section [Service].
        """
        name = name.removesuffix(".service")
        (self._units / f"{name}.sh").write_text(f"{command}\n")
        settings = {"ExecStart": f"/bin/sh /run/units/{name}.sh", "Restart": restart, **settings}
        lines = "".join(f"{key}={value}\n" for key, value in settings.items())
        (self._units / f"{name}.service").write_text(f"[Service]\n{lines}")
        reloaded = self._call_manager("Reload")
        assert reloaded.returncode == 0, reloaded.stderr

    def serve(self, host):
        """Makes the board's systemctl and journalctl reach this systemd, until the board is reflashed.

        The board also gets the real sudo, because only root may start a service.
        `systemctl reboot` stays imitated.
        """
        give_real_sudo(host)
        # systemctl refuses to work without this folder.
        subprocess.run(host.in_namespace("mkdir", "-p", "/run/systemd/system"), check=True)
        imitation = host.root / "usr/bin/systemctl-imitation"
        if not imitation.exists():
            imitation.with_name("systemctl").rename(imitation)
        journal = self._folder / "run/log/journal"
        host.write("usr/bin/systemctl", _SYSTEMCTL.format(bus=self._bus)).chmod(0o755)
        host.write("usr/bin/journalctl", _JOURNALCTL.format(journal=journal)).chmod(0o755)

    def _boot(self, workshop, stack):
        variables = {"CGROUP": self.cgroup, "FOLDER": self._folder, "WORKSHOP": workshop.folder}
        log = self._folder / "boot.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [*_LAUNCHER, "sh", "-ec", _BOOT],
                env={"PATH": os.defpath, **variables},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        stack.callback(process.wait)
        stack.callback(process.kill)
        wait_until(lambda: process.poll() is not None or self._call_manager("ListJobs").returncode == 0)
        if process.poll() is not None:
            pytest.skip(f"a real systemd needs the right to make namespaces and mounts: {log.read_text()}")

    def _call_manager(self, method):
        manager = [
            "org.freedesktop.systemd1",
            "/org/freedesktop/systemd1",
            "org.freedesktop.systemd1.Manager",
        ]
        command = ["busctl", f"--address={self._bus}", "--auto-start=no", "call", *manager, method]
        return subprocess.run(command, capture_output=True, text=True)


def _make_cgroup(name):
    """Makes a cgroup below this process's own. Without it, systemd would rearrange the machine's."""
    mounts = [line.split() for line in Path("/proc/mounts").read_text().splitlines()]
    top = next((folder for _, folder, kind, *_ in mounts if kind == "cgroup2"), None)
    if not top:
        pytest.skip("a real systemd needs a mounted cgroup2 file system")
    own = Path("/proc/self/cgroup").read_text().rpartition("0::/")[2].strip()
    cgroup = Path(top, own, name)
    try:
        cgroup.mkdir()
    except OSError as error:
        pytest.skip(f"a real systemd needs the right to make a cgroup: {error}")
    return cgroup


def _remove_cgroup(cgroup):
    wait_until(lambda: "populated 0" in (cgroup / "cgroup.events").read_text())
    for folder, _, _ in os.walk(cgroup, topdown=False):
        os.rmdir(folder)


@pytest.fixture
def systemd(workshop):
    with contextlib.closing(Systemd(workshop)) as started:
        yield started
