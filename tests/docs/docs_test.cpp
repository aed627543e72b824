// The manual is run: a block whose first line names a file is saved, and a `sh` block is executed.
#include <regex>

#include "support/product.hpp"

namespace {

class Manual : public product::ProductTest {
 protected:
  /// Returns what the commands printed.
  std::string follow(std::string const& page) const {
    auto const text = product::read_text(product::source_folder() / page);
    std::string printed;
    for (auto start = text.find("```"); start != std::string::npos;) {
      auto const body = text.find('\n', start) + 1;
      auto const end = text.find("```", body);
      auto const block = text.substr(body, end - body);
      std::smatch file;
      if (std::regex_search(block, file, std::regex("^(//|#) (\\w+\\.\\w+)\n"))) {
        write(file[2], block);
      } else if (text.substr(start, body - start) == "```sh\n") {
        printed += shell(block);
      }
      start = text.find("```", end + 3);
    }
    return printed;
  }

  std::string shell(std::string const& commands) const {
    return execute({"bash", "-ec", "export PATH=$0:$PATH CPATH=$1/sdk/include\n" + commands,
                    product::program().parent_path(), product::source_folder()})
        .out;
  }
};

using testing::HasSubstr;

TEST_F(Manual, TheTutorialWorks) {
  EXPECT_THAT(follow("docs/tutorial.md"), HasSubstr("against linear"));
}
TEST_F(Manual, TheSdkReferenceWorks) {
  EXPECT_THAT(follow("docs/sdk.md"), HasSubstr("{\"total\": 3.5}"));
}
TEST_F(Manual, TheCommandsWork) {
  EXPECT_THAT(follow("docs/commands.md"), HasSubstr("{\"sum\": [["));
}
TEST_F(Manual, TheManifestWorks) {
  EXPECT_THAT(follow("docs/manifests.md"), HasSubstr("size:8192"));
}
TEST_F(Manual, ThePluginInCWorks) { EXPECT_THAT(follow("docs/abi.md"), HasSubstr("1 ok")); }

TEST_F(Manual, TheReadmeShowsTheSortingExampleAsItIs) {
  auto const read_source = [](char const* path) {
    return product::read_text(product::source_folder() / path);
  };
  EXPECT_THAT(read_source("README.md"), HasSubstr(read_source("examples/sorting.cpp")));
}

TEST_F(Manual, TheCompressionExampleWorks) {
  if (!std::filesystem::exists("/usr/include/zstd.h") ||
      !std::filesystem::exists("/usr/include/zlib.h")) {
    GTEST_SKIP() << "zlib1g-dev or libzstd-dev is not installed";
  }
  EXPECT_THAT(shell("c++ -std=c++17 -shared -fPIC \"$1/examples/compression.cpp\" -lz -lzstd -o "
                    "c.so; benchdock check --plugin c.so"),
              HasSubstr("4 ok"));
}

}  // namespace
