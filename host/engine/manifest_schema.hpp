// The JSON Schema of manifests, for editors.
#pragma once

#include <string>

namespace benchdock::host {

/// Returns the schema as JSON text. It allows only the usual spelling of keys, although the
/// manifest reader also accepts other letter case.
std::string manifest_schema();

}  // namespace benchdock::host
