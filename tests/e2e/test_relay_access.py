"""How an origin and a relay get into NATS."""

import pytest

from nats_accounts import Account
from processes import run

WITH_PASSWORD = "nats://crew:a-secret@127.0.0.1:1"


def test_credentials_let_it_in_and_a_relay_need_only_ask(deployment, tmp_path):
    deployment.nats.kill()
    account = Account(tmp_path)
    nats = deployment.start_nats("-c", account.config)

    deployment.origin("--nats-creds", account.credentials("origin", "camrig.>"))
    relay = deployment.relay("--nats-creds", account.credentials("relay", "camrig.ask.*"))

    assert deployment.watch(relay, "tv", targets=True).describe()["room"] == "main"
    deployment.start("relay", nats.url).stderr.wait_for("cannot connect to NATS.*(?i:authoriz)")
    muted = deployment.origin("--nats-creds", account.credentials("muted", "other.>"))
    muted.stderr.wait_for("NATS reports: Permissions Violation for Publish")


def test_a_password_lets_it_in_and_stays_out_of_the_log(deployment):
    deployment.nats.kill()
    nats = deployment.start_nats("--user", "crew", "--pass", "right-secret")
    address = nats.url.removeprefix("nats://")
    refused = deployment.start("relay", f"nats://crew:wrong-secret@{address}")
    nats.url = f"nats://crew:right-secret@{address}"
    origin, relay = deployment.origin(), deployment.relay()

    deployment.watch(relay, "tv")
    refused.stderr.wait_for(f"cannot connect to NATS at nats://{address}.*(?i:authoriz)")
    assert not any("secret" in server.stderr.text for server in (refused, origin, relay))


def test_tls_checks_both_ends(deployment, authority, certificate):
    deployment.nats.kill()
    nats = deployment.start_nats(
        *("--tlsverify", "--tlscacert", authority.path),
        *("--tlscert", certificate.path, "--tlskey", certificate.key),
    )
    nats.url = nats.url.replace("nats:", "tls:")
    own = authority.issue(usage="clientAuth")
    trust, identity = (
        ("--nats-ca", authority.path),
        ("--nats-cert", own.path, "--nats-key", own.key),
    )

    deployment.origin(*trust, *identity)
    deployment.watch(deployment.relay(*trust, *identity), "tv")
    for lacking in (trust, identity):
        deployment.start("relay", nats.url, *lacking).stderr.wait_for("cannot connect to NATS")


def test_tls_refuses_another_hosts_certificate_and_a_server_without_any(deployment, authority):
    plain = deployment.start("relay", deployment.nats.url.replace("nats:", "tls:"))
    plain.stderr.wait_for("cannot connect to NATS.*(?i:secure)")
    deployment.nats.kill()
    foreign = authority.issue("DNS:a.example")
    nats = deployment.start_nats("--tls", "--tlscert", foreign.path, "--tlskey", foreign.key)

    relay = deployment.start("relay", nats.url, "--nats-ca", authority.path)

    relay.stderr.wait_for("cannot connect to NATS.*mismatch")


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["relay"], 2, "NATS is required: the URL that origins publish to, such as nats://"),
        (["relay", "nats://crew:a-secret@127.0.0.1:65536"], 2, "from 1 to 65535"),
        (["serve", "--publish", "nats://127.0.0.1:0"], 2, "from 1 to 65535"),
        (["relay", "crew:a-secret@127.0.0.1:4222"], 2, "nats://HOST:4222"),
        (["relay", "nats://127.0.0.1:1", WITH_PASSWORD], 2, "nats://[hidden]@127.0.0.1:1"),
        (
            ["serve", "--history", WITH_PASSWORD.replace("@", "x" * 170 + "@")],
            2,
            "nats://[hidden]...",
        ),
        (["serve", WITH_PASSWORD], 1, "nats://[hidden]@127.0.0.1:1"),
        (["serve", "--publish", "http://127.0.0.1"], 2, "nats://HOST:4222"),
        (["serve", "--nats-prefix", "cup"], 2, "--publish"),
        (["relay", "nats://127.0.0.1:1", "--nats-prefix", "cup.>"], 2, "joined by dots"),
        (["relay", "nats://127.0.0.1:1", "--nats-creds", "none.creds"], 1, "'none.creds': No such"),
        (["relay", "nats://127.0.0.1:1", "--nats-ca", __file__], 1, "cannot use"),
    ],
)
def test_bad_options_are_named(arguments, status, cause):
    result = run(*arguments, "--port", 0)
    assert (result.returncode, cause in result.stderr) == (status, True), result.stderr
    assert "a-secret" not in result.stderr
