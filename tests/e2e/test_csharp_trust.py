"""The C# client's check of a certificate against `TlsCa`, beside `openssl verify`.

It is called directly, since most of these hosts cannot be dialled.
"""

import subprocess
from ipaddress import ip_address
from itertools import count

import pytest

from certificates import openssl
from processes import PATIENCE, REPOSITORY

HOST = "cams.example.org"
NAMED = f"subjectAltName=DNS:{HOST}"
AUTHORITY = "basicConstraints=critical,CA:TRUE"
UNKNOWN_AUTHORITY = "RemoteCertificateChainErrors"


class Mint:
    """Makes certificates quickly, by sharing keys. They are RSA, as Mono needs."""

    def __init__(self, folder):
        self._folder = folder
        self._numbers = count()
        self._keys = {}
        for name in ("ours", "theirs"):
            openssl("genrsa", "-out", folder / name, 2048)
            openssl("pkey", "-in", folder / name, "-pubout", "-out", folder / f"{name}.pub")

    def __call__(self, issuer, *extensions, days=2, key="ours", subject=None, digest="sha256"):
        """With no issuer it signs itself, and with no extensions it is of version 1."""
        path = self._folder / f"{next(self._numbers)}.pem"
        own = self._keys[path] = self._folder / key
        flags = ["-key", own]
        if issuer:
            flags = ["-force_pubkey", f"{own}.pub", "-CA", issuer, "-CAkey", self._keys[issuer]]
        if extensions:
            path.with_suffix(".cnf").write_text("\n".join(extensions))
            flags += ["-extfile", path.with_suffix(".cnf")]
        flags += ["-subj", f"/CN={subject or path.stem}", "-days", days, f"-{digest}"]
        openssl("x509", "-new", *flags, "-out", path)
        return path


@pytest.fixture(scope="module")
def mint(tmp_path_factory):
    return Mint(tmp_path_factory.mktemp("certificates"))


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    """verdicts([(host, platform's errors, CA file, sent...)]) is what Trust says to each."""
    program = tmp_path_factory.mktemp("trust") / "Verdicts.exe"
    sources = ["client_examples/csharp/Camrig/Trust.cs", "tests/csharp/Verdicts.cs"]
    subprocess.run(["mcs", f"-out:{program}", *sources], cwd=REPOSITORY, check=True)

    def ask(cases):
        lines = "".join("\t".join(map(str, case)) + "\n" for case in cases)
        command = ["mono", program]
        return subprocess.check_output(
            command, input=lines, text=True, timeout=PATIENCE
        ).splitlines()

    return ask


def openssl_accepts(host, trusted, leaf, *others):
    try:
        name = ["-verify_ip", str(ip_address(host))]
    except ValueError:
        name = ["-verify_hostname", host]
    command = ["openssl", "verify", "-purpose", "sslserver", "-auth_level", "2", *name]
    command += ["-trusted", trusted, *(word for it in others for word in ("-untrusted", it)), leaf]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def check(verdicts, good, bad):
    """Each case is a host, a CA file, and what the server sends."""
    cases = good | bad
    expected = {name: name in good for name in cases}
    assert {name: openssl_accepts(*case) for name, case in cases.items()} == expected
    said = verdicts((host, UNKNOWN_AUTHORITY, *files) for host, *files in cases.values())
    wrong = [
        f"{name}: {words}"
        for name, words in zip(cases, said, strict=True)
        if (words == "accepted") != expected[name]
    ]
    assert not wrong, "\n".join(wrong)


