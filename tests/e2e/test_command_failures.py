"""`camrig feed`, `watch` and `ctl` when the server or the command line is wrong."""

import math
import subprocess
from pathlib import Path

import pytest

from loopback_proxy import LoopbackProxy, hold_port
from processes import PATIENCE, PROGRAM, failure, run, succeed
from tables import read_poses

by_each_transport = pytest.mark.parametrize("transport", [[], ["--udp"]], ids=["tcp", "udp"])


@pytest.fixture
def closed_port(cleanup):
    stream, _ = map(cleanup.enter_context, hold_port())
    return stream


def test_with_no_server_each_command_names_the_address(closed_port, track):
    address = "{}:{}".format(*closed_port.getsockname())
    for command in (["feed", track], ["watch", "tv"], ["ctl", "list"]):
        result = run(*command, "--server", address)
        assert (result.returncode, result.stdout) == (1, "")
        assert address in result.stderr
        assert "camrig serve" in result.stderr


def test_a_server_that_never_answers_times_out(closed_port):
    closed_port.listen()
    result = run("ctl", "list", "--server", f":{closed_port.getsockname()[1]}")
    assert result.returncode == 1
    assert "did not answer within 5 s" in result.stderr


def test_another_kind_of_server_is_called_that(closed_port, spawn):
    closed_port.listen()
    closed_port.settimeout(PATIENCE)
    ctl = spawn("ctl", "list", "--server", f":{closed_port.getsockname()[1]}")
    with closed_port.accept()[0] as peer:
        peer.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")
        assert ctl.wait() == 1
    assert "not the camrig protocol" in ctl.stderr.text


def test_udp_attaches_although_the_first_datagrams_are_lost(filming):
    with LoopbackProxy(filming, lose=3) as proxy:
        assert len(read_poses(succeed(proxy, "watch", "tv", "--udp", "--count", 3).stdout)) == 3


def test_blocked_udp_is_named_as_the_cause(filming):
    with LoopbackProxy(filming, lose=math.inf) as proxy:
        assert "did not answer by UDP" in failure(proxy, "watch", "tv", "--udp")


@by_each_transport
def test_feed_and_watch_give_up_on_a_server_that_stays_away(filming, spawn, track, transport):
    flags = ("--server", filming.address, *transport)
    feed = spawn("feed", track, "--loop", "--reconnect", 0.4, *flags)
    watch = spawn("watch", "tv", "--reconnect", 0, *flags)
    feed.stderr.wait_for(r"\n")
    watch.stdout.wait_for(",tv,")
    filming.stop()
    for command in (feed, watch):
        assert command.wait() == 1
        assert f"lost the server at {filming.address}" in command.stderr.text
    assert "gave up after 0.4 s" in feed.stderr.text
    assert "trying again" not in watch.stderr.text


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("feed", "TRACKS"),
        ("feed t.csv --speed 0", "--speed"),
        ("feed t.csv --speed nan", "--speed"),
        ("watch", "CAMERA"),
        ("watch tv --reconnect -1", "--reconnect"),
        ("watch tv --batch-time 1m-30s", "must be seconds"),
        ("watch tv --count 0", "--count"),
        ("watch tv --count -1", "--count"),
        ("watch tv --frame blender", "z_up"),
        ("ctl", "subcommand"),
        ("ctl remove", "NAME"),
        ("ctl set tv distance", "distance"),
        ("ctl set tv --rig chase rig=orbit", "both"),
        ("ctl set tv --rig chase --mover path", "mover"),
    ],
)
def test_wrong_usage_exits_with_2_before_connecting(closed_port, words, named):
    result = run(*words.split(), "--server", f":{closed_port.getsockname()[1]}")
    assert (result.returncode, result.stdout) == (2, "")
    assert named in result.stderr


