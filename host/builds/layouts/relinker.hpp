// Repeats a link, with the same objects in other layouts.
#pragma once

#include "builds/layouts/link_command.hpp"
#include "builds/layouts/object_file.hpp"
#include "support/scratch_folder.hpp"

namespace benchdock::host {

/// All functions throw InputError if a tool fails.
class Relinker {
 public:
  /// Does the work that all layouts share: it compiles any sources, unpacks static libraries, and
  /// runs link-time optimisation. The command must have been run already.
  explicit Relinker(LinkCommand command);

  /// Links one layout, and returns its file, which lasts as long as this object. The file has the
  /// build id of the command's own output, and no debug information. Several threads may call this.
  Path link(std::size_t layout) const;

  /// Returns the functions that cannot take every offset, as they ask for more alignment.
  std::set<std::string> aligned_functions() const;

 private:
  /// One word of the command. An object file is its own only member.
  struct Input {
    LinkWord word;
    std::vector<ObjectFile> members;
  };

  void compile_sources();
  void read_members(std::set<std::string> const& linked_functions);
  void optimise_once();
  std::vector<std::string> texts() const;
  std::string place(Input const& input, Path const& folder, std::size_t layout) const;

  ScratchFolder scratch_;
  std::vector<Input> inputs_;
  std::string build_id_;
};

}  // namespace benchdock::host