def test_a_certificate_must_name_the_host(verdicts, mint):
    root = mint(None, AUTHORITY)
    names = "DNS:*.example.org,DNS:Exact.example.com,DNS:*.net,DNS:*,DNS:a.*.example.com"
    addresses = "IP:192.0.2.1,IP:2001:db8::1,DNS:192.0.2.2,DNS:*.0.2.3"
    # So many that the list's length takes two bytes.
    others = ",".join(f"DNS:{n}.padding.example" for n in range(20))
    extension = f"subjectAltName={others},{names},{addresses},email:mail.example.com"
    leaf = mint(root, extension, subject="subject.example.com")
    good = [HOST, "CAMS.Example.ORG", "exact.example.com", "192.0.2.1", "2001:DB8:0::1"]
    bad = ["example.org", "a.b.example.org", "camsexample.org", f"{HOST}.example.com"]
    bad += ["example.net", "localhost", "a.b.example.com", "xact.example.com"]
    bad += ["192.0.2.2", "192.0.2.3", "2001:db8::2", "subject.example.com", "mail.example.com"]

    check(verdicts, *({host: (host, root, leaf) for host in hosts} for hosts in (good, bad)))


def test_a_name_may_end_in_a_dot_and_the_platform_may_refuse_it(verdicts, mint):
    leaf = mint(None, f"{NAMED},DNS:*.net.,IP:192.0.2.1")
    mismatch = "RemoteCertificateNameMismatch"
    cases = [(f"{HOST}.", UNKNOWN_AUTHORITY), ("example.net.", UNKNOWN_AUTHORITY)]
    cases += [(HOST, mismatch), ("192.0.2.1", mismatch)]

    said = verdicts((*case, leaf, leaf) for case in cases)

    assert [words == "accepted" for words in said] == [True, False, False, True]


def test_a_chain_must_be_sound_and_end_in_the_given_authority(verdicts, mint):
    root = mint(None, AUTHORITY, subject="root")
    twin = mint(None, AUTHORITY, subject="root", key="theirs")
    stranger = mint(None, AUTHORITY, key="theirs")
    expired_root = mint(None, AUTHORITY, days=-1)
    last = mint(root, f"{AUTHORITY},pathlen:0")
    pinned, expired = mint(None, NAMED), mint(None, NAMED, days=-1)

    def through(*issuers, trusted=root):
        return HOST, trusted, mint(issuers[0], NAMED, key="theirs"), *issuers

    def direct(issuer, *extensions, **options):
        return HOST, root, mint(issuer, NAMED, *extensions, **options)

    good = {
        "from the root": direct(root),
        "outliving the root": direct(root, days=30),
        "through an intermediate": through(last),
        "with the root sent too": through(last, root),
        "the server's own": (HOST, pinned, pinned),
    }
    elsewhere = "permitted;DNS:example.com"
    bad = {
        "expired": direct(root, days=-1),
        "the server's own, expired": (HOST, expired, expired),
        "the server's own, for another host": ("example.com", pinned, pinned),
        "an expired intermediate": through(mint(root, AUTHORITY, days=-1)),
        "an expired root": through(expired_root, trusted=expired_root),
        "signed by itself": (HOST, root, pinned),
        "a stranger's": through(stranger),
        "a stranger's, with our root sent too": through(stranger, root),
        "forged in the root's name": direct(twin),
        "forged, with the forger's root": through(twin),
        "a forged intermediate": through(mint(twin, AUTHORITY)),
        "a missing intermediate": direct(last),
        "issued by a server": through(mint(root, "basicConstraints=CA:FALSE")),
        "issued by one with no constraints": through(mint(root, "subjectAltName=DNS:example.com")),
        "issued by one of version 1": through(mint(root)),
        "issued by one that may not sign": through(mint(root, AUTHORITY, "keyUsage=cRLSign")),
        "too long a path": through(mint(last, AUTHORITY), last),
        "outside its issuer's names": through(
            mint(root, AUTHORITY, f"nameConstraints={elsewhere}")
        ),
        "for clients": direct(root, "extendedKeyUsage=clientAuth"),
        "from an issuer for clients": through(mint(root, AUTHORITY, "extendedKeyUsage=clientAuth")),
        "an unknown critical extension": direct(root, "1.2.3.4=critical,ASN1:NULL"),
        "signed with MD5": direct(root, digest="md5"),
        "signed with SHA-1": direct(root, digest="sha1"),
    }
    check(verdicts, good, bad)
