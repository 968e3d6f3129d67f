"""The token file and the token list, `camrig token`, and the subcommands that take a token."""

import hashlib
import re
import tomllib

import pytest

from processes import Process, failure, run, succeed
from tokens import TOKENS

SECRET = "Zq7-xW4_vK9.mJ2~pL5"
DIGEST = hashlib.sha256(SECRET.encode()).hexdigest()
ENTRY = f'[game]\nrole = "feeder"\ntoken = "{SECRET}"\n'


def refusal_of(*arguments, **env):
    result = run("serve", "--port", 0, *arguments, env=env)
    assert result.returncode == 1
    assert SECRET[:6] not in result.stderr
    assert SECRET[-6:] not in result.stderr
    return result.stderr


def make(name, *arguments, role="feeder"):
    return run("token", name, "--role", role, *arguments)


@pytest.mark.parametrize(
    "text",
    [
        ENTRY + 'rooms = ["final"]',
        f'\ufeff# Ours\r\n\r\n[game]\r\nRole = "Feeder"\r\nSHA256 = "{DIGEST.upper()}"\r\n'
        "rooms = 'final'\r\n",
        f"game:feeder:{SECRET}:final",
        f" desk:operator:{TOKENS['operator']},\ngame:FEEDER:sha256={DIGEST}:semi:final\n",
    ],
)
def test_each_way_of_writing_a_token_gives_its_role_and_rooms(serve, connect, tmp_path, text):
    environments = [{"CAMRIG_TOKEN_LIST": text}]
    if "[" in text:
        (tmp_path / "tokens").write_text(text)
        environments.append({"CAMRIG_TOKENS": str(tmp_path / "tokens")})

    for environment in environments:
        client = connect(serve(env=environment))
        assert client.refused(hello={"version": 1, "token": SECRET})["field"] == "room"
        assert client.refused(hello={"version": 1, "token": DIGEST})["field"] == "token"
        assert client.hello(token=SECRET, room="final").welcome["role"] == "FEEDER"


BAD_FILES = [
    (SECRET, 1, "not valid TOML"),
    (ENTRY.replace(f'"{SECRET}"', SECRET), 3, "not valid TOML"),
    (f'["{SECRET}"]\n["{SECRET}"]', 2, "not valid TOML"),
    (f'"{SECRET}" = 2026-01-01', 1, "not valid TOML"),
    (f'"{SECRET}" = "feeder"', 1, "a table of its own"),
    (ENTRY.replace("[game]", "[tokens.game]"), 1, "needs quotes"),
    (ENTRY.replace("feeder", SECRET), 2, "role must be"),
    (ENTRY.replace("token", "sha256"), 3, "64 hexadecimal digits"),
    (ENTRY.replace(SECRET, SECRET[:15]), 3, "16 to 512 characters"),
    (ENTRY.replace(SECRET, f"{SECRET} {SECRET}"), 3, "only ASCII letters"),
    (f'[game]\ntoken = "{SECRET}"', 1, "needs a role"),
    ('[game]\nrole = "feeder"', 1, "needs a token"),
    (ENTRY + f'sha256 = "{DIGEST}"', 4, "not both"),
    (ENTRY + 'ROLE = "operator"', 4, "this key already"),
    (ENTRY + 'room = "final"', 4, "did you mean 'rooms'"),
    (ENTRY + "rooms = []", 4, "rooms is empty"),
    (ENTRY + 'rooms = ["*"]', 4, "named in full"),
    (ENTRY + "rooms = [1]", 4, "names in quotes"),
    (ENTRY + f'rooms = ["{SECRET}"]', 1, "also the name"),
    (ENTRY.replace("game", f'"{SECRET}"'), 1, "also the name"),
    (ENTRY + f'[desk]\nrole = "operator"\nsha256 = "{DIGEST}"', 4, "the same token"),
]


def test_a_bad_file_is_refused_by_line_and_never_quoted(tmp_path):
    file = tmp_path / "tokens.toml"
    for text, line, cause in BAD_FILES:
        file.write_text(text)
        assert re.search(f"tokens.toml:{line}: .*{cause}", refusal_of("--tokens", file)), text


def test_a_bad_list_is_refused_by_entry_and_never_quoted(tmp_path):
    file = tmp_path / "tokens.toml"
    file.write_text(ENTRY)

    assert "entry 1: write NAME:ROLE:TOKEN" in refusal_of(CAMRIG_TOKEN_LIST=SECRET)
    assert "entry 2: role" in refusal_of(CAMRIG_TOKEN_LIST=f"a:feeder:{SECRET} b:{SECRET}:feeder")
    twice = f"game:operator:{TOKENS['operator']}"
    assert "the same name" in refusal_of("--tokens", file, CAMRIG_TOKEN_LIST=twice)


def test_a_token_given_in_place_of_a_file_is_not_repeated():
    assert "CAMRIG_TOKEN_LIST" in refusal_of(CAMRIG_TOKENS=f"game:feeder:{SECRET}")
    assert "CAMRIG_TOKEN_LIST" in refusal_of("--tokens", SECRET)
    assert "missing.toml" in refusal_of("--tokens", "a-file-that-is-missing.toml")
    for arguments in (["serve", "--token", SECRET], [f"--token={SECRET}", "ctl", "list"]):
        result = run(*arguments)
        assert (result.returncode, SECRET in result.stderr) == (2, False)


