"""/metrics, /healthz, /readyz and the program's own log."""

import json
import re
import shutil
import signal
import socket
import subprocess
import time
from datetime import UTC, datetime

import pytest
from pytest import approx

from http_client import HttpClient, read_response, request_head
from metrics import samples_in, scrape
from namespace import V4, in_namespace
from processes import REPOSITORY, run

AWKWARD = 'a "b" \\ é{},='


def test_promtool_accepts_a_page_with_every_metric_and_the_docs_list_them(serve, connect, tmp_path):
    unpacked = REPOSITORY / "build/tools/prometheus/usr/bin/promtool"
    promtool = shutil.which("promtool") or shutil.which(unpacked)
    if not promtool:
        pytest.skip("there is no promtool; `./dev setup` brings it")
    server = serve("--record", tmp_path)
    client = connect(server).hello(room=AWKWARD).film("tv")
    client.place("hero", [1, 0, 0])
    client.refused(removeCamera={"name": "none"})
    page = connect(server, HttpClient).fetch("/metrics")

    checked = subprocess.run(
        [promtool, "check", "metrics"], input=page.body, capture_output=True, check=False
    )
    assert (checked.returncode, checked.stdout + checked.stderr) == (0, b"")
    assert page.headers["Content-Type"].startswith("text/plain; version=0.0.4")
    assert samples_in(page)[r'cameras{room="a \"b\" \\ é{},="}'] == 1
    documented = (REPOSITORY / "docs" / "operating.md").read_text()
    assert set(re.findall(r"# TYPE (\w+) (\w+)", page.body.decode())) == set(
        re.findall(r"^\| `(camrig_\w+)[^|]*\| (\w+) \|", documented, re.MULTILINE)
    )


def test_counts_agree_with_what_a_client_saw(server, connect):
    http = connect(server, HttpClient)
    client = connect(server).hello().film("a", "b")
    assert 'feed_age_seconds{room="main"}' not in scrape(http)
    fed_from = time.monotonic()
    client.place("hero", [1, 0, 0])
    fed_by = time.monotonic()
    client.refused(removeCamera={"name": "none"})
    client.refused(removeCamera={"name": "nor this"})
    connect(server).refused(hello={"version": 99})
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.sendto(b"noise", ("127.0.0.1", server.port))
    frames = len(client.ticks(20))
    client.ok(subscribe={})
    frames += len(client._frames)

    asked = time.monotonic()
    samples = scrape(http)
    age = samples['feed_age_seconds{room="main"}']
    assert (asked - fed_by) / 2 < age <= time.monotonic() - fed_from
    assert samples["poses_sent_total"] == 2 * frames
    assert samples['clients{role="operator"}'] == samples['clients{role="none"}'] == 1
    assert samples['refusals_total{code="NOT_FOUND",limit=""}'] == 2
    assert samples['refusals_total{code="INVALID_ARGUMENT",limit=""}'] == 1
    assert samples['datagrams_dropped_total{cause="unproven"}'] == 1
    ticks = samples["tick_duration_seconds_count"]
    assert ticks == samples['tick_lateness_seconds_bucket{le="+Inf"}'] >= frames
    assert 0 < samples["tick_duration_seconds_sum"] / ticks < 1


def test_a_stalled_reader_shows_as_skipped_poses(server, connect):
    connect(server, receive_buffer=1024).hello().film(*(f"camera{n}" for n in range(20)))
    samples = scrape(connect(server, HttpClient), lambda now: now["poses_skipped_total"] > 100)
    assert samples["poses_skipped_total"] % 20 == 0


def test_a_lost_folder_shows_as_a_log_fault(serve, connect, tmp_path):
    server = serve("--record", tmp_path / "logs")
    server.stderr.wait_for("recording room")
    http = connect(server, HttpClient)
    assert scrape(http, lambda now: now["log_backlog_bytes"] > 0)["log_faults_total"] == 0
    (tmp_path / "logs").rename(tmp_path / "moved")
    connect(server).hello(room="other")
    scrape(http, lambda now: now["log_faults_total"] > 0)
    assert http.fetch("/readyz").status == 200


