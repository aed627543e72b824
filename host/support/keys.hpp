// Reads a map whose keys come from a fixed list, such as a manifest's `settings`. Letter case does
// not matter in a key, and - may stand for _.
#pragma once

#include <map>

#include "support/node.hpp"

namespace benchdock::host {

class Keys {
 public:
  /// Throws a Diagnostic if `map` is not a map. Unknown and repeated keys go to `diagnostics`.
  /// `what` names the map in messages.
  Keys(Node const& map, std::string const& what, std::vector<std::string> const& known,
       Diagnostics& diagnostics);

  /// Returns the key's value, or null if the key is absent.
  NodePtr operator[](std::string const& key) const;

  /// Calls `reader(value)` if the key is present, and collects any Diagnostic that `reader` throws.
  template <class Reader>
  void read(std::string const& key, Reader&& reader) const {
    if (auto const value = (*this)[key]) diagnostics_.attempt([&] { reader(value); });
  }

 private:
  std::map<std::string, NodePtr> values_;
  Diagnostics& diagnostics_;
};

}  // namespace benchdock::host
