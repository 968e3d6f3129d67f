"""Makes certificates with the `openssl` program, so that no key is kept in the repository."""

import ssl
import subprocess
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from processes import PATIENCE

LOOPBACK = "DNS:localhost,IP:127.0.0.1,IP:::1"
ELLIPTIC = ("ec", "-pkeyopt", "ec_paramgen_curve:P-256")
RSA = ("rsa:2048",)


def openssl(*arguments, stdin=b""):
    command = ["openssl", *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, timeout=PATIENCE, check=False)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


class Certificate(NamedTuple):
    path: Path
    key: Path

    @property
    def flags(self):
        """For a server."""
        return ("--tls-cert", self.path, "--tls-key", self.key)


def make_certificate(folder, extensions, issuer=None, days=2, algorithm=ELLIPTIC):
    """In a new folder within `folder`. With no issuer it signs itself."""
    folder = Path(mkdtemp(dir=folder))
    made = Certificate(folder / "certificate.pem", folder / "key.pem")
    request = openssl(
        *("req", "-new", "-newkey", *algorithm, "-noenc", "-keyout", made.key),
        *("-subj", f"/CN=camrig test {folder.name}"),
        *(word for extension in extensions for word in ("-addext", extension)),
    )
    signer = ("-CA", issuer.path, "-CAkey", issuer.key) if issuer else ("-key", made.key)
    options = ("-copy_extensions", "copy", "-days", days, "-out", made.path)
    openssl("x509", "-req", *signer, *options, stdin=request)
    return made


class Authority:
    """A root, or with a `parent` an intermediate, which then follows each certificate it issues."""

    def __init__(self, folder, parent=None, algorithm=ELLIPTIC):
        extensions = ["basicConstraints=critical,CA:TRUE", "keyUsage=critical,keyCertSign"]
        self.path, self.key = make_certificate(folder, extensions, parent, algorithm=algorithm)
        self._folder = folder
        self._chain = self.path.read_text() if parent else ""

    def issue(self, names=LOOPBACK, usage="serverAuth", **options):
        """`days=-1` makes one that has expired."""
        extensions = [f"subjectAltName={names}", f"extendedKeyUsage={usage}"]
        made = make_certificate(self._folder, extensions, self, **options)
        made.path.write_text(made.path.read_text() + self._chain)
        return made

    def context(self, version=None):
        """For a Python client that trusts only this authority."""
        context = ssl.create_default_context(cafile=self.path)
        context.options &= ~ssl.OP_IGNORE_UNEXPECTED_EOF
        if version:
            context.minimum_version = context.maximum_version = version
        return context
