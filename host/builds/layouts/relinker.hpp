// Repeats a link, with the same objects in other layouts.
#pragma once

#include "builds/layouts/link_command.hpp"
#include "builds/layouts/object_file.hpp"
#include "support/scratch_folder.hpp"

namespace benchdock::host {

/// All functions throw InputError if a tool fails.
class Relinker {
 public:
  /// The command must have been run already, and comes from with_native_objects. If it still has
  /// intermediate code, each layout is optimised again, and only a spacer shifts that code.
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

  void read_members(std::set<std::string> const& linked_functions);
  std::string place(Input const& input, Path const& folder, std::size_t layout) const;

  ScratchFolder scratch_;
  std::vector<Input> inputs_;
  std::string build_id_;
};

}  // namespace benchdock::host
