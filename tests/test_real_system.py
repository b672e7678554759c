"""The fixtures that give a simulated board a real sudo and a real systemd."""

from pathlib import Path

import paramiko

from jetfleet.demo.board_image import USER
from tests.support.real_root import give_real_sudo
from tests.support.sshd import PASSWORD
from tests.support.waiting import wait_until


def sudo(host, script, password=PASSWORD):
    return host.run("sudo", "-k", "-S", "-p", "", "sh", "-c", script, input=f"{password}\n")


def machine_accounts():
    paths = [Path("/etc", name) for name in ("passwd", "shadow", "group", "sudoers")]
    return {path: path.stat().st_mtime_ns for path in paths if path.exists()}


def test_the_real_sudo_writes_where_the_account_cannot(host):
    accounts = machine_accounts()
    give_real_sudo(host)
    file = host.root_folder("opt/app") / "net.engine"
    assert "Permission denied" in host.run("touch", file).stderr
    assert "Sorry, try again" in sudo(host, f"touch {file}", "wrong").stderr
    assert not file.exists()
    assert sudo(host, "test -w /etc || test -w /usr").returncode == 1

    with paramiko.SSHClient() as client:
        client.set_missing_host_key_policy(paramiko.AutoAddPolicy)
        client.connect(host.ip, host.port, USER, key_filename=str(host.workshop.key))
        typed, printed, _ = client.exec_command(f"sudo -S sh -c 'touch {file}; id -u; exec sleep 99'")
        typed.write(f"{PASSWORD}\n")
        assert printed.readline() == "0\n"
        running = host.processes()
        assert any(command.startswith("sudo") for command in running.values())
        assert len(running) >= 2
        host.restart()

    assert not host.processes()
    assert file.owner() == file.parent.owner() == "root"
    assert sudo(host, "id -u").stdout == "0\n"
    assert machine_accounts() == accounts


def test_a_board_controls_a_service_of_the_real_systemd(systemd, host):
    note = host.write("note", "read from the board\n")
    systemd.add_service("camera", f"cat {note}; exec sleep 99")
    systemd.serve(host)
    assert "Failed to start" in host.run("systemctl", "start", "camera").stderr

    started = sudo(host, "systemctl start camera && systemctl is-active camera")
    assert (started.stdout, started.stderr) == ("active\n", "")
    wait_until(lambda: "read from the board" in sudo(host, "journalctl -u camera -o cat").stdout)
    assert sudo(host, "systemctl stop camera; systemctl is-active camera").stdout == "inactive\n"

    systemd.close()
    assert not systemd.cgroup.exists()
