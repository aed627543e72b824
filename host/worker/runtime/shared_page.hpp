// Memory that a worker shares with a child.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <memory>

#include "support/files.hpp"

namespace benchdock::host {

/// It shows in the maps of both processes.
inline constexpr char const* shared_page_name = "benchdock-shared-page";

/// Returns a Page of zeros, and sets `file` to the descriptor through which the child maps it.
template <class Page>
std::shared_ptr<Page> make_shared_page(Descriptor& file) {
  file = Descriptor(::memfd_create(shared_page_name, MFD_CLOEXEC));
  auto* const memory =
      file && ::ftruncate(file.get(), sizeof(Page)) == 0
          ? ::mmap(nullptr, sizeof(Page), PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0)
          : MAP_FAILED;
  if (memory == MAP_FAILED)
    throw std::runtime_error(with_errno("cannot share memory with a child"));
  return {static_cast<Page*>(memory), [](Page* page) { ::munmap(page, sizeof *page); }};
}

}  // namespace benchdock::host
