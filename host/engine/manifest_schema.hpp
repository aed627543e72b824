// The JSON Schema of manifests, for editors.
#pragma once

#include <string>

namespace benchdock::host {

/// It describes the clean form; the reader also takes other letter case in keys.
std::string manifest_schema();

}  // namespace benchdock::host
