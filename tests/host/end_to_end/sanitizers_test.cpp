// Tests what is said of sanitized plugins, and of a stack that is too small.
#include "common.hpp"

namespace {

#ifndef BENCHDOCK_SANITIZED  // The worker then has a sanitizer's runtime already.
class Sanitized : public ProductTest {
 protected:
  /// Builds a plugin with each sanitizer, and checks what loading it says.
  void expect_advice(std::string const& compiler) const {
    write("p.c",
          "#include <benchdock/abi.h>\n"
          "BENCHDOCK_PLUGIN_NOTE(\"p\", \"1.0.0\");\n"
          "int count;\n"
          "bd_status benchdock_plugin_entry(bd_host const* host, bd_plugin* plugin) {\n"
          "  count += host->size;\n"
          "  return BD_OK;\n"
          "}\n");
    for (std::string const flag : {"address", "thread", "undefined"}) {
      if (!works({compiler, "-x", "c", "-O1", "-shared", "-fPIC", "-fsanitize=" + flag, "-I",
                  source_folder() / "sdk/include", "p.c", "-o", "p.so"}))
        GTEST_SKIP() << compiler << " cannot build with -fsanitize=" << flag;
      auto const said = Running(command({"validate", "p.so"}), folder()).wait();
      bool const loads = flag == "undefined" && compiler == "g++";
      EXPECT_THAT(said.out + said.err,
                  AllOf(HasSubstr("built with -fsanitize=" + flag),
                        HasSubstr(loads ? "its times say little"
                                  : compiler == "g++"
                                      ? "--env LD_PRELOAD=lib" + flag.substr(0, 1) + "san.so"
                                      : "-print-file-name=libclang_rt." + flag.substr(0, 1))));
    }
  }
};

TEST_F(Sanitized, APluginFromGccIsToldWhatToPreload) { expect_advice("g++"); }
TEST_F(Sanitized, APluginFromClangIsToldWhatToPreload) { expect_advice("clang++-19"); }

using Stack = ProductTest;

TEST_F(Stack, AnOverflowNamesTheLimit) {
  auto const results = execute(Words{"sh", "-c", "ulimit -s 1024; exec \"$@\"", "sh"} +
                                   command(running("stack/*") + Words{"--format", "json"}),
                               1)
                           .json();
  for (auto const* const id : {"stack/main", "stack/thread"}) {
    EXPECT_THAT(message_of(result_of(results, id)),
                AllOf(HasSubstr("overflowed the stack limit of 1"), HasSubstr("ulimit -s 8192")));
  }
  EXPECT_THAT(message_of(result_of(results, "stack/other")), Not(HasSubstr("stack")));
}
#endif

}  // namespace
