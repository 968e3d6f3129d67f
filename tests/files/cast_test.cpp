#include "files/cast.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace camrig {
namespace {

TEST(Cast, ANameThatOnlyLooksTheSameIsExplained) {
  const std::string composed = "Zo\u00eb";
  const std::string decomposed = "Zoe\u0308";
  EXPECT_THAT(hint_on_name(composed, {decomposed, "hero"}), testing::HasSubstr("NFD"));
  EXPECT_THAT(hint_on_name(decomposed, {composed, "hero"}), testing::HasSubstr("NFD"));
  EXPECT_EQ(hint_on_name("Hero", {decomposed, "hero"}), "; did you mean 'hero'?");
}

}  // namespace
}  // namespace camrig