def test_a_malformed_address_is_wrong_usage():
    result = run("ctl", "list", "--server", "127.0.0.1:99999")
    assert result.returncode == 2
    assert "1 to 65535" in result.stderr


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("bkae", "there is no subcommand 'bkae'; did you mean 'bake'?"),
        ("ctl lst", "did you mean 'list'?"),
        ("replay logs/x", "'camrig replay' needs a subcommand: "),
        ("bake lap.csv --rig chase distance=8", "--set distance=8"),
        ("report --rig chase distance=8 lap.csv", "--set distance=8"),
        ("bake lap.csv --rig chase --out - --fps 30/0", "must be a number or ratio"),
        ("bake lap.csv --rig chase -o - --duration=-1m90s", "must be above 0"),
        ("bake lap.csv --rig chase -o - --duration 48h1s", "from 0 to 172800 s"),
        ("rigs chase one two three", "unexpected arguments: one two three\n"),
        ("ctl list one two", "unexpected arguments: one two\n"),
        ("ctl take", "DIRECTOR is required: a camera whose rig is director\n"),
        ("rigs chase --frame blender", "z_up"),
        ("report lap.csv --rig chase -o report.pdf", "--out: the ending chooses"),
        ("bake lap.csv --rig chase --out - --bogus", "--bogus\nSee `camrig bake --help`"),
    ],
)
def test_wrong_usage_says_what_to_type(words, advice):
    result = run(*words.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith("camrig: ")
    assert advice in result.stderr


def test_ctl_tells_a_target_from_a_camera(filming):
    for words in (["remove", "hero"], ["set", "hero", "speed=3"]):
        assert "'hero' is a target, not a camera; add --target" in failure(filming, "ctl", *words)
    assert "'tv' is a camera" in failure(filming, "ctl", "remove", "tv", "--target")
    assert "no camera 'blimp'; try 'tv'" in failure(filming, "ctl", "remove", "blimp")


def test_a_missing_camera_is_reported_with_its_room(filming):
    for words in (["watch", "tv"], ["ctl", "remove", "tv"]):
        mistyped = failure(filming, *words, "--room", "mian")
        assert "room 'mian' is empty; did you mean 'main'?" in mistyped
        assert "in room 'rehearsal', there is no" in failure(filming, *words, "--room", "rehearsal")


def test_replay_verifies_every_log_and_fails_if_one_does(serve, tmp_path):
    server = serve("--record", tmp_path)
    for room in ("a", "b"):
        succeed(server, "ctl", "set", "tv", "--rig", "fly", "--room", room)
        succeed(server, "watch", "tv", "--count", 1, "--room", room)  # No tick, no log.
    server.stop()
    logs = sorted(tmp_path.glob("[ab]-*.mcap"))
    broken = tmp_path / "broken.mcap"
    broken.write_text("This is no log.")

    good = run("replay", "verify", *logs)
    assert good.returncode == 0, good.stderr
    assert [line.split(": ")[0] for line in good.stdout.splitlines()] == list(map(str, logs))

    mixed = run("replay", "verify", logs[0], broken, logs[1])
    assert (mixed.returncode, mixed.stdout) == (1, good.stdout)
    assert "broken.mcap" in mixed.stderr
    assert "1 of 3 logs did not verify" in mixed.stderr


def test_removing_an_obstacle_as_a_camera_names_the_right_command(server):
    succeed(server, "ctl", "obstacle", "crate", "shape=sphere", "radius=1")
    assert "`camrig ctl obstacle crate --remove`" in failure(server, "ctl", "remove", "crate")


@pytest.mark.parametrize("flags", [[], ["--target"]])
def test_interest_on_a_fed_target_is_sent_to_its_samples_or_a_director(filming, flags):
    refusal = failure(filming, "ctl", "set", "hero", "interest=3", *flags)
    assert "the `interest` column" in refusal
    assert "a weight in a director's `targets`" in refusal


def test_output_that_cannot_be_written_is_a_failure(server):
    with Path("/dev/full").open("w") as full:
        for arguments in (["ctl", "list", "--server", server.address], ["--version"]):
            command = [PROGRAM, *arguments]
            done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, check=False)
            assert done.returncode == 1
            assert b"cannot write to standard output" in done.stderr
