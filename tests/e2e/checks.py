"""Assertions that several topics share."""

from itertools import pairwise

from processes import run

WITHOUT_FMA = {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-FMA4,-AVX2"}


def assert_every_tick(ticks, server):
    """No tick is missing, unless the machine was so busy that the server says it skipped some."""
    steps = [later - earlier for earlier, later in pairwise(map(int, ticks))]
    assert min(steps) == 1
    gaps = [step for step in steps if step > 1]
    # The frames can be read before the warning has been collected.
    server.stderr.wait_for(rf"(?s)(stalled.*?){{{len(gaps)}}}")


def assert_log_verifies(folder):
    """The one log in `folder` replays to the same bits, also on glibc's other maths routines."""
    (log,) = folder.glob("*.mcap")
    for environment in ({}, WITHOUT_FMA):
        verified = run("replay", "verify", log, env=environment)
        assert verified.returncode == 0, verified.stdout + verified.stderr
