// Describes the keys of manifests, for editors and for the manual.
#pragma once

#include "support/scalar.hpp"

namespace benchdock::host {

/// Returns the schema as JSON text. It allows only the usual spelling of keys, although the
/// manifest reader also accepts other letter case.
std::string manifest_schema();

/// Returns each place in a manifest, with the name and the meaning of each key that it may hold.
Named<Named<std::string>> manifest_keys_by_place();

}  // namespace benchdock::host
