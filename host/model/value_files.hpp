// A parameter's value may stand for a file. Ids show the value, and the work gets the file's path.
#pragma once

#include <map>

#include "support/files.hpp"
#include "support/scalar.hpp"

namespace benchdock::host {

/// The whole path that each value of one parameter stands for.
using ValueFiles = std::map<std::string, Path>;

/// Returns the parameters with a path in place of each value that stands for a file.
inline Params with_files(Params params, Named<ValueFiles> const& files) {
  for (auto& [name, value] : params) {
    auto const* const own = find_named(files, name);
    if (own != nullptr && own->contains(to_text(value))) value = own->at(to_text(value)).string();
  }
  return params;
}

}  // namespace benchdock::host
