"""Runs a test in a network namespace of its own, where it may listen on every address."""

import functools
import os
import subprocess
import sys

import pytest

from processes import PATIENCE

# From the ranges for documentation. To the server, a client at one of these is another machine.
V4, OTHER_V4 = "192.0.2.1", "192.0.2.2"
V6, OTHER_V6 = "2001:db8::1", "2001:db8::2"

SET_UP = " && ".join(
    [
        "ip link set lo up",
        *(f"ip address add {address} dev lo" for address in (V4, OTHER_V4)),
        *(f"ip address add {address} dev lo nodad" for address in (V6, OTHER_V6)),
        'exec "$@"',
    ]
)
ISOLATED = ["unshare", "--map-root-user", "--net", "sh", "-c", SET_UP, "-"]


def in_namespace(test):
    """A decorator. It starts pytest again in the namespace, on this test alone."""

    @functools.wraps(test)
    def inside(**fixtures):
        assert not subprocess.check_output(["ip", "route"]), "other machines could reach this test"
        test(**fixtures)

    def outside(request):
        if subprocess.run([*ISOLATED, "true"], check=False).returncode != 0:
            pytest.skip("cannot make a network namespace with IPv6")
        name = f"{request.path}::{test.__name__}"
        again = subprocess.run(
            [*ISOLATED, sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", name],
            env={**os.environ, "CAMRIG_TEST_IN_NAMESPACE": "1"},
            capture_output=True,
            text=True,
            timeout=10 * PATIENCE,
            check=False,
        )
        assert again.returncode == 0, again.stdout + again.stderr
        assert "1 passed" in again.stdout, again.stdout

    return inside if "CAMRIG_TEST_IN_NAMESPACE" in os.environ else outside
