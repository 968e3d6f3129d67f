"""Shows that the simulation can fail: plants one bug at a time in a copy of the source, builds it,
and expects a seed to find it. With --check, only makes sure that each can still be planted.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

REPOSITORY = Path(__file__).resolve().parents[3]
COPY = REPOSITORY / "build" / "planted"
SEEDS = 60


class Bug(NamedTuple):
    effect: str
    file: str
    right: str
    wrong: str


BUGS = [
    Bug(
        "A repeated datagram is accepted",
        "service/udp_channel.cpp",
        "seen_[highest_ - sequence] = true;",
        "",
    ),
    Bug(
        "A client need not wait for the disk, so its replies overtake each other",
        "service/service.cpp",
        "session.is_waiting = asked.has_value();",
        "",
    ),
    Bug(
        "A feeder may work cameras",
        "service/access/permissions.cpp",
        "power == Power::Watch || power == Power::ChangeWorld",
        "power != Power::RunRoom",
    ),
    Bug(
        "The spectators' delay is a fifth too short",
        "service/spectators/delay_line.cpp",
        "(delay * tick_rate)",
        "(0.8 * delay * tick_rate)",
    ),
    Bug(
        "Events are not logged",
        "service/live_show.cpp",
        "journal_->applied(command);",
        "if (!std::holds_alternative<AddEvent>(command.action)) journal_->applied(command);",
    ),
    Bug(
        "A resumed room starts its clock again",
        "service/served_room.cpp",
        "opened_at_ = now - resumption.time;",
        "opened_at_ = now;",
    ),
    Bug(
        "Frames queue up for a stalled reader",
        "net/outbox.h",
        "    if (bytes_.empty()) {",
        "    if (true) {",
    ),
]


def check_each_can_be_planted():
    for bug in BUGS:
        if (REPOSITORY / "server" / bug.file).read_text().count(bug.right) != 1:
            sys.exit(f"server/{bug.file} must hold {bug.right!r} once")


def simulate():
    """The first failure, or None."""
    build = ["cmake", "--build", "build/plain", "--target", "camrig_simulate"]
    subprocess.run(build, cwd=COPY, check=True, stdout=subprocess.DEVNULL)
    program = COPY / "build/plain/tests/sim/camrig_simulate"
    with subprocess.Popen([program, "1", str(SEEDS)], stdout=subprocess.PIPE, text=True) as seeds:
        first = seeds.stdout.readline().strip()
        seeds.kill()
    return None if "passed" in first else first


def main():
    shutil.rmtree(COPY, ignore_errors=True)
    shutil.copytree(
        REPOSITORY, COPY, ignore=shutil.ignore_patterns("build", "node_modules", ".git")
    )
    configure = ["cmake", "--preset", "plain", "-DCAMRIG_TESTS=ON", "-DCAMRIG_WERROR=OFF"]
    subprocess.run(configure, cwd=COPY, check=True, stdout=subprocess.DEVNULL)
    if failure := simulate():
        sys.exit(f"With no bug planted, {failure}")
    missed = 0
    for bug in BUGS:
        path = COPY / "server" / bug.file
        source = path.read_text()
        path.write_text(source.replace(bug.right, bug.wrong))
        failure = simulate()
        path.write_text(source)
        missed += not failure
        print(f"{bug.effect}:\n    {failure or f'MISSED by {SEEDS} seeds'}", flush=True)
    sys.exit(1 if missed else 0)


if __name__ == "__main__":
    check_each_can_be_planted()
    if sys.argv[1:] != ["--check"]:
        main()