def test_too_many_tokens_and_too_large_a_file_are_refused(tmp_path):
    file = tmp_path / "tokens.toml"
    file.write_text("".join(f'{n} = {{role = "feeder", token = "{n:016}"}}\n' for n in range(4097)))
    assert "tokens.toml:4097: there are over 4096 tokens" in refusal_of("--tokens", file)

    file.write_text("#" * (40 << 20))
    assert "limit of 4 MiB" in refusal_of("--tokens", file)


def test_a_made_token_works_and_only_its_hash_is_kept(serve, connect, tmp_path):
    file = tmp_path / "tokens.toml"
    name = 'Zoë\'s "desk".\\1'

    made = make(name, "--room", "semi", "--room", "final", "--tokens", file, role="operator")

    secret = made.stdout.strip()
    assert re.fullmatch("camrig_token_[0-9a-f]{40}\n", made.stdout)
    assert secret not in made.stderr
    digest = hashlib.sha256(secret.encode()).hexdigest()
    entry = {"role": "operator", "sha256": digest, "rooms": ["final", "semi"]}
    assert tomllib.loads(file.read_text()) == {name: entry}
    assert file.stat().st_mode & 0o777 == 0o600
    loose = make("game")
    server = serve("--tokens", file, env={"CAMRIG_TOKEN_LIST": loose.stderr})
    assert connect(server).hello(token=secret, room="semi").welcome["role"] == "OPERATOR"
    assert connect(server).hello(token=loose.stdout).welcome["role"] == "FEEDER"


def test_tokens_made_at_once_are_all_added_to_what_the_file_had(tmp_path):
    file = tmp_path / "tokens.toml"
    before = ENTRY + "# No newline follows."
    file.write_text(before)
    file.chmod(0o640)

    makers = [Process("token", f"t{n}", "--role", "spectator", "--tokens", file) for n in range(6)]

    assert [maker.wait() for maker in makers] == [0] * 6
    assert len({maker.stdout.text for maker in makers}) == 6
    assert file.read_text().startswith(before)
    assert len(tomllib.loads(file.read_text())) == 7
    assert file.stat().st_mode & 0o777 == 0o640


def test_a_refused_token_is_not_printed_and_changes_nothing(tmp_path):
    file = tmp_path / "tokens.toml"
    for text, name, cause in ((ENTRY, "game", "already has"), ("[room]\nx = 1", "new", "toml:2")):
        file.write_text(text)

        result = make(name, "--tokens", file)

        assert (result.returncode, result.stdout, cause in result.stderr) == (1, "", True)
        assert (file.read_text(), list(tmp_path.iterdir())) == (text, [file])
    assert "cannot write" in make("game", "--tokens", tmp_path / "no" / "tokens.toml").stderr
    assert make("game", role="boss").returncode == 2


def test_subcommands_take_a_token_from_a_flag_or_the_environment(guarded, track):
    server = guarded()
    as_spectator = {"CAMRIG_TOKEN": TOKENS["spectator"] + "\n"}
    make_camera = ("ctl", "set", "tv", "--rig", "turntable", "--server", server.address)

    assert "CAMRIG_TOKEN" in failure(server, "ctl", "list")
    assert "a spectator may not" in failure(server, "feed", track, "--token", TOKENS["spectator"])
    succeed(server, "feed", track, "--udp", "--speed", 10, "--token", TOKENS["feeder"])
    assert run(*make_camera, env=as_spectator).returncode == 1
    assert run(*make_camera, "--token", TOKENS["operator"], env=as_spectator).returncode == 0
    for command in (["watch", "tv", "--count", 1], ["ctl", "list"]):
        assert "tv" in run(*command, "--server", server.address, env=as_spectator).stdout


def test_a_token_files_name_is_not_taken_for_the_token(guarded, tmp_path):
    file = tmp_path / "desk.token"
    file.write_text(TOKENS["operator"])
    ask = ("ctl", "list", "--server", guarded().address)

    for result in (run(*ask, "--token", file), run(*ask, env={"CAMRIG_TOKEN": str(file)})):
        assert (result.returncode, "a file's name" in result.stderr) == (2, True)


def test_whoever_forgets_a_token_is_told_that_they_are_a_spectator(guarded, track, tmp_path):
    scene = tmp_path / "scene.toml"
    scene.write_text('[cameras.programme]\nrig = "director"\ndelay = 29\n')
    server = guarded(
        scene, "--anonymous=spectator", "--spectator-delay=30", "--spectator-cameras=1"
    )
    server.stderr.wait_for("give one `delay = 30.5`")

    for command in (
        ("feed", track, "--loop"),
        ("ctl", "set", "mine", "--rig", "fly"),
        ("ctl", "take", "programme"),
    ):
        assert "let in as a spectator" in failure(server, *command)
    watch = ("watch", "programme")
    assert "gave no token" in failure(server, *watch)
    assert "gave no token" not in failure(server, *watch, "--token", TOKENS["spectator"])
    assert "as it was 30 s ago" in succeed(server, "ctl", "list").stderr
    assert succeed(server, "ctl", "list", "--token", TOKENS["feeder"]).stderr == ""


def test_a_scene_that_spectators_can_watch_gets_no_warning(guarded, tmp_path):
    scene = tmp_path / "scene.toml"
    scene.write_text('[cameras.a]\nrig = "fly"\n[cameras.b]\nrig = "fly"\ndelay = 30\n')

    assert "warning" not in guarded(scene, "--spectator-delay=30").stderr.text