def test_health_fails_while_ticks_are_stopped_and_the_stall_is_counted(server, connect):
    http = connect(server, HttpClient)
    assert [http.fetch(path).status for path in ("/healthz", "/readyz")] == [200, 200]
    server.send_signal(signal.SIGSTOP)
    stopped = time.monotonic()
    try:
        time.sleep(1.2)
        http.socket.sendall(request_head("/healthz"))
    finally:
        server.send_signal(signal.SIGCONT)
    stall = time.monotonic() - stopped
    # The request may be read before the next tick or after it.
    page = read_response(http.stream)
    assert page.status == 200 or b"ticks have stopped" in page.body

    samples = scrape(http, lambda now: now["ticks_skipped_total"] > 0)
    assert samples["ticks_skipped_total"] == approx(60 * stall, rel=0.5)
    late = 'tick_lateness_seconds_bucket{le="%s"}'
    assert samples[late % "+Inf"] - samples[late % 1] == 1
    assert http.fetch("/healthz").status == 200


def test_loopback_is_not_trusted_for_a_proxy_or_another_site(server, connect):
    http = connect(server, HttpClient)
    for headers in (
        {"X-Forwarded-For": "192.0.2.9"},
        {"Forwarded": "for=192.0.2.9"},
        {"Host": "other.example"},
        {"Origin": "http://other.example"},
    ):
        assert http.fetch("/metrics", headers).status == 401
        assert http.fetch("/readyz", headers).status == 200


@in_namespace
def test_other_machines_need_an_operators_token_unless_metrics_are_open(serve, connect, tmp_path):
    def make_token(name, *flags):
        return run("token", name, *flags, "--tokens", tmp_path / "t.toml").stdout.strip()

    boss = make_token("boss", "--role", "operator")
    tenant = make_token("tenant", "--role", "operator", "--room", "b")
    feeder = make_token("game", "--role", "feeder")
    flags = ("--host", V4, "--tokens", tmp_path / "t.toml")
    server = serve(*flags)
    connect(server, host=V4).hello(room="b", token=tenant)
    http = connect(server, HttpClient, host=V4)

    def fetch(token):
        return http.fetch("/metrics", {"Authorization": f"Bearer {token}", "Host": "cams.example"})

    assert http.fetch("/metrics").headers["WWW-Authenticate"] == "Bearer"
    assert [fetch(token).status for token in ("", boss[:-1], feeder)] == [401, 401, 403]
    assert re.findall(rb'room="(\w+)"', fetch(boss).body) == [b"b", b"main"]
    assert re.findall(rb'room="(\w+)"', fetch(tenant).body) == [b"b"]
    assert [http.fetch(path).status for path in ("/healthz", "/readyz")] == [200, 200]
    opened = serve(*flags, "--open-metrics")
    assert connect(opened, HttpClient, host=V4).fetch("/metrics").status == 200


def test_every_line_of_a_json_log_is_json_whatever_a_client_names(serve, connect):
    server = serve("--log-format", "json", "--log-level", "debug")
    connect(server).hello(room=AWKWARD)
    server.stop()
    lines = [json.loads(line) for line in server.stderr.text.splitlines()]
    assert {tuple(line) for line in lines} == {("time", "level", "message")}
    assert ("debug", f"room '{AWKWARD}' opens at 60 Hz") in [
        (line["level"], line["message"]) for line in lines
    ]
    assert 0 <= (datetime.now(UTC) - datetime.fromisoformat(lines[0]["time"])).total_seconds() < 300


def test_a_failure_to_start_is_json_too_and_the_level_hides_the_rest(server, tmp_path):
    flags = ("--record", tmp_path, "--resume", "--log-format", "JSON", "--log-level", "warning")
    failed = run("serve", "--port", server.port, *flags)
    assert failed.returncode == 1
    assert json.loads(failed.stderr)["level"] == "error"
    for option, word in (("--log-format", "xml"), ("--log-level", "loud")):
        refused = run("serve", "--port", 0, option, word)
        assert refused.returncode == 2
        assert f"not '{word}'" in refused.stderr
