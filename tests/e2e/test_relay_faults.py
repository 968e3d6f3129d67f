"""NATS, a relay or the origin goes away, and comes back."""

import signal
import time

import pytest

from checks import assert_every_tick
from http_client import HttpClient
from nats import NatsClient
from relays import eventually

LIVE = {"stream": {"stale": False, "cause": ""}}
RESUMES_WITHIN = 3


def assert_goes_stale(client, cause):
    stream = client.reply()["stream"]
    assert stream["stale"] and cause in stream["cause"], stream


def assert_resumes(client, returned_at):
    """What NATS held while it hung may make the stream live for a moment before that."""
    client.send({"describe": {"skipCatalogue": True}})
    heard = [client.reply()]
    while "description" not in heard[-1]:
        assert time.monotonic() - returned_at < RESUMES_WITHIN, heard
        if "error" in heard[-1]:
            time.sleep(0.02)
            client.send({"describe": {"skipCatalogue": True}})
        heard.append(client.reply())
    assert [each for each in heard if "stream" in each][-1] == LIVE
    ticks = [int(frame["tick"]) for frame in client.catch_up()]
    assert time.monotonic() - returned_at < RESUMES_WITHIN
    assert ticks == sorted(set(ticks))


def assert_missed_nothing(client, server):
    assert_every_tick([frame["tick"] for frame in client.catch_up()], server)


def test_nats_is_killed_and_started_again(deployment, connect):
    origin = deployment.origin()
    relay = deployment.relay()
    steady, client = deployment.watch(origin, "tv"), deployment.watch(relay, "tv", targets=True)
    http = connect(relay, HttpClient)
    eventually(lambda: http.fetch("/readyz").status == 200)

    deployment.nats.kill()

    assert_goes_stale(client, "NATS")
    assert client.refused(describe={})["code"] == "UNAVAILABLE"
    assert_goes_stale(deployment.join(relay), "NATS")
    assert [http.fetch(path).status for path in ("/healthz", "/readyz")] == [200, 503]
    assert connect(origin, HttpClient).fetch("/readyz").status == 200
    deployment.start_nats()
    assert_resumes(client, time.monotonic())
    assert_missed_nothing(steady, origin)


def test_nats_hangs_under_a_large_room(deployment, connect):
    origin = deployment.origin()
    crew = deployment.join(origin)
    for number in range(150):
        crew.set_camera(f"{number:0>128}", "turntable")
    relay = deployment.relay()
    steady, client = deployment.watch(origin, "tv"), deployment.watch(relay, "tv")

    with deployment.nats.paused():
        client.send({"getTimeline": {}})
        assert_goes_stale(client, "nothing is coming")
        assert "the stream is stale" in client.reply()["error"]["message"]
        origin.stderr.wait_for("lost the connection to NATS")
        assert_missed_nothing(steady, origin)

    assert_resumes(client, time.monotonic())


def test_a_relay_hangs_and_is_killed_and_nobody_else_notices(deployment):
    origin = deployment.origin()
    doomed, relay = deployment.relay(), deployment.relay()
    deployment.watch(doomed, all=True, targets=True)
    steady = [deployment.watch(server, "tv") for server in (origin, relay)]

    doomed.send_signal(signal.SIGSTOP)
    steady[0].ticks(30)
    doomed.kill()
    returned_at = time.monotonic()
    deployment.watch(deployment.relay(port=doomed.port), "tv")

    assert time.monotonic() - returned_at < RESUMES_WITHIN
    for client in steady:
        assert_missed_nothing(client, origin)


@pytest.mark.parametrize(
    ("end", "cause"), [(signal.SIGKILL, "nothing is coming"), (signal.SIGTERM, "has stopped")]
)
def test_the_origin_resumes_and_its_spectators_stay(deployment, tmp_path, end, cause):
    recording = ("--record", tmp_path / "logs", "--resume")
    origin = deployment.origin(*recording)
    client = deployment.watch(deployment.relay(), "tv", targets=True)
    origin.stderr.wait_for("recording room")

    origin.send_signal(end)
    origin.wait()

    assert_goes_stale(client, cause)
    deployment.origin(*recording)
    assert_resumes(client, time.monotonic())


def test_the_cause_is_kept_up_to_date(deployment):
    origin = deployment.origin()
    client = deployment.watch(deployment.relay(), "tv")
    deployment.nats.kill()
    assert_goes_stale(client, "NATS")

    origin.kill()
    deployment.start_nats()

    assert_goes_stale(client, "nothing is coming")


def test_an_origin_that_starts_afresh_has_spectators_connect_again(deployment):
    origin = deployment.origin()
    relay = deployment.relay()
    client = deployment.watch(relay, "tv")
    client.frame(lambda frame: int(frame["tick"]) > 120)
    origin.stop()
    assert_goes_stale(client, "has stopped")

    deployment.origin()

    error = client.reply()["error"]
    assert (error["code"], error["closing"]) == ("UNAVAILABLE", True)
    assert deployment.watch(relay, "tv").pose()["camera"] == "tv"


def test_the_parts_start_in_any_order(deployment, connect):
    deployment.nats.kill()
    relay = deployment.start("relay", deployment.nats.url)
    origin = deployment.origin()
    origin.stderr.wait_for("cannot connect to NATS")
    deployment.watch(origin, "tv")
    assert connect(relay).refused(hello={"version": 1})["code"] == "NOT_FOUND"

    deployment.start_nats()

    relay.stderr.wait_for("relaying room")
    deployment.watch(relay, "tv")
    assert origin.stderr.text.count("cannot connect to NATS") == 1


def test_rubbish_on_its_subjects_is_passed_over(deployment, connect):
    origin = deployment.origin()
    relay = deployment.relay()
    client = deployment.watch(relay, "tv")
    forger = connect(deployment.nats, NatsClient)
    subjects = deployment.nats.subjects_of("camrig relay") | deployment.nats.subjects_of(
        "camrig origin"
    )

    for subject in subjects:
        for payload in (b"", b"\xff" * 40, b"\x12\x04main"):
            forger.publish(subject.replace("*", "main"), payload)

    relay.stderr.wait_for("is not camrig's")
    relay.stderr.wait_for("cannot relay room 'main': tick_rate")
    assert_missed_nothing(client, origin)
