// Matches a map's keys against the known keys, and reports unknown and repeated ones.
#include "support/keys.hpp"

#include <algorithm>

#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {

Keys::Keys(Node const& map, std::string const& what, std::vector<std::string> const& known,
           Diagnostics& diagnostics)
    : diagnostics_(diagnostics) {
  for (auto const& [key, value] :
       fields_of(map, what + " as a map, with keys such as " + known[0])) {
    auto name = lower(key->text);
    std::ranges::replace(name, '-', '_');
    if (std::ranges::count(known, name) == 0) {
      diagnostics.add(key->location,
                      "unknown key " + in_quotes(key->text) + " in " + what + suggest(name, known));
    } else if (!values_.emplace(name, value).second) {
      diagnostics.add(key->location,
                      "the key " + in_quotes(name) + " is repeated; keep one of them");
    }
  }
}

NodePtr Keys::operator[](std::string const& key) const {
  auto const found = values_.find(key);
  return found == values_.end() ? nullptr : found->second;
}

}  // namespace benchdock::host
