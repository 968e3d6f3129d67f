"""`camrig health`, as a container's health check runs it."""

import socket
from contextlib import closing

from namespace import V4, in_namespace
from processes import PATIENCE, output, run


def test_it_finds_the_server_by_the_same_variables_and_flags_win(tls_server):
    assert output("health", env={"CAMRIG_PORT": str(tls_server.port)}) == "ok\n"
    assert (
        output("health", "--ready", "--port", tls_server.port, env={"CAMRIG_PORT": "x"}) == "ok\n"
    )


@in_namespace
def test_it_reaches_a_public_server_with_tls_and_tokens(guarded, certificate):
    for host in ("0.0.0.0", "::", "[::]", V4):
        server = guarded(*certificate.flags, env={"CAMRIG_HOST": host})

        assert (
            output("health", env={"CAMRIG_HOST": host, "CAMRIG_PORT": str(server.port)}) == "ok\n"
        )


def test_it_gives_up_on_a_server_that_hangs(server):
    with server.paused():
        asked = run("health", "--port", server.port, "--timeout", 0.1)

    assert asked.returncode == 1
    assert "did not answer within 0.1 s" in asked.stderr


def test_it_fails_when_nothing_listens_or_another_program_does(spawn):
    with closing(socket.socket()) as other:
        other.bind(("127.0.0.1", 0))
        port = other.getsockname()[1]
        absent = run("health", "--port", port)
        other.listen()
        other.settimeout(PATIENCE)
        asking = spawn("health", "--port", port, "--timeout", PATIENCE)
        with other.accept()[0] as connection:
            assert connection.recv(4096).startswith(b"GET /healthz ")
            connection.sendall(b"HTTP/1.1 200 OK\r\n\r\n<h1>Welcome</h1>")

    assert absent.returncode == 1
    assert f"127.0.0.1:{port}" in absent.stderr
    assert asking.wait() == 1
    assert "does not answer as camrig would" in asking.stderr.text
