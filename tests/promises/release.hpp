// The fixture that runs the current program on what an earlier release left in tests/data.
#pragma once

#include "support/product.hpp"

namespace product {

/// One line of a file in a release's commands/ folder.
struct CommandLine {
  int exit_code = 0;
  Words arguments;
  std::string kept_output;  // the file with what the release printed; empty if there is none
};

/// The parameter is the name of a release's folder. Each test works in a copy of that folder, in
/// which baseline/ has the plugin built on the release's headers and candidate/ has the plugin
/// built on the current ones.
class Release : public ProductTest, public testing::WithParamInterface<std::string> {
 protected:
  Release();

  /// Copies the build "frozen" or "recompiled" of the release's plugin into the folder `side`.
  void place_plugin(std::string const& build, std::string const& side) const;

  /// Reads commands/NAME.txt. Commands that need CUDA or x86-64 are left out of other builds.
  std::vector<CommandLine> command_lines(std::string const& name) const;

  /// Runs the command, and expects the exit code that the release gave.
  Finished replay(CommandLine const& line) const;

  Json read_json(std::string const& name) const { return Json::parse(read(name)); }
};

Words split(std::string const& text, char separator);

/// Expects every value of `kept` at the same place in `current`, whose objects may have more keys.
void expect_same_values(Json const& kept, Json const& current, std::string const& place);

/// Expects every field of `kept` in `current` with the same JSON type, whatever its value. Fields
/// that only some machines or some runs have may be missing.
void expect_same_fields(Json const& kept, Json const& current, std::string const& place);

}  // namespace product
