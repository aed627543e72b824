// The limit for any sum: a loop that only reads the bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

/// The exclusive or of all words. Each array has `size` of them, a multiple of 128.
std::uint32_t read_all(std::span<void const* const> arrays, std::size_t size);
