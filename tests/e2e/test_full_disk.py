"""A real file system that fills up under a recording server."""

import errno
import os
import subprocess
from pathlib import Path

import pytest

from checks import assert_every_tick
from processes import PROGRAM, Server, run


def test_cameras_run_on_through_a_full_disk_and_recording_resumes(connect, cleanup, tmp_path):
    mount = f'mount -t tmpfs -o size=1m small {tmp_path} && exec "$@"'
    small_disk = ["--map-root-user", "--mount", "sh", "-c", mount, "-"]
    if subprocess.run(["unshare", *small_disk, "true"], check=False).returncode != 0:
        pytest.skip("cannot mount a file system in a namespace")
    server = Server(*small_disk, PROGRAM, "serve", "--record", tmp_path, program="unshare")
    cleanup.callback(server.stop)
    client = connect(server).hello().film("a", "b", "c")
    server.stderr.wait_for("recording room")
    folder = Path(f"/proc/{server.pid}/root{tmp_path}")

    with pytest.raises(OSError) as filled:
        (folder / "filler").write_bytes(bytes(2**21))
    assert filled.value.errno == errno.ENOSPC
    # More than the rest of the log's last block, however it is compressed.
    for _ in range(64):
        client.ok(event={"kind": os.urandom(64).hex()})
    server.stderr.wait_for("error .*cut short.*No space left on device")
    client.catch_up()
    assert_every_tick(client.ticks(10), server)

    (folder / "filler").unlink()
    server.stderr.wait_for("being recorded again")
    assert client.ask(record={"action": "STOP"})["recording"]["gaps"] == 1
    verified = run("replay", "verify", max(folder.glob("*.mcap"), key=os.path.getmtime))
    assert verified.returncode == 0, verified.stdout + verified.stderr
