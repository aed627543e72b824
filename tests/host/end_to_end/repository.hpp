// A fixture with a git repository whose plugin reports a made-up time: the number in cost.h.
#pragma once

#include <map>

#include "priced.hpp"

class RepositoryTest : public PricedTest {
 protected:
  RepositoryTest() {
    create_directory(folder() / top);
    git({"init", "--initial-branch=main"});
  }

  Words environment() const {
    return {"-C", folder() / current, "XDG_CACHE_HOME=" + (folder() / "the cache").string(),
            "GIT_CONFIG_GLOBAL=/dev/null"};
  }

  /// Returns the first line of git's output.
  std::string git(Words const& words) const {
    auto const out =
        execute(Words{"env"} + environment() +
                Words{"git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c",
                      "protocol.file.allow=always"} +
                words)
            .out;
    return out.substr(0, out.find('\n'));
  }

  void edit(std::string const& name, std::string const& text) const {
    write(current + "/" + name, text);
  }
  void set_cost(std::string const& cost) const { edit("cost.h", "#define COST " + cost + "\n"); }

  std::string commit(std::string const& subject = "Change") const {
    git({"add", "--all"});
    git({"commit", "--allow-empty", "--message", subject});
    return git({"rev-parse", "HEAD"});
  }

  void add_source() const {
    set_cost("1000");
    edit("suite.c",
         "#include \"cost.h\"\n" + read_text(source_folder() / "tests/host/fixtures/priced.c"));
  }

  /// The Makefile does not know that suite.c includes cost.h.
  void add_make_project(std::string const& more_keys = "") const {
    add_source();
    edit("Makefile", "suite.so: suite.c\n\t$(CC) -O1 -shared -fPIC suite.c -o $@\n");
    edit("benchdock.yaml", "build: {command: make, layouts: 1" + more_keys + "}\n");
  }

  void add_cmake_project(std::string const& more = "") const {
    add_source();
    edit(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.22)\nproject(suite C)\nfind_package(benchdock REQUIRED)\n"
        "benchdock_add_plugin(suite SOURCES suite.c LAYOUTS 1)\n" +
            more);
  }

  Finished here(Words const& arguments, int code, Words const& variables = {}) const {
    return benchdock(arguments + Words{"--time", "10ms"}, code, environment() + variables);
  }

  Json results_of(Words const& arguments, int code = 0) const {
    return here(arguments + Words{"--format", "json"}, code).json();
  }

  /// Returns the ratio of the last comparison.
  double ratio_of(Words const& sides) const {
    return results_of(Words{"compare", "--fail-on", "none"} + sides)["comparisons"]
        .back()["ratio"]["estimate"];
  }

  /// Returns the time of change and the bytes of all in the repository, .git included.
  std::map<Path, std::string> state() const {
    std::map<Path, std::string> files;
    for (auto const& entry : std::filesystem::recursive_directory_iterator(folder() / top)) {
      files[entry.path()] = std::to_string(entry.last_write_time().time_since_epoch().count()) +
                            (entry.is_regular_file() ? read_text(entry.path()) : "");
    }
    return files;
  }

  std::string const top = "my project";
  std::string current = top;  // the folder that commands run in
};
