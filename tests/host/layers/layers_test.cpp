// The rules between the host's layers: what each may include, and what each program links.
#include <regex>
#include <set>

#include "support/product.hpp"

namespace product {
namespace {

using Names = std::set<std::string>;
using testing::HasSubstr;
using testing::Not;

/// What each layer may include besides itself. This is the table in docs/architecture.md.
std::map<std::string, Names> allowed_includes() {
  std::map<std::string, Names> allowed{
      {"protocol", {}},
      {"worker", {"protocol"}},
      {"supervisor", {"protocol"}},
      {"planning", {}},
      {"stats", {}},
      {"verdict", {"stats"}},
      {"analysis", {"stats", "verdict"}},
      {"store", {}},
      {"report", {"analysis"}},
      {"builds", {}},
      {"sides", {"builds", "planning"}},
      {"reach", {"builds", "sides"}},
      {"profiler", {}},
      {"engine",
       {"protocol", "supervisor", "planning", "stats", "analysis", "store", "builds", "sides",
        "profiler", "reach", "verdict"}},
      {"cli", {"engine", "report", "store"}}};
  for (auto& [layer, names] : allowed) names.insert({"support", "model"});
  allowed["model"] = {"support"};
  allowed["support"] = {};
  return allowed;
}

std::vector<Path> sources_under(Path const& folder) {
  std::vector<Path> files;
  for (auto const& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.path().extension() == ".cpp" || entry.path().extension() == ".hpp")
      files.push_back(entry);
  }
  return files;
}

class Layers : public ProductTest {
 protected:
  /// Returns the command with which the build compiles that layer, without its input and output.
  static std::string compile_command(std::string const& layer) {
    for (auto const& entry : Json::parse(read_text(build() / "compile_commands.json"))) {
      std::string const command = entry.at("command");
      if (command.find("benchdock_" + layer + ".dir/") != std::string::npos)
        return command.substr(0, command.rfind(" -o "));
    }
    throw std::runtime_error("the build has no layer " + layer);
  }

  static Path build() { return program().parent_path().parent_path(); }
};

TEST_F(Layers, EveryFolderIsALayerThatSeesOnlyWhatItMayUse) {
  auto const allowed = allowed_includes();
  std::string probe;
  for (auto const& entry : std::filesystem::directory_iterator(source_folder() / "host")) {
    if (!entry.is_directory() || sources_under(entry).empty()) continue;
    auto const layer = entry.path().filename().string();
    ASSERT_TRUE(allowed.contains(layer)) << "host/" << layer << " is not in the table";
    auto const header = sources_under(entry).front().lexically_relative(source_folder() / "host");
    probe += "#if __has_include(\"" + header.string() + "\")\n" + layer + "\n#endif\n";
  }
  write("probe.cpp", probe);
  for (auto [layer, expected] : allowed) {
    expected.insert(layer);
    std::istringstream out(execute({"sh", "-c", compile_command(layer) + " -E -P probe.cpp"}).out);
    EXPECT_EQ(Names(std::istream_iterator<std::string>(out), {}), expected) << layer;
  }
}

TEST_F(Layers, AWrongIncludeFailsTheBuild) {
  write("wrong.cpp", "#include \"cli/exit_codes.hpp\"\n");
  execute({"sh", "-c", compile_command("cli") + " -fsyntax-only wrong.cpp"});
  EXPECT_THAT(execute({"sh", "-c", compile_command("engine") + " -fsyntax-only wrong.cpp"}, 1).err,
              HasSubstr("cli/exit_codes.hpp"));
}

TEST_F(Layers, NoIncludeClimbsOutOfItsFolder) {
  for (auto const& file : sources_under(source_folder() / "host"))
    EXPECT_THAT(read_text(file), Not(HasSubstr("#include \".."))) << file;
}

TEST_F(Layers, TheWorkerLinksOnlyTheCAndCppRuntimes) {
  std::regex const needed(R"(NEEDED.*\[(.*)\])");
  for (char const* const file : {"benchdock-worker", "in_process.so"}) {
    auto const text = execute({"readelf", "--dynamic", build() / "lib/benchdock" / file}).out;
    Words const libraries(std::sregex_token_iterator(text.begin(), text.end(), needed, 1), {});
    EXPECT_THAT(libraries, testing::Contains("libc.so.6"));
    // clang's sanitizers bring libresolv, which is part of glibc.
    EXPECT_THAT(
        libraries,
        testing::Each(testing::MatchesRegex(
            R"((ld-linux.*|lib(c|m|dl|pthread|rt|resolv|gcc_s|stdc\+\+|c\+\+|c\+\+abi))\.so.*)")));
  }
}

TEST_F(Layers, OnlyTheWorkerLinksTheCodeThatLoadsPlugins) {
  constexpr char const* mark = "it does not export benchdock_plugin_entry";
  EXPECT_NE(read_text(build() / "lib/benchdock/benchdock-worker").find(mark), std::string::npos);
  EXPECT_EQ(read_text(program()).find(mark), std::string::npos);
}

TEST_F(Layers, TheProgramFindsItsWorkerUnderAPrefixWithASpaceAndNamesAMissingOne) {
  auto const prefix = folder() / "my tools";
  create_directories(prefix / "bin");
  copy(program(), prefix / "bin");
  Words const check{prefix / "bin/benchdock", "check", "--plugin", test_plugin("sorting")};
  EXPECT_THAT(execute(check, 1).err,
              HasSubstr((prefix / "lib/benchdock/benchdock-worker").string()));
  create_directories(prefix / "lib");
  copy(build() / "lib/benchdock", prefix / "lib/benchdock");
  EXPECT_THAT(execute(check).out, HasSubstr("6 ok"));
}

}  // namespace
}  // namespace product
