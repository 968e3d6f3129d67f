"""A server's settings from CAMRIG_* variables."""

import json
import re

import pytest

from http_client import HttpClient
from processes import Server, output, run
from tokens import TOKENS, write_tokens

SECRET = "camrig_token_0123456789abcdef0123456789abcdef"
NATS_WITH_PASSWORD = "nats://crew:hunter2@127.0.0.1:1"


def variables(**values):
    return {f"CAMRIG_{name}": str(value) for name, value in values.items()}


def write_scene(folder, room):
    path = folder / f"{room}.toml"
    path.write_text(f'[room]\nname = "{room}"\n[cameras.of_{room}]\nrig = "turntable"\n')
    return path


def cameras_in(client):
    return [camera["name"] for camera in client.describe().get("cameras", [])]


def status_as(browser, host):
    return browser.fetch("/metrics", {"Host": host}).status


@pytest.mark.parametrize("command", ["serve", "demo", "relay", "replay play"])
def test_help_names_a_variable_for_every_option(command):
    helped = output(*command.split(), "--help", env=variables(PORT="no number"))

    flags = set(re.findall(r"(?m)^  --([\w-]+)", helped))

    assert {"host", "tokens", "drain", "limit"} <= flags
    assert [
        flag for flag in flags if f"[CAMRIG_{flag.upper().replace('-', '_')}]" not in helped
    ] == []


def test_variables_alone_set_up_a_server(cleanup, connect, tmp_path):
    scenes = f"{write_scene(tmp_path, 'east')}, {write_scene(tmp_path, 'west')},"
    settings = variables(
        SCENE=scenes,
        HOST="127.0.0.2",
        PORT="0\n",
        TOKENS=write_tokens(tmp_path / "tokens.toml"),
        RECORD=tmp_path / "logs",
        RESUME="True",
        ALLOW_HOST="a.example,b.example",
        LIMIT="rooms=3,hello_time=20",
        LOG_FORMAT="json",
    )
    server = Server("serve", env=settings, port=None)
    cleanup.callback(server.stop)

    def client():
        return connect(server, host="127.0.0.2")

    token = TOKENS["operator"]
    for room in ("east", "west"):
        assert cameras_in(client().hello(token=token, room=room)) == [f"of_{room}"]
    assert client().refused(hello={"version": 1})["code"] == "UNAUTHENTICATED"
    assert (
        client().refused(hello={"version": 1, "token": token, "room": "fourth"})["limit"] == "rooms"
    )
    browser = connect(server, HttpClient, host="127.0.0.2")
    assert [status_as(browser, f"{name}.example") for name in "ab"] == [200, 200]
    assert status_as(browser, "c.example") != 200
    first_line = json.loads(server.stderr.text.splitlines()[0])
    assert first_line["message"] == "using " + ", ".join(sorted(settings))
    server.stderr.wait_for("recording room 'west'")


def test_flags_win_and_replace_a_whole_list(serve, connect, tmp_path):
    settings = variables(
        SCENE=tmp_path / "missing.toml", PORT="no number", ALLOW_HOST="a.example", OPEN_METRICS=1
    )
    flags = ("--allow-host", "b.example", "--open-metrics=false")
    server = serve(write_scene(tmp_path, "main"), *flags, env=settings)

    assert cameras_in(connect(server).hello()) == ["of_main"]
    assert status_as(connect(server, HttpClient), "b.example") == 200
    assert status_as(connect(server, HttpClient), "a.example") == 401


def test_an_empty_variable_and_a_switch_that_is_off_are_as_if_unset(serve):
    nothing = variables(HOST="", TLS_CERT=" ", TOKENS="", SCENE=",", RESUME="false", ALLOW_PLAIN=0)

    server = serve(env=nothing)

    assert server.host == "127.0.0.1"
    assert "CAMRIG_" not in server.stderr.text


def test_a_relay_and_its_origin_take_nats_from_variables(deployment):
    both = variables(NATS=deployment.nats.url, PUBLISH=deployment.nats.url, SCENE=deployment.scene)
    deployment.start("serve", env=both)
    relay = deployment.start("relay", env=both)
    relay.stderr.wait_for("relaying room")

    assert deployment.watch(relay, "tv").pose()["camera"] == "tv"


@pytest.mark.parametrize(
    ("values", "status", "words"),
    [
        ({"PORT": "70000"}, 2, "CAMRIG_PORT: Value 70000 not in range"),
        ({"PORT": "tcp://192.0.2.1:7760"}, 2, "enableServiceLinks"),
        ({"DRAIN": "4"}, 2, "CAMRIG_DRAIN: must be from 0 to 3 s"),
        ({"OPEN_METRICS": "2maybe"}, 2, "CAMRIG_OPEN_METRICS: must be true or false"),
        ({"LIMIT": "rooms=8,rooms"}, 2, "CAMRIG_LIMIT: must be NAME=VALUE"),
        ({"RESUME": "yes"}, 2, "CAMRIG_RESUME requires CAMRIG_RECORD or --record"),
        ({"RECORD": "logs", "RESUME": 1, "RECORD_ON_REQUEST": 1}, 2, "excludes CAMRIG_RESUME"),
        ({"SCENE": "missing.toml"}, 1, "(see CAMRIG_SCENE)"),
        ({"ANONYMOUS": SECRET}, 2, "CAMRIG_ANONYMOUS: must be"),
        ({"PUBLISH": NATS_WITH_PASSWORD + "/path"}, 2, "CAMRIG_PUBLISH: must be like nats://"),
        ({"PORT": NATS_WITH_PASSWORD}, 2, "CAMRIG_PORT: "),
        ({"SCENE": NATS_WITH_PASSWORD}, 1, "(see CAMRIG_SCENE)"),
        ({"SPECTATOR_CAMERAS": "1\x1b[2J"}, 2, r"1\x1b[2J"),
    ],
)
def test_a_bad_value_names_its_variable_and_shows_no_secret(values, status, words, tmp_path):
    refused = run("serve", env=variables(**{"PORT": 0, **values}), cwd=tmp_path)

    assert refused.returncode == status
    assert words in refused.stderr
    assert SECRET not in refused.stderr
    assert "hunter2" not in refused.stderr


def test_other_subcommands_ignore_a_servers_variables():
    assert output("limits", env=variables(PORT="no number", LIMIT="rooms=3")) == output("limits")


def test_only_a_near_miss_is_warned_of(serve):
    link = "tcp://192.0.2.1:4222"
    others = variables(SERVICE_HOST="192.0.2.1", NATS_PORT=link, VERSION=1, NATS=link, TOKEN=SECRET)

    server = serve(
        env={**others, **variables(RECORDS="logs", TOKENLIST=SECRET), "camrig_host": "x"}
    )

    warned = re.findall(
        r"warning '(\w+)' is not a setting; did you mean '(\w+)'", server.stderr.text
    )
    assert dict(warned) == {
        "CAMRIG_RECORDS": "CAMRIG_RECORD",
        "CAMRIG_TOKENLIST": "CAMRIG_TOKEN_LIST",
        "camrig_host": "CAMRIG_HOST",
    }
    assert SECRET not in server.stderr.text
