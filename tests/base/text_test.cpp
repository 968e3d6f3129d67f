#include "base/text.h"

#include <array>

#include <gtest/gtest.h>

namespace camrig {
namespace {

TEST(Text, ControlCharactersAndBrokenBytesCannotReachALogLine) {
  EXPECT_EQ(printable("a\nb\x1b[0m"), "a\\x0ab\\x1b[0m");
  EXPECT_EQ(printable("\xff\xc3"), "\\xff\\xc3");
  EXPECT_EQ(printable("\xc2\x9b"), "\\xc2\\x9b");  // The one-character form of ESC [.
  EXPECT_EQ(printable("Müller 🎥"), "Müller 🎥");
}

TEST(Text, WhatIsPrintableDependsOnNeitherLengthNorSecrets) {
  EXPECT_TRUE(is_printable(""));
  EXPECT_TRUE(is_printable(std::string(1000, 'a')));
  EXPECT_TRUE(is_printable("camrig_token_0123456789abcdef"));
  EXPECT_FALSE(is_printable("a\n"));
  EXPECT_FALSE(is_printable("caf\xe9"));
}

TEST(Text, LongTextIsCutBetweenCharacters) {
  EXPECT_EQ(printable("ééé", 3), "éé...");
}

TEST(Text, ANameIsAnyShortPrintableUtf8) {
  EXPECT_TRUE(check_name("name", "<img onerror=x> ../é"));
  EXPECT_TRUE(check_name("name", std::string(128, 'a')));
  EXPECT_FALSE(check_name("name", std::string(129, 'a')));
  EXPECT_FALSE(check_name("name", ""));
  EXPECT_FALSE(check_name("name", "a\tb"));
  EXPECT_FALSE(check_name("name", "\xc0\xaf"));      // Overlong.
  EXPECT_FALSE(check_name("name", "\xed\xa0\x80"));  // A surrogate.
}

TEST(Text, OnlyALikelyCorrectionIsSuggested) {
  constexpr std::array<std::string_view, 3> kKnown{"distance", "height", "lens.fov"};
  EXPECT_EQ(did_you_mean("distnace", kKnown), "; did you mean 'distance'?");
  EXPECT_EQ(did_you_mean("HEIGHT", kKnown), "; did you mean 'height'?");
  EXPECT_EQ(did_you_mean("fov", kKnown), "; did you mean 'lens.fov'?");
  EXPECT_EQ(did_you_mean("colour", kKnown), "");
}

}  // namespace
}  // namespace camrig
