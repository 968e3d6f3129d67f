"""Who gets in: tokens, anonymous clients, public addresses, reloading, and keeping secrets."""

import json
import signal

import pytest

from binary_client import UdpPeer
from http_client import HttpClient, TextWebSocket
from json_client import JsonClient
from mcap_reader import McapReader
from namespace import V4, in_namespace
from processes import run
from tokens import ROLES, TOKENS, write_tokens

WRONG = "nobody-0123456789abcdef"


def hello(**fields):
    return {"version": 1, **fields}


def reload(server, expected):
    server.send_signal(signal.SIGHUP)
    server.stderr.wait_for(expected)


def last_words(client):
    error = client.reply()["error"]
    assert error["closing"]
    assert client.receive() is None
    return error


def test_with_no_tokens_on_loopback_everyone_is_an_operator(server, connect):
    for token in ("", WRONG):
        assert connect(server).hello(token=token).welcome["role"] == "OPERATOR"


def test_only_the_whole_token_gets_in(guarded, connect):
    server = guarded()
    right = TOKENS["feeder"]

    for token in ("", " ", WRONG, right[:-1], right + "0", right.upper(), right + "\0", "x" * 9999):
        error = connect(server).refused(hello=hello(token=token))
        assert (error["code"], error["field"]) == ("UNAUTHENTICATED", "token")

    assert connect(server).hello(token=f" {right}\r\n").welcome["role"] == "FEEDER"
    server.stderr.wait_for(r"refused a hello from 127\.0\.0\.1")
    server.stderr.wait_for(r"at 127\.0\.0\.1 joins room 'main' as feeder, with token 'feeder'")


@pytest.mark.parametrize("role", ROLES)
def test_no_token_gets_the_chosen_role_but_a_wrong_one_does_not(guarded, connect, join, role):
    server = guarded("--anonymous", role)

    assert connect(server).hello().welcome["role"] == role.upper()
    assert join(server, "feeder").welcome["role"] == "FEEDER"
    assert connect(server).refused(hello=hello(token=WRONG))["code"] == "UNAUTHENTICATED"


def test_a_server_with_no_tokens_can_still_limit_everyone(serve, connect):
    client = connect(serve("--anonymous", "spectator")).hello(token=WRONG)

    assert client.refused(event={"kind": "goal"})["code"] == "PERMISSION_DENIED"


def test_a_server_that_nobody_could_join_does_not_start():
    result = run("serve", "--port", 0, "--anonymous", "none")

    assert (result.returncode, "--tokens" in result.stderr) == (1, True)


@in_namespace
def test_a_public_address_needs_tokens_or_a_choice(serve, guarded, connect, baked_log):
    for host, command in [
        ("0.0.0.0", ["serve"]),
        ("::", ["demo"]),
        (V4, ["replay", "play", baked_log]),
    ]:
        result = run(*command, "--host", host, "--port", 0, env={"CAMRIG_TOKEN_LIST": " "})
        assert result.returncode == 1
        assert "--tokens" in result.stderr
        assert "--anonymous" in result.stderr
        assert "listening" not in result.stderr

    closed = guarded("--host", "0.0.0.0")
    assert connect(closed).refused(hello=hello())["code"] == "UNAUTHENTICATED"
    assert "anyone who can reach" not in closed.stderr.text
    wide_open = serve("--host", "0.0.0.0", "--anonymous", "operator")
    assert connect(wide_open).hello().welcome["role"] == "OPERATOR"
    assert "anyone who can reach" in wide_open.stderr.text


def test_the_third_refused_hello_closes_the_connection(guarded, connect):
    server = guarded()
    patient, guesser = connect(server), connect(server)
    for _ in range(2):
        patient.refused(hello=hello(token=WRONG))
    guesses = [WRONG] * 3 + [TOKENS["operator"]]

    guesser.send_bytes(b"".join(guesser.encode({"hello": hello(token=it)}) for it in guesses))

    assert [guesser.reply()["error"]["closing"] for _ in range(3)] == [False] * 3
    error = last_words(guesser)
    assert (error["code"], error["limit"]) == ("UNAUTHENTICATED", "failed_hellos")
    patient.hello(token=TOKENS["spectator"])


def test_a_reload_closes_just_the_clients_whose_token_changed(guarded, join, connect, cleanup):
    server = guarded("--anonymous", "spectator")
    spectator, feeder, operator = (join(server, role) for role in ROLES)
    browser = join(server, "feeder", TextWebSocket)
    anonymous, silent = connect(server).hello(), connect(server)
    peer = UdpPeer(feeder).attach()
    cleanup.callback(peer.close)
    write_tokens(
        server.token_file,
        spectator={"role": "spectator", "token": TOKENS["spectator"], "rooms": ["main"]},
        renamed={"role": "operator", "token": TOKENS["operator"]},
        feeder={"role": "feeder", "token": WRONG},
    )

    reload(server, "reloaded 3 tokens")

    peer.send({"targets": {"updates": [{"name": "ghost", "position": [1, 2, 3]}]}})
    for client, cause in ((feeder, "withdrawn"), (spectator, "rooms")):
        error = last_words(client)
        assert (error["code"], cause in error["message"]) == ("UNAUTHENTICATED", True)
    assert browser.reply()["error"]["closing"]
    assert browser.close_code() == 1008
    assert "closed 2 connections with token 'feeder'" in server.stderr.text
    assert "pong" in anonymous.ask(ping={})
    assert silent.refused(hello=hello(token=TOKENS["feeder"]))["code"] == "UNAUTHENTICATED"
    assert silent.hello(token=WRONG).welcome["role"] == "FEEDER"
    assert operator.describe()["targets"] == []

    write_tokens(server.token_file, demoted={"role": "feeder", "token": TOKENS["operator"]})
    reload(server, "reloaded 1 token")

    assert "role" in last_words(operator)["message"]
    assert join(server, "operator").welcome["role"] == "FEEDER"


