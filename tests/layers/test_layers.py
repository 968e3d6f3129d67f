"""The sources keep to the layers, and each rule is shown to catch a planted fault."""

import shutil
import tempfile
import unittest
from pathlib import Path

from layer_rules import read_layers, violations

SERVER = Path(__file__).resolve().parents[2] / "server"

FAULTS = [
    ("math/a.h", '#include "room/room.h"', "math may use only base, math"),
    ("camera/rigs/a.cpp", "#include <movers/mover.h>", "camera may use only"),
    ("files/a.cpp", '#include "wire/framing.h"', "files may use only"),
    ("math/a.h", '#include "base/../room/room.h"', "written from server/"),
    ("room/a.cpp", "#include <asio/ip/tcp.hpp>", "no socket"),
    ("base/a.cpp", "#  include <sys/socket.h>", "no socket"),
    ("world/a.cpp", "#include <chrono>", "no clock"),
    ("movers/a.cpp", "#include <mutex>", "no thread"),
    ("camera/a.cpp", "#include <spdlog/spdlog.h>", "no logger"),
    ("params/a.cpp", '#include "camrig/v1/camrig.pb.h"', "no Protobuf"),
    ("room/a.h", "std::unordered_map<int, int> ids;", "defined order"),
    ("camera/a.cpp", "double y = std::sin(x);", "differs between CPUs"),
    ("camera/a.cpp", "double y = 1'000 * powf (x, 1'000);", "differs between CPUs"),
    ("camera/a.cpp", 'f("//", ::atan2(y, x));', "differs between CPUs"),
    ("math/a.cpp", "auto q = glm::slerp(a, b, t);", "differs between CPUs"),
    ("math/a.cpp", "auto q = glm::angleAxis(t, kUp);", "differs between CPUs"),
    ("math/exact.cpp", "double exp(double x) { return std::exp(x); }", "differs between CPUs"),
    ("service/a.cpp", "#include <asio.hpp>", "no socket"),
    ("service/a.cpp", "auto now = std::chrono::steady_clock::now();", "reads no clock"),
]

ALLOWED = [
    ("room/a.cpp", '#include "math/types.h"'),
    ("camera/a.cpp", "double y = exact::exp(std::sqrt(x)) + turn.sin + p->cos() + explode(x);"),
    ("camera/a.cpp", '/* std::sin(x) */ auto help = "cos(x)";  // #include <thread>'),
    ("service/a.cpp", "#include <spdlog/spdlog.h>\nstd::unordered_map<int, int> ids;"),
    ("net/a.cpp", "#include <asio.hpp>\nauto now = std::chrono::steady_clock::now();"),
]


def violations_with(name, text):
    """In a tree that has the real arrows and this one file, with the text on its line 3."""
    with tempfile.TemporaryDirectory() as folder:
        server = Path(folder)
        shutil.copy(SERVER / "CMakeLists.txt", server)
        (server / name).parent.mkdir(parents=True)
        (server / name).write_text(f"/* Planted.\n*/\n{text}\n", encoding="utf-8")
        return violations(server)


class Layers(unittest.TestCase):
    def test_the_sources_keep_every_rule(self):
        found = violations(SERVER)
        self.assertFalse(found, "\n" + "\n".join(found))

    def test_the_pure_layers_are_those_from_base_to_room(self):
        pure = {"base", "math", "params", "world", "camera", "movers", "room"}
        self.assertEqual(read_layers(SERVER)["room"], pure)

    def test_each_planted_fault_is_reported_at_its_line(self):
        for name, text, reason in FAULTS:
            with self.subTest(text):
                (found,) = violations_with(name, text)
                self.assertRegex(found, f"^{name}:3: .*{reason}")

    def test_look_alikes_and_other_layers_are_let_be(self):
        for name, text in ALLOWED:
            with self.subTest(text):
                self.assertEqual(violations_with(name, text), [])

    def test_a_folder_that_is_not_a_layer_is_reported(self):
        (found,) = violations_with("extras/a.cpp", "")
        self.assertIn("no such layer", found)
