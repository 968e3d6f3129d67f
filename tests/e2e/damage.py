"""Logs that have lost their middle."""

import struct

from processes import run

MAGIC = b"\x89MCAP0\r\n"
RECORD = struct.Struct("<BQ")
CHUNK = 6


def recovered_with_gap(log, folder):
    damaged = bytearray(log.read_bytes())
    chunk_ends, at = [], len(MAGIC)
    while at < len(damaged) - len(MAGIC):
        opcode, length = RECORD.unpack_from(damaged, at)
        at += RECORD.size + length
        if opcode == CHUNK:
            chunk_ends.append(at)
    end = chunk_ends[len(chunk_ends) // 2]
    damaged[end - 40 : end] = bytes(40)
    (broken := folder / "holed.mcap").write_bytes(damaged)
    result = run("replay", "recover", broken)
    assert result.returncode == 0, result.stderr
    return folder / "holed-recovered.mcap"
