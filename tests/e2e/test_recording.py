"""Logs as a real server writes them: what is in them, what a kill costs, and who can read them."""

import base64
import json
import signal

import pytest

from binary_client import UdpPeer
from mcap_reader import McapReader, bodies
from processes import Server, run


@pytest.fixture(scope="module")
def mcap(tmp_path_factory):
    return McapReader(tmp_path_factory.mktemp("mcap"))


@pytest.fixture
def recorded(serve, connect, tmp_path):
    """recorded(OPTION...) is a server that records, and a client that watches `tv` there."""

    def start(*options):
        server = serve("--record", tmp_path, *options)
        return server, connect(server).hello().film("tv")

    return start


def test_another_reader_finds_the_served_poses_through_the_index(recorded, tmp_path, mcap):
    server, client = recorded()
    served = []
    for step in range(150):
        client.place("hero", [step / 10, 0, 0])
        served.append(client.frame())
    server.stop()
    (log,) = tmp_path.glob("*.mcap")

    whole = mcap.read(log)
    assert whole["counted"] == len(whole["messages"])
    assert bodies(whole, "header")[0]["room"] == "main"
    logged = {
        frame["tick"]: frame["poses"] for frame in bodies(whole, "frames") if "poses" in frame
    }
    for frame in served:
        for field in ("camera", "time", "position", "orientation"):
            assert logged[frame["tick"]][0][field] == frame["poses"][0][field]
    commands = [one for tick in bodies(whole, "ticks") for one in tick.get("commands", [])]
    assert commands[-1]["targets"]["updates"][0]["position"] == [14.9, 0, 0]

    last = whole["messages"][-1]
    sought = mcap.read(log, last["time"], last["time"])
    assert sought["messages"][-1] == last
    assert sought["bytesRead"] < whole["bytesRead"]


def test_a_killed_server_loses_at_most_a_second(connect, tmp_path, mcap):
    server = Server("serve", "--record", tmp_path)
    try:
        client = connect(server).hello().film("tv")
        client.frame(lambda frame: int(frame["tick"]) >= 130)
        last_served = int(client.describe()["tick"])
        server.send_signal(signal.SIGKILL)
    finally:
        server.kill()
    (log,) = tmp_path.glob("*.mcap")
    before = log.read_bytes()

    verified = run("replay", "verify", log)
    assert verified.returncode == 0, verified.stderr
    assert "The log is cut short" in verified.stdout

    assert run("replay", "recover", log).returncode == 0
    assert log.read_bytes() == before
    whole = log.with_name(f"{log.stem}-recovered.mcap")
    assert "cut short" not in run("replay", "verify", whole).stdout
    assert int(bodies(mcap.read(whole), "ticks")[-1]["tick"]) >= last_served - 60


def test_recover_never_writes_over_the_log_or_an_earlier_result(recorded, tmp_path):
    recorded()[0].stop()
    (log,) = tmp_path.glob("*.mcap")
    (tmp_path / "link.mcap").symlink_to(log)
    before = log.read_bytes()
    onto_itself = run("replay", "recover", log, "--out", tmp_path / "link.mcap")
    assert "must not be the log itself" in onto_itself.stderr
    assert run("replay", "recover", log).returncode == 0
    assert "to replace it, name it with --out" in run("replay", "recover", log).stderr
    assert log.read_bytes() == before

    (tmp_path / "notes.mcap").write_text("This is no log.")
    refused = run("replay", "recover", tmp_path / "notes.mcap")
    assert (refused.returncode, list(tmp_path.glob("notes-*"))) == (1, [])
    assert "nothing can be recovered" in refused.stderr


def test_a_client_saves_starts_and_stops_and_each_file_is_whole_by_then(recorded, tmp_path):
    _, client = recorded("--record-on-request")
    client.ticks(5)
    assert not client.ask(record={})["recording"]["active"]
    assert list(tmp_path.iterdir()) == []

    saved = client.ask(record={"action": "SAVE"})["recording"]["file"]
    assert client.ask(record={"action": "START"})["recording"]["active"]
    client.catch_up()
    finished = client.ask(record={"action": "STOP"})["recording"]["file"]
    assert {log.name for log in tmp_path.iterdir()} == {saved, finished}
    for name in (saved, finished):
        verified = run("replay", "verify", tmp_path / name)
        assert (verified.returncode, len(verified.stdout.splitlines())) == (0, 1), verified.stderr
    assert "60" in client.refused(record={"action": "SAVE", "seconds": 61})["message"]


def test_a_server_with_no_folder_says_how_to_give_it_one(client):
    assert "--record" in client.refused(record={"action": "SAVE"})["message"]


def test_no_secret_is_logged(serve, connect, cleanup, tmp_path, mcap):
    server = serve("--record", tmp_path)
    client = connect(server).hello(token="open-sesame").film("tv")
    peer = UdpPeer(client)
    cleanup.callback(peer.close)
    datagram = peer.attach().seal(
        {"targets": {"updates": [{"name": "spy", "position": [1, 2, 3]}]}}
    )
    peer.send(datagram)
    client.frame(lambda _: len(client.describe()["targets"]) == 2)
    client.ask(record={"action": "STOP"})
    (log,) = tmp_path.glob("*.mcap")

    text = json.dumps(mcap.read(log)) + server.stderr.text
    assert "spy" in text
    for secret in (peer.key, datagram.tag):
        assert base64.b64encode(secret).decode() not in text
        assert secret.hex() not in text
    assert "open-sesame" not in text


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("--rotate-size 2GB", "--record"),
        ("--record logs --max-disk 5", "at least 100kB"),
        ("--record logs --rotate-time soon", "such as 90s"),
    ],
)
def test_a_wrong_option_says_what_to_type(words, advice, tmp_path):
    result = run("serve", *words.split(), cwd=tmp_path)
    assert (result.returncode, list(tmp_path.iterdir())) == (2, [])
    assert advice in result.stderr
