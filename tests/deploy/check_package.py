"""Tries camrig in the Debian root that is the one argument, where apt has just installed it."""

import csv
import signal
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from containers import NamespaceContainer, finish, output_of


def build_the_example(root, folder):
    """Outside the root, which has no compiler and so proves that the package needs none."""
    example = root / "usr/share/doc/camrig/examples/cpp"
    output_of("cmake", "-S", example, "-B", folder, "-GNinja", f"-DCMAKE_PREFIX_PATH={root}/usr")
    assert f"camrig_DIR:PATH={root}/" in (folder / "CMakeCache.txt").read_text()
    output_of("cmake", "--build", folder)


def check(root, folder):
    for name in ("camrig/proto/camrig/v1/camrig.proto", "doc/camrig/copyright"):
        assert (root / "usr/share" / name).is_file(), name
    build_the_example(root, folder)
    folder.chmod(0o755)
    with NamespaceContainer(
        ["camrig", "demo"],
        root=root,
        user="nobody:nogroup",
        environment=["PATH=/usr/bin"],
        volume=folder,
        place="/mnt",
    ) as debian:
        debian.wait_for("listening on 127.0.0.1:7760")
        assert debian.output("dpkg", "--verify", "camrig") == ""
        debian.assert_serves_the_viewer()

        table = debian.output("camrig", "watch", "chase", "--count", 60)
        poses = list(csv.DictReader(table.splitlines()))
        assert len({pose["x"] for pose in poses}) > 30, "the demo's camera does not move"

        positions = debian.output("./follow", 7760, 2).splitlines()
        assert len(set(positions)) > 10, "the example's camera does not move"

        debian.send_signal(signal.SIGTERM)
        ended = finish(debian.main)
        assert ended.returncode == 0, ended.stderr
    print("The demo, its viewer and a program built with the CMake package all work.")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        check(Path(sys.argv[1]).resolve(), Path(scratch))