def test_a_bad_file_keeps_the_old_tokens_and_an_empty_one_keeps_none(guarded, join, connect):
    server = guarded()
    operator = join(server, "operator")

    write_tokens(server.token_file, new={"role": "feeder", "token": WRONG}, bad={"role": "boss"})
    reload(server, r"stay as they were: .*tokens.toml:6: role must be")
    server.token_file.unlink()
    reload(server, r"stay as they were: .*No such file")

    assert "pong" in operator.ask(ping={})
    join(server, "feeder")
    assert connect(server).refused(hello=hello(token=WRONG))["code"] == "UNAUTHENTICATED"

    server.token_file.write_text("")
    reload(server, "reloaded 0 tokens")

    assert last_words(operator)["code"] == "UNAUTHENTICATED"
    for token in ("", TOKENS["operator"]):
        assert connect(server).refused(hello=hello(token=token))["code"] == "UNAUTHENTICATED"


def test_tokens_that_cannot_be_read_twice_outlast_a_reload(serve, join):
    listed = f"desk:operator:{TOKENS['operator']}"
    server = serve("--tokens", "-", env={"CAMRIG_TOKEN_LIST": listed})

    reload(server, "cannot be read again")

    join(server, "operator")


def misplaced(secret):
    """Hellos with the token in the wrong place, or in a message that cannot be read."""
    quoted = json.dumps(secret)
    for field in ("room", "frame", "clock", "version", "tickRate", "tokn"):
        yield json.dumps({"hello": hello(**{field: secret})})
    for broken in (secret, f"[{quoted}]", f"{{{quoted}:1}}", f"{quoted} 1", f'"{secret}\\u12"'):
        yield f'{{"hello":{{"version":1,"token":{broken}}}}}'
    yield f'{{"hello":{{"version":1,"token":"{secret}'
    yield f'{{"hello":{{"version":1,{quoted}:1}}}}'
    yield f'{{"hello":{quoted}}}'
    yield f'{{"id":{quoted}}}'


def pieces_in(text, secret):
    return [secret[at : at + 8] for at in range(len(secret) - 7) if secret[at : at + 8] in text]


def test_no_secret_is_in_a_reply_a_log_line_or_a_replay_log(serve, connect, cleanup, tmp_path):
    chosen = "Zq7-xW4_vK9.mJ2~pL5"
    file = write_tokens(tmp_path / "tokens.toml", chosen={"role": "operator", "token": chosen})
    made = run("token", "made", "--role", "operator", "--tokens", file).stdout.strip()
    server = serve("--tokens", file, "--anonymous", "operator", "--record", tmp_path / "logs")
    heard = []

    for line in (*misplaced(chosen), *misplaced(made)):
        client = connect(server, JsonClient)
        client.send_bytes(line.encode() + b"\n")
        heard.append(client.reply()["error"])
    operator = connect(server).hello(token=chosen).film("tv")
    for request in (
        {"setCamera": {"name": made, "rig": "turntable"}},
        {"setCamera": {"name": "tv", "rig": made}},
        {"setCamera": {"name": "tv", "params": {"target": made}}},
        {"setCamera": {"name": "tv", "params": {"smoothing": made}}},
        {"setCamera": {"name": "tv", "params": {made: 1}}},
        {"targets": {"updates": [{"name": f"car {made}", "position": [0, 0, 0]}]}},
        {"event": {"kind": made}},
        {"subscribe": {"cameras": [made]}},
        {made: {}},
    ):
        heard.append(operator.refused(**request))
    for path in (f"/?token={made}", f"/ws?token={chosen}", f"/{made}"):
        web = HttpClient(server.port)
        cleanup.callback(web.close)
        heard.append(repr(web.fetch(path, {"Authorization": f"Bearer {chosen}"})))
    heard += [connect(server).hello(token=made).welcome, operator.frame(), operator.describe()]
    file.write_text(f'[a]\nrole = "feeder"\ntoken = {chosen}\n')
    reload(server, "tokens.toml:3: not valid TOML")
    server.stop()

    (log,) = (tmp_path / "logs").glob("*.mcap")
    recorded = json.dumps(McapReader(tmp_path).read(log))
    assert "hero" in recorded
    everything = json.dumps(heard) + server.stderr.text + recorded
    assert "token 'chosen'" in everything
    assert pieces_in(everything, chosen) == []
    assert pieces_in(everything, made.removeprefix("camrig_token_")) == []
