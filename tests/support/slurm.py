"""A real Slurm of two nodes on loopback, with a configuration and a munge key of its own.

`slurm.py COMMAND...` runs the command against it, or exits with 77 if it cannot be started here.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

PROGRAMS = ("munged", "slurmctld", "slurmd", "sbatch", "squeue", "scancel", "scontrol")
NODES = ("first", "second")

CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}({address})
SlurmctldPort={ports[0]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={folder}/munge.socket,cred_expire=5
SlurmUser=root
StateSaveLocation={folder}/state
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/%n.pid
SlurmdSpoolDir={folder}/%n
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MailProg=/bin/true
MpiDefault=none
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ReturnToService=2
MaxArraySize=8
NodeName=first NodeHostname={host} NodeAddr={address} Port={ports[1]} CPUs=1
NodeName=second NodeHostname={host} NodeAddr={address} Port={ports[2]} CPUs=1
PartitionName=both Nodes=first,second Default=YES
PartitionName=lone Nodes=second
"""


def obstacle() -> str | None:
    """Why it cannot run here, if it cannot."""
    if missing := [name for name in PROGRAMS if not shutil.which(name)]:
        return "not installed: " + ", ".join(missing)
    if os.geteuid() != 0:
        return "slurmd needs root"
    # The daemons listen on the address of the machine's own name.
    if not socket.gethostbyname(socket.gethostname()).startswith("127."):
        return "this machine's name is not a loopback address"
    return None


def wait_until(condition: Callable[[], object], what: str, seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited in vain until {what}")
        time.sleep(0.1)


def ask(*words: str) -> str:
    return subprocess.run(words, capture_output=True, text=True, check=False).stdout.strip()


def free_ports(address: str, count: int) -> list[int]:
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server((address, 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in sockets]


@contextmanager
def daemon(*words: str, log: Path, cpu: int | None = None) -> Iterator[None]:
    pinned = [] if cpu is None else ["taskset", "--cpu-list", str(cpu)]
    with log.open("w") as output:
        process = subprocess.Popen([*pinned, *words], stdout=output, stderr=output)
    try:
        yield
    finally:
        process.terminate()
        process.wait()


def drain() -> None:
    """Cancels every job, and waits for them to go."""
    if jobs := ask("squeue", "--noheader", "--format=%A").split():
        ask("scancel", *jobs)
    wait_until(lambda: not ask("squeue", "--noheader"), "the queue is empty")


@contextmanager
def private_slurm() -> Iterator[None]:
    """Slurm's commands reach it through SLURM_CONF. Each node has one of the machine's CPUs."""
    with ExitStack() as stack:
        folder = Path(tempfile.mkdtemp(prefix="benchdock-slurm-"))
        stack.callback(shutil.rmtree, folder)
        folder.chmod(0o755)
        for name in ("state", *NODES):
            (folder / name).mkdir()
        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(128))
        host = socket.gethostname().split(".")[0]
        address = socket.gethostbyname(socket.gethostname())
        ports = free_ports(address, 3)
        settings = CONFIGURATION.format(folder=folder, host=host, address=address, ports=ports)
        (folder / "slurm.conf").write_text(settings)
        os.environ["SLURM_CONF"] = str(folder / "slurm.conf")

        munged = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")]
        munged += ["--foreground", f"--socket={folder}/munge.socket"]
        stack.enter_context(daemon("munged", *munged, log=folder / "munged.log"))
        wait_until((folder / "munge.socket").exists, "munged listens")
        stack.enter_context(daemon("slurmctld", "-D", log=folder / "slurmctld.log"))
        cpus = sorted(os.sched_getaffinity(0))
        for node, cpu in zip(NODES, (cpus[0], cpus[-1]), strict=True):
            stack.enter_context(
                daemon("slurmd", "-D", "-N", node, log=folder / f"{node}.log", cpu=cpu)
            )
        idle = ["sinfo", "--noheader", "--partition=both", "--format=%t %D"]
        wait_until(lambda: ask(*idle) == "idle 2", "both nodes are idle")
        stack.callback(drain)
        yield


if __name__ == "__main__":
    if why := obstacle():
        print(f"skipped: {why}")
        sys.exit(77)
    with private_slurm():
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"BENCHDOCK_PRIVATE_SLURM": "1"}))
