// Tests what each compiler makes of keep().
#include "support/product.hpp"

namespace {

class Keep : public product::ProductTest, public testing::WithParamInterface<char const*> {
 protected:
  void SetUp() override {
    if (!works({GetParam(), "--version"})) GTEST_SKIP() << GetParam() << " is not installed";
  }

  std::string compile(std::string const& file, product::Words words) const {
    words.insert(words.begin(), {GetParam(), "-std=c++17", "-Wall", "-Wextra", "-Werror", "-I",
                                 product::source_folder() / "sdk/include",
                                 product::source_folder() / "tests/sdk/keep" / file});
    return execute(words).out;
  }
};

TEST_P(Keep, LoadsAndStoresOfEveryKindOfValueHappen) {
  for (auto const* const level : {"-O0", "-O2"}) {
    compile("kinds.cpp", {level, "-o", "kinds"});
    bool const is_emulated = GetParam() == std::string(CXX_COMPILER) && *EMULATOR != '\0';
    execute({is_emulated ? EMULATOR : "env", folder() / "kinds"});
  }
}

TEST_P(Keep, ALocalStaysOffTheStack) {
  for (auto const* const level : {"-O1", "-O2"}) {
    EXPECT_THAT(compile("locals.cpp", {level, "-S", "-o", "-"}),
                testing::Not(testing::ContainsRegex("\\(%r[sb]p\\)|\\[sp")));
  }
}

INSTANTIATE_TEST_SUITE_P(Compilers, Keep, testing::Values(CXX_COMPILER, "clang++-19"));

}  // namespace
