"""Reads /metrics."""

import time

from processes import PATIENCE


def samples_in(page):
    assert page.status == 200, page.body
    lines = (line for line in page.body.decode().splitlines() if not line.startswith("#"))
    pairs = (line.removeprefix("camrig_").rsplit(" ", 1) for line in lines)
    return {name: float(value) for name, value in pairs}


def scrape(http, until=lambda samples: True):
    deadline = time.monotonic() + PATIENCE
    while not until(samples := samples_in(http.fetch("/metrics"))):
        assert time.monotonic() < deadline, samples
        time.sleep(0.05)
    return samples
