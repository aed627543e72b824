// Finds the user's cache folder.
#pragma once

#include "support/files.hpp"

namespace benchdock::host {

/// Makes the folder `inside` the user's cache, and returns it. Throws InputError.
Path make_in_user_cache(Path const& inside);

}  // namespace benchdock::host
