"""Logs as npm's `@mcap/core` reads them, which shares nothing with camrig."""

import json
import subprocess

from processes import PATIENCE
from web_scenarios import bundle, node_environment


class McapReader:
    def __init__(self, folder):
        self._script = bundle("read_mcap.ts", folder)

    def read(self, log, *nanos):
        """`messages`, the summary's count of them as `counted`, and `bytesRead`."""
        command = ["node", self._script, log, *map(str, nanos)]
        return json.loads(
            subprocess.check_output(command, env=node_environment(), timeout=PATIENCE)
        )


def bodies(read, topic):
    return [one["body"] for one in read["messages"] if one["topic"] == f"/camrig/{topic}"]
