"""`camrig feed`, `watch` and `ctl` across a server's restart, and on a relay."""

import signal

from processes import failure, output
from relays import eventually
from tables import read_poses, write_track

RIGID = {"target": "hero", "offset": [0, 5, 10], "smoothing": 0, "delay": 0}


def test_feed_and_watch_go_on_after_a_restart(serve, connect, spawn, tmp_path):
    tokens = ("--tokens", tmp_path / "tokens.toml")
    token = output("token", "desk", "--role", "operator", *tokens).strip()
    recording = ("--record", tmp_path / "logs", "--resume", *tokens)
    server = serve(*recording)
    connect(server).hello(token=token).set_camera("tv", "follow", **RIGID)
    # Its x is the table's time.
    table = write_track(tmp_path / "long.csv", 120, hero=lambda t: (t, 0, 0))
    feed = spawn("feed", table, "--server", server.address, "--token", token)
    watch = spawn("watch", "tv", "--udp", "--server", server.address, "--token", token)
    eventually(lambda: any(row["x"] > 0.2 for row in read_poses(watch.stdout.text)))
    server.stop()
    feed.stderr.wait_for("trying again for up to 60.0 s")

    again = spawn("serve", *recording, "--port", server.port)

    for command in (feed, watch):
        command.stderr.wait_for("connected again")
    back = connect(server).hello(token=token).ask(ping={})["pong"]["roomTime"]
    eventually(lambda: read_poses(watch.stdout.text)[-1]["x"] > back)
    again.kill()
    for command in (feed, watch):
        command.stderr.wait_for(r"(?s)connected again.*trying again")
        command.send_signal(signal.SIGINT)
        assert command.wait() == 0, command.stderr.text

    # It neither waits for the server nor runs ahead. The first try comes after 0.25 s.
    sent, seconds = feed.stderr.wait_for(r"sent (\d+) samples? .* in ([\d.]+) s").groups()
    missed = int(feed.stderr.wait_for(r"left out (\d+) samples")[1])
    assert 7 <= missed <= 30 * (float(seconds) + 0.1) - int(sent)
    times = [row["time"] for row in read_poses(watch.stdout.text)]
    assert times == sorted(times)


def test_a_table_that_ends_while_the_server_is_away_is_a_failure(server, spawn, tmp_path):
    table = write_track(tmp_path / "short.csv", 1, hero=lambda t: (t, 0, 0))
    feed = spawn("feed", table, "--server", server.address)
    feed.stderr.wait_for(r"\n")
    server.stop()
    assert feed.wait() == 1


def test_on_a_relay_watch_waits_out_a_stale_stream_and_changes_are_sent_away(
    deployment, spawn, track
):
    deployment.origin()
    relay = deployment.relay()
    early = spawn("watch", "tv", "--server", relay.address)
    early.stdout.wait_for(",tv,")
    for words in (["feed", track], ["ctl", "remove", "tv"], ["ctl", "event", "goal"]):
        refusal = failure(relay, *words)
        assert "this is a relay" in refusal and "its origin" in refusal
        assert "token" not in refusal.lower()

    deployment.nats.kill()

    early.stderr.wait_for("the stream is stale: .*NATS")
    late = spawn("watch", "tv", "--udp", "--count", 2, "--server", relay.address)
    late.stderr.wait_for("the stream is stale: .*NATS")
    assert "the stream is stale" in failure(relay, "ctl", "list")
    deployment.start_nats()
    assert late.wait() == 0
    early.stderr.wait_for("the stream is live again")
    early.stdout.wait_for(late.stdout.text.splitlines()[-1])
