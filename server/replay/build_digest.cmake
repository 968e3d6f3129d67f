# Run as a script, it writes OUTPUT: a source file that defines `build_digest()` from SOURCES.
set(digests "")
foreach(source IN LISTS SOURCES)
  file(SHA256 ${source} digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA256 digest "${digests}")
string(SUBSTRING ${digest} 0 12 digest)
file(WRITE ${OUTPUT} "#include <string_view>
namespace camrig {
std::string_view build_digest() { return \"${digest}\"; }
}
")
