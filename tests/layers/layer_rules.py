"""The rules that keep the layers apart, checked on the text of the sources."""

import re
from dataclasses import dataclass

SOCKETS = (
    r"asio|sys/(socket|epoll|select|un)\.h|netinet/|net/if\.h|arpa/|netdb\.h|poll\.h|unistd\.h"
)
CLOCKS = r"(chrono|ctime)\b|time\.h|sys/time|fmt/chrono\.h"
THREADS = r"(thread|mutex|shared_mutex|atomic|future|condition_variable|semaphore)\b|pthread\.h"
LOGGERS = r"spdlog/|iostream\b|syslog\.h"
PROTOBUF = r"google/protobuf/|.*\.pb\.h"

# IEEE 754 fixes the results of sqrt, fmod, remainder, floor and the like, but not of these.
INEXACT_C = (
    r"(a?(sin|cos|tan)h?|sincos|atan2|exp(2|10|m1)?|log(2|10|1p)?|pow|cbrt|hypot|erfc?|[lt]gamma)"
    r"[fl]?"
)
# These call the ones above. `mix` does for quaternions, which the text cannot tell from vectors.
INEXACT_GLM = (
    r"slerp|mix|squad|angle|angleAxis|orientedAngle|rotate[XYZ]?|eulerAngle\w*|yawPitchRoll"
    r"|yaw|pitch|roll|perspective\w*"
)


@dataclass(frozen=True)
class Rule:
    pattern: str
    reason: str


def header_rule(headers, reason):
    return Rule(rf'#\s*include\s*[<"](?:{headers})[^>"]*[>"]', reason)


NO_SOCKET = header_rule(SOCKETS, "this layer sees no socket")
NO_CLOCK_READ = Rule(
    r"\b(steady|system|high_resolution|utc)_clock\b|\b(clock_gettime|gettimeofday)\b",
    "this layer is told the time and reads no clock",
)
SERVICE_RULES = [NO_SOCKET, NO_CLOCK_READ]
ROOM_RULES = [
    *SERVICE_RULES,
    header_rule(CLOCKS, "a room sees no clock"),
    header_rule(THREADS, "a room sees no thread"),
    header_rule(LOGGERS, "a room sees no logger"),
    header_rule(PROTOBUF, "a room sees no Protobuf type"),
    Rule(r"\bunordered_(multi)?(map|set)\b", "a room iterates in a defined order"),
    Rule(rf"\bglm::({INEXACT_GLM})\b", "it differs between CPUs; see math/rotation.h"),
    Rule(
        rf"\b(std|glm)::{INEXACT_C}\b|(?<![\w.:])(?<!->)(::)?{INEXACT_C}(?=\s*\()",
        "it differs between CPUs; see math/exact.h",
    ),
]

# math/exact declares functions of its own under the C library's names.
EXACT_FUNCTION = re.compile(rf"^(double|Radians) {INEXACT_C}\(", re.MULTILINE)
EXACT_FILES = {"math/exact.h", "math/exact.cpp"}

TOKENS = re.compile(
    r"""(?P<include>\#\s*include\s*[<"][^>"\n]*[>"])
      | //[^\n]* | /\*.*?\*/
      | R"(?P<fence>\w*)\(.*?\)(?P=fence)" | "(\\.|[^"\\\n])*" | (?<!\w)'(\\.|[^'\\\n])*'
    """,
    re.DOTALL | re.VERBOSE,
)


def code_of(text):
    """The text without its comments and literals, but with every line where it was."""
    return TOKENS.sub(lambda token: token["include"] or "\n" * token[0].count("\n"), text)


def read_layers(server):
    """Maps each layer to those that it may include: itself, what it USES, and theirs."""
    layers = {}
    lists = (server / "CMakeLists.txt").read_text(encoding="utf-8")
    for call in re.findall(r"^camrig_layer\(([^)]*)\)", lists, re.MULTILINE):
        name, *words = re.split(r"\b(?:PUBLIC|PRIVATE)\b", call)[0].split()
        layers[name] = {name}.union(*(layers[word] for word in words if word != "USES"))
    return layers


def rules_for(layer, layers):
    rules = [header_rule(r'[^>"]*\.\./', "includes are written from server/, to show their layer")]
    if others := sorted(layers.keys() - layers[layer]):
        reason = f"{layer} may use only {', '.join(sorted(layers[layer]))}"
        # <net/if.h> is the system's, not the net layer's.
        rules.append(header_rule(rf"(?!net/if\.h>)({'|'.join(others)})/", reason))
    if layer in layers["room"]:
        rules += ROOM_RULES
    if layer == "service":
        rules += SERVICE_RULES
    return rules


def violations(server):
    """Each as "file:line: what: why"."""
    layers = read_layers(server)
    found = []
    for path in sorted([*server.rglob("*.h"), *server.rglob("*.cpp")]):
        name = path.relative_to(server).as_posix()
        layer = name.split("/")[0]
        if layer not in layers:
            found.append(f"{name}:1: {layer}: CMakeLists.txt has no such layer")
            continue
        code = code_of(path.read_text(encoding="utf-8"))
        if name in EXACT_FILES:
            code = EXACT_FUNCTION.sub("", code)
        for rule in rules_for(layer, layers):
            for match in re.finditer(rule.pattern, code):
                line = code.count("\n", 0, match.start()) + 1
                found.append(f"{name}:{line}: {match[0]}: {rule.reason}")
    return found
