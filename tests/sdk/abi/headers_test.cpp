// What the compiler says of the SDK's headers and of their misuse.
#include "support/product.hpp"

namespace {

class Headers : public product::ProductTest {
 protected:
  std::string compile(product::Words words, std::string const& file, int code) const {
    words.insert(words.begin(),
                 {CXX_COMPILER, "-fsyntax-only", "-I", product::source_folder() / "sdk/include"});
    words.push_back(product::source_folder() / file);
    return execute(words, code).err;
  }
};

TEST_F(Headers, TheCHeadersSuitEveryStandard) {
  for (std::string const standard : {"c11", "c17", "c++11", "c++20"}) {
    compile({"-std=" + standard, "-Wall", "-Wextra", "-pedantic", "-Werror", "-x",
             standard[1] == '+' ? "c++" : "c"},
            "sdk/include/benchdock/abi_programs.h", 0);
  }
}

TEST_F(Headers, AMisuseGivesOneErrorInTheSdksOwnWords) {
  for (int misuse = 1; misuse <= 5; ++misuse) {
    auto const said = compile({"-std=c++17", "-DMISUSE=" + std::to_string(misuse)},
                              "tests/sdk/abi/misuse.cpp", 1);
    EXPECT_THAT(said, testing::ContainsRegex("error: static.assert[^\n]*benchdock: "));
    EXPECT_EQ(said.find(" error: "), said.rfind(" error: ")) << said;
  }
}

}  // namespace
