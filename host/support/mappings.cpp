// A line of /proc/PID/maps is "START-END RIGHTS OFFSET DEVICE INODE PATH".
#include "support/mappings.hpp"

#include <sstream>

#include "support/files.hpp"
#include "support/text.hpp"

namespace benchdock::host {

std::vector<MemoryMap> memory_maps_of(pid_t process) {
  std::vector<MemoryMap> maps;
  for (auto const& line :
       split(read_if_present("/proc/" + std::to_string(process) + "/maps"), '\n')) {
    std::istringstream words(line);
    MemoryMap map;
    char dash = 0;
    std::string rights;
    std::string skipped;
    if (!(words >> std::hex >> map.start >> dash >> map.end >> rights >> map.offset >> skipped >>
          skipped))
      continue;
    std::getline(words >> std::ws, map.path);
    map.is_writable = rights.at(1) == 'w';
    map.is_executable = rights.at(2) == 'x';
    map.is_shared = rights.at(3) == 's';
    maps.push_back(std::move(map));
  }
  return maps;
}

}  // namespace benchdock::host
