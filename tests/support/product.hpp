// For end-to-end tests: the built program, run as a user would in an empty folder.
#pragma once

#include <gmock/gmock.h>
#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>

namespace product {

using Json = nlohmann::json;
using Path = std::filesystem::path;
using Words = std::vector<std::string>;

struct Finished {
  int code = 0;  // minus the signal, if one ended it
  std::string out;
  std::string err;

  Json json() const { return Json::parse(out); }
};

/// A command that has been started, in a process group of its own. The destructor kills it.
class Running {
 public:
  Running(Words const& command, Path const& folder);
  Running(Running const&) = delete;
  Running& operator=(Running const&) = delete;
  ~Running();

  pid_t id() const { return id_; }
  Finished wait();

 private:
  pid_t id_ = 0;
  std::string streams_;  // the start of two files' names
};

Path program();
Path source_folder();
inline Path build_folder() { return program().parent_path().parent_path(); }

/// The file of a plugin that add_test_plugin builds.
std::string test_plugin(std::string const& name);

std::string read_text(Path const& path);
Words lines_of(std::string const& text);

/// Polls for up to a minute. False if the condition never held.
bool eventually(std::function<bool()> const& condition);

/// The result with that id (and side). Throws if there is none.
Json const& result_of(Json const& results, std::string const& id, std::string const& side = "");

class ProductTest : public testing::Test {
 protected:
  ProductTest();
  ~ProductTest() override;

  Path const& folder() const { return folder_; }
  Path write(std::string const& name, std::string const& bytes) const;
  std::string read(std::string const& name) const { return read_text(folder_ / name); }
  bool exists(std::string const& name) const { return std::filesystem::exists(folder_ / name); }

  /// With `variables` such as "NAME=VALUE".
  static Words command(Words const& arguments, Words const& variables = {});

  /// Each expects that exit code, and shows the output if it is another.
  Finished execute(Words const& command, int code = 0) const;
  Finished benchdock(Words const& arguments, int code = 0, Words const& variables = {}) const;

  /// Whether the command is there, and exits with 0.
  bool works(Words command) const;

  /// The results of a run, check or compare, with a short --time unless one is given.
  Json measure(Words arguments, int code = 0, Words const& variables = {}) const;

 private:
  Path folder_;
};

}  // namespace product
