// Links a file again for each of its layouts.
#pragma once

#include "builds/layouts/bundle.hpp"
#include "builds/layouts/link_command.hpp"

namespace benchdock::host {

struct LinkedLayouts {
  FileLayouts packed;   // with nothing but the files
  std::string warning;  // if too little of the code has moved
};

/// Links `count` layouts, from number `first` on. The command is as Relinker needs it. Throws
/// InputError.
LinkedLayouts link_layouts(LinkCommand const& command, std::size_t first, std::size_t count,
                           bool keeps_as_linked);

}  // namespace benchdock::host
