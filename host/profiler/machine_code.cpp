// objdump does the disassembling, as it knows every instruction that the user's assembler does.
#include "profiler/machine_code.hpp"

#include <fmt/format.h>

#include "profiler/mapped_elf.hpp"
#include "support/digest.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Takes the addresses out of an instruction such as "mov 0x2ed5(%rip),%eax  # 4010 <table>" or
/// "call 1139 <step>". Numbers within `image` are addresses too, in a file that is loaded at a
/// fixed one.
std::string without_addresses(std::string text, std::pair<std::uint64_t, std::uint64_t> image) {
  text = text.substr(0, text.find(" # "));
  if (auto const target = text.find(" <"); target != std::string::npos)
    text.resize(text.find_last_of(" \t,", target - 1) + 1);
  for (auto at = text.find("0x"); at != std::string::npos; at = text.find("0x", at + 1)) {
    char* end = nullptr;
    auto const number = std::strtoull(text.c_str() + at, &end, 16);
    if (!std::string_view(end).starts_with("(%rip)") &&
        (number < image.first || number >= image.second))
      continue;
    auto const start = at - (at > 0 && text[at - 1] == '-' ? 1 : 0);
    text.erase(start, end - text.c_str() - start);
  }
  return std::string(trim(text));
}

}  // namespace

std::string digest_of_code(Path const& file, FunctionSymbol const& function) {
  auto const segments = segments_of(map_elf(file).get(), PT_LOAD);
  std::pair<std::uint64_t, std::uint64_t> image;
  if (!segments.empty() && segments.front().p_vaddr > 0)
    image = {segments.front().p_vaddr, segments.back().p_vaddr + segments.back().p_memsz + 1};
  Digest digest;
  for (auto const& line :
       split(output_of({"objdump", "--disassemble", "--no-show-raw-insn",
                        fmt::format("--start-address={}", function.address),
                        fmt::format("--stop-address={}", function.address + function.size),
                        absolute(file)}),
             '\n')) {
    auto const start = line.find(":\t");
    if (start == std::string::npos) continue;
    auto const instruction = without_addresses(line.substr(start + 2), image);
    if (instruction.find("nop") == std::string::npos && !instruction.ends_with("%ax,%ax"))
      digest.add(instruction);
  }
  return digest.hex();
}

}  // namespace benchdock::host
