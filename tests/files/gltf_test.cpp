#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>
#include <vector>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "files/exports/gltf_file.h"

namespace camrig {
namespace {

TEST(GltfKeys, TimesStillRiseAndNoCutIsBlendedWhereFramesAreCloserThanSinglePrecision) {
  // From 2^17 s, times in single precision are 1/64 s apart.
  for (const double fps : {24.0, 59.94, 240.0}) {
    GltfKeys keys;
    for (std::uint32_t frame = 0; frame < 1000; ++frame) {
      const std::uint32_t shot = frame / 25;
      keys.add(131072 + (frame / fps), {.position = {shot, 0, 0}, .cut = shot});
    }
    const std::vector<float>& times = keys.times();
    EXPECT_EQ(std::ranges::adjacent_find(times, std::greater_equal()), times.end());
    int cuts = 0;
    for (std::size_t key = 1; key < times.size(); ++key) {
      if (keys.translations()[key] != keys.translations()[key - 1]) {
        EXPECT_EQ(times[key] - times[key - 1], 1.0F / 64);
        ++cuts;
      }
    }
    EXPECT_EQ(cuts, 39);
  }
}

TEST(GltfFile, OnlyALensThatChangesIsAnimated) {
  std::vector<GltfNode> nodes{{.name = "prime", .aspect = 1}, {.name = "zoom", .aspect = 1}};
  for (const double time : {0, 1, 2}) {
    nodes[0].keys.add(time, {.fov = 1});
    nodes[1].keys.add(time, {.fov = 1 - (time / 4)});
  }
  const std::string path = fmt::format("{}lens-{}.gltf", testing::TempDir(), getpid());
  auto output = OutputFile::create(path);
  ASSERT_TRUE(output && write_gltf(nodes, GltfContainer::Json, *output) && output->commit());
  const auto gltf = nlohmann::json::parse(std::ifstream(path));
  std::filesystem::remove(path);

  EXPECT_EQ(gltf.at("extensionsUsed").dump(), R"(["KHR_animation_pointer"])");
  const auto& channels = gltf.at("animations").at(0).at("channels");
  ASSERT_EQ(channels.size(), 5);
  EXPECT_EQ(channels.at(4).at("target").dump(),
            R"({"extensions":{"KHR_animation_pointer":{"pointer":"/cameras/1/perspective/yfov"}},)"
            R"("path":"pointer"})");
  // The buffer ends with the lens's keys: 1, 0.75 and 0.5, which are these bytes in base64.
  EXPECT_TRUE(gltf.at("buffers").at(0).value("uri", "").ends_with("AACAPwAAQD8AAAA/"));
}

}  // namespace
}  // namespace camrig
