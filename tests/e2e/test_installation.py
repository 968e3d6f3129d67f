"""What `cmake --install` installs."""

import http.client

import pytest

import processes
from installation import BUILD, output_of
from processes import PATIENCE


@pytest.fixture
def installed_program(prefix, monkeypatch):
    monkeypatch.setattr(processes, "PROGRAM", prefix / "bin/camrig")
    monkeypatch.chdir(prefix)


def test_the_installed_schema_compiles(prefix, tmp_path):
    schema = prefix / "share/camrig/proto"
    output_of("protoc", "-I", schema, "-o", tmp_path / "set", "camrig/v1/log.proto")


def test_the_installed_program_serves_the_installed_viewer(prefix, installed_program, serve):
    if not (BUILD / "web/index.html").exists():
        pytest.skip("this build has no viewer")
    page = prefix / "share/camrig/web/index.html"
    assert page.read_bytes() == (BUILD / "web/index.html").read_bytes()
    page.write_bytes(page.read_bytes() + b"<!-- the installed copy -->")
    server = serve()
    browser = http.client.HTTPConnection(server.host, server.port, timeout=PATIENCE)
    browser.request("GET", "/")
    assert browser.getresponse().read() == page.read_bytes()
    browser.close()


def test_the_library_shows_only_its_own_classes_and_needs_no_rigs(prefix):
    (library,) = prefix.glob("lib*/**/libcamrig_client.so")
    symbols = output_of(
        "nm", "--dynamic", "--demangle", "--just-symbols", "--defined-only", library
    )
    assert {symbol.split("::")[1] for symbol in symbols.splitlines()} == {"api"}
    assert "sleef" not in output_of("readelf", "--dynamic", library)
