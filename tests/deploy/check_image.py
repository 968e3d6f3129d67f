"""Films a track through the image `camrig`. The arguments are `docker`, or a buildah command."""

import csv
import math
import secrets
import signal
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from containers import BuildahImage, DockerImage, finish

RADIUS, OFFSET = 10, (0, 5, 12)
TRACK = "time,id,x,y,z\n" + "".join(
    f"{t},runner,{RADIUS * math.cos(t)},0,{RADIUS * math.sin(t)}\n"
    for t in (sample / 60 for sample in range(180))
)


def check_that_it_is_not_open_to_all(image):
    with image.start() as container:
        refused = finish(container.main)
    assert refused.returncode == 1, refused.stderr
    assert "say who may join" in refused.stderr


def check_confinement(container):
    status = container.output("cat", "/proc/1/status")
    fields = {name: values for name, *values in map(str.split, status.splitlines())}
    assert fields["Name:"] == ["camrig"]
    assert set(fields["Uid:"] + fields["Gid:"]) == {"10001"}
    assert int(fields["CapEff:"][0], 16) == 0
    assert "Read-only file system" in container.run("touch", "/usr/bin/other").stderr
    assert container.run("sh", "-c", "command -v g++ || command -v node").stdout == ""


def film_a_track(container):
    """A camera with no smoothing goes round the runner's circle, moved by its offset."""
    settings = ("target=runner", f"offset={list(OFFSET)}", "smoothing=0")
    container.output("camrig", "ctl", "set", "tv", "--rig", "follow", *settings)
    watching = container.spawn("camrig", "watch", "tv", "--count", 120)
    container.output("camrig", "feed", "-", stdin=TRACK)
    watched = finish(watching)
    assert watched.returncode == 0, watched.stderr
    poses = list(csv.DictReader(watched.stdout.splitlines()))
    assert len(poses) == 120
    angles = []
    for pose in poses:
        x, y, z = (float(pose[axis]) - offset for axis, offset in zip("xyz", OFFSET, strict=True))
        assert math.dist((math.hypot(x, z), y), (RADIUS, 0)) < 0.1, pose
        angles.append(math.atan2(z, x))
    assert max(angles) - min(angles) > 1, "the camera did not keep up with the runner"


def check_the_stop(container):
    """Returns the seconds that it took."""
    began = time.monotonic()
    container.send_signal(signal.SIGTERM)
    container.wait_for("no longer ready")
    assert "the server is stopping" in container.run("camrig", "health", "--ready").stderr
    ended = finish(container.main)
    seconds = time.monotonic() - began
    assert ended.returncode == 0, ended.stderr
    assert 2 <= seconds < 5, seconds
    return seconds


def check(image):
    check_that_it_is_not_open_to_all(image)
    kind, *health_check = image.config["Healthcheck"]["Test"]
    assert kind == "CMD"
    assert set(image.config["ExposedPorts"]) == {"7760/tcp", "7760/udp"}
    token = secrets.token_hex(16)
    environment = [
        "CAMRIG_SCENE=/usr/share/camrig/scenes/chase.toml",
        f"CAMRIG_TOKEN_LIST=desk:operator:{token}",
        f"CAMRIG_TOKEN={token}",
        "CAMRIG_RECORD=/var/lib/camrig",
        "CAMRIG_DRAIN=2",
    ]
    with image.start(environment=environment) as container:
        container.wait_for("listening on 0.0.0.0:7760")
        check_confinement(container)
        assert container.output(*health_check) == "ok\n"
        container.assert_serves_the_viewer()
        film_a_track(container)
        (log,) = container.output("ls").split()
        seconds = check_the_stop(container)

    with image.start(*health_check[1:]) as no_server:
        assert finish(no_server.main).returncode == 1
    with image.start("replay", "verify", log) as verifier:
        verified = finish(verifier.main)
    assert verified.returncode == 0, verified.stdout + verified.stderr
    version = image.config["Labels"]["org.opencontainers.image.version"]
    with image.start("--version") as asked:
        assert finish(asked.main).stdout == f"camrig {version}\n"
    print(verified.stdout, end="")
    print(f"It filmed a track as user 10001, and stopped in {seconds:.1f} s with a drain of 2 s.")
    print(f"The image is {image.bytes / 1e6:.0f} MB, uncompressed.")


if __name__ == "__main__":
    with ExitStack() as cleanup:
        if sys.argv[1:] == ["docker"]:
            check(DockerImage("camrig", cleanup))
        else:
            scratch = Path(cleanup.enter_context(TemporaryDirectory()))
            check(BuildahImage("camrig", cleanup, sys.argv[1:], scratch))
