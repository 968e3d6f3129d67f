"""A token for each role. The `guarded` fixture starts a server that knows them."""

import json

ROLES = ("spectator", "feeder", "operator")
TOKENS = {role: f"{role}-0123456789abcdef" for role in ROLES}


def write_tokens(path, **entries):
    """Writes each entry as a table. With none, writes TOKENS, each named for its role."""
    entries = entries or {role: {"role": role, "token": TOKENS[role]} for role in ROLES}
    tables = (
        f"[{name}]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in entry.items())
        for name, entry in entries.items()
    )
    path.write_text("\n".join(tables))
    return path
