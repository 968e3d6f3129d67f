"""An operator, an account and users' credentials for nats-server, as `nsc` would make them."""

import json
from base64 import b32encode, urlsafe_b64encode
from binascii import crc_hqx

from certificates import openssl

OPERATOR, ACCOUNT, USER, SEED = 14 << 3, 0, 20 << 3, 18 << 3
UNLIMITED = {"subs": -1, "data": -1, "payload": -1}


def key_text(raw):
    return b32encode(raw + crc_hqx(raw, 0).to_bytes(2, "little")).decode().rstrip("=")


def base64_part(raw):
    return urlsafe_b64encode(raw).decode().rstrip("=")


class Key:
    def __init__(self, path, kind):
        self._path = path
        path.write_bytes(private := openssl("genpkey", "-algorithm", "ed25519", "-outform", "DER"))
        public = openssl("pkey", "-in", path, "-pubout", "-outform", "DER")
        self.public = key_text(bytes([kind]) + public[-32:])
        self.seed = key_text(bytes([SEED | kind >> 5, (kind & 31) << 3]) + private[-32:])

    def vouch_for(self, subject, **claims):
        """Returns a JWT."""
        body = {"iss": self.public, "sub": subject.public, "nats": {"version": 2, **claims}}
        parts = ({"typ": "JWT", "alg": "ed25519-nkey"}, body)
        signed = ".".join(base64_part(json.dumps(part).encode()) for part in parts)
        (text := self._path.with_suffix(".signed")).write_text(signed)
        signature = openssl("pkeyutl", "-sign", "-rawin", "-inkey", self._path, "-in", text)
        return f"{signed}.{base64_part(signature)}"


class Account:
    """`config` is a file for nats-server's -c."""

    def __init__(self, folder):
        self._folder = folder
        operator = Key(folder / "operator.der", OPERATOR)
        self._key = Key(folder / "account.der", ACCOUNT)
        account = operator.vouch_for(self._key, type="account", limits={**UNLIMITED, "conn": -1})
        self.config = folder / "nats.conf"
        self.config.write_text(
            f'operator: "{operator.vouch_for(operator, type="operator")}"\n'
            f'resolver: MEMORY\nresolver_preload: {{ {self._key.public}: "{account}" }}\n'
        )

    def credentials(self, name, may_publish):
        user = Key(self._folder / f"{name}.der", USER)
        jwt = self._key.vouch_for(user, type="user", pub={"allow": [may_publish]}, **UNLIMITED)
        sections = {"NATS USER JWT": jwt, "USER NKEY SEED": user.seed}
        path = self._folder / f"{name}.creds"
        path.write_text(
            "".join(f"-----BEGIN {k}-----\n{v}\n------END {k}------\n" for k, v in sections.items())
        )
        return path
