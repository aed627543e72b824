// Reads a map whose keys are the manifest's own, in any letter case.
#pragma once

#include <map>

#include "support/node.hpp"

namespace benchdock::host {

class Keys {
 public:
  /// Throws a Problem unless it is a map. Unknown and repeated keys are collected. `what` names
  /// the map in messages.
  Keys(Node const& map, std::string const& what, std::vector<std::string> const& known,
       Diagnostics& diagnostics);

  /// Null if the key is absent.
  NodePtr operator[](std::string const& key) const;

  /// Calls `reader(value)` if the key is present, and collects the problem that it throws.
  template <class Reader>
  void read(std::string const& key, Reader&& reader) const {
    if (auto const value = (*this)[key]) diagnostics_.attempt([&] { reader(value); });
  }

 private:
  std::map<std::string, NodePtr> values_;
  Diagnostics& diagnostics_;
};

}  // namespace benchdock::host
