// libdw works out the rule for each address, which is slow, so the rules are kept in a simple form.
#include "profiler/unwinder.hpp"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <unordered_map>

#include "profiler/mapped_elf.hpp"
#include "support/mappings.hpp"

namespace benchdock::host {

/// An address, as an offset from a register or from the frame's canonical address (CFA).
struct StackLocation {
  enum class Base { none, cfa, sp, fp } base = Base::none;
  std::int64_t offset = 0;
  bool is_indirect = false;
};

/// Says how to find a frame's caller. The default follows the frame pointer.
struct FrameRule {
  StackLocation cfa{StackLocation::Base::fp, 16};
  StackLocation return_address{StackLocation::Base::cfa, -8};
  StackLocation saved_fp{StackLocation::Base::cfa, -16};
  bool is_outermost = false;
};

namespace {

constexpr std::size_t max_depth = 200;

StackLocation location_of(Dwarf_Op const* ops, std::size_t count) {
  StackLocation location;
  auto const base_for = [](Dwarf_Word number) {
    return number == dwarf_sp   ? StackLocation::Base::sp
           : number == dwarf_fp ? StackLocation::Base::fp
                                : StackLocation::Base::none;
  };
  for (auto const& op : std::span(ops, count)) {
    if (op.atom == DW_OP_call_frame_cfa) {
      location.base = StackLocation::Base::cfa;
    } else if (op.atom == DW_OP_bregx) {
      location = {base_for(op.number), static_cast<std::int64_t>(op.number2)};
    } else if (op.atom >= DW_OP_breg0 && op.atom <= DW_OP_breg31) {
      location = {base_for(op.atom - DW_OP_breg0), static_cast<std::int64_t>(op.number)};
    } else if (op.atom == DW_OP_plus_uconst) {
      location.offset += static_cast<std::int64_t>(op.number);
    } else if (op.atom == DW_OP_deref) {
      location.is_indirect = true;
    } else {
      // Only a stub in the procedure linkage table has such a rule, and it has pushed nothing.
      return {StackLocation::Base::sp, 8};
    }
  }
  return location;
}

/// Reads a stack a page at a time.
class StackReader {
 public:
  explicit StackReader(pid_t process) : process_(process) {}

  std::uint64_t word_at(std::uint64_t address) {
    auto const start = address / sizeof page_ * sizeof page_;
    if (std::exchange(start_, start) != start)
      size_ = read_memory(process_, start, page_.data(), sizeof page_);
    return address - start < size_ ? page_[(address - start) / sizeof(std::uint64_t)] : 0;
  }

 private:
  pid_t process_;
  std::uint64_t start_ = 1;
  std::size_t size_ = 0;
  std::array<std::uint64_t, 512> page_{};
};

/// Moves the registers to the caller's frame. Returns false if there is none.
bool step_out(FrameRule const& rule, StackReader& stack, FrameRegisters& registers) {
  std::uint64_t cfa = 0;
  auto const evaluate = [&](StackLocation const& location) {
    using enum StackLocation::Base;
    auto const base = location.base == sp ? registers.sp : location.base == fp ? registers.fp : 0;
    return base + location.offset;
  };
  auto const saved_at = [&](StackLocation const& location, std::uint64_t unchanged) {
    if (location.base == StackLocation::Base::none) return unchanged;
    return stack.word_at(evaluate(location) +
                         (location.base == StackLocation::Base::cfa ? cfa : 0));
  };
  if (rule.is_outermost || rule.cfa.base == StackLocation::Base::none) return false;
  cfa = rule.cfa.is_indirect ? stack.word_at(evaluate(rule.cfa)) : evaluate(rule.cfa);
  if (cfa < registers.sp) return false;
  registers = {saved_at(rule.return_address, registers.link), cfa,
               saved_at(rule.saved_fp, registers.fp)};
  return registers.pc != 0;
}

}  // namespace

/// The call frame information of one file.
class Unwinder::FrameTable {
 public:
  explicit FrameTable(Path const& path) : elf_(map_elf(path)) {}

  std::uint64_t address_of(std::uint64_t offset) const {
    for (auto const& segment : segments_) {
      if (offset - segment.p_offset < segment.p_filesz)
        return offset - segment.p_offset + segment.p_vaddr;
    }
    return offset;
  }

  FrameRule const& rule_at(std::uint64_t address) {
    auto const [entry, is_new] = rules_.try_emplace(address);
    Dwarf_Frame* frame = nullptr;
    if (!is_new || !information_ || ::dwarf_cfi_addrframe(information_.get(), address, &frame) != 0)
      return entry->second;
    std::unique_ptr<void, void (*)(void*)> const owner(frame, std::free);
    auto& rule = entry->second;
    std::array<Dwarf_Op, 3> room{};
    Dwarf_Op* ops = nullptr;
    std::size_t count = 0;
    if (::dwarf_frame_cfa(frame, &ops, &count) == 0) rule.cfa = location_of(ops, count);
    if (::dwarf_frame_register(frame, dwarf_fp, room.data(), &ops, &count) == 0)
      rule.saved_fp = location_of(ops, count);
    if (::dwarf_frame_register(frame, ::dwarf_frame_info(frame, nullptr, nullptr, nullptr),
                               room.data(), &ops, &count) == 0) {
      rule.return_address = location_of(ops, count);
      rule.is_outermost = count == 0 && ops != nullptr;
    }
    return rule;
  }

 private:
  ElfHandle elf_;
  std::vector<GElf_Phdr> segments_ = segments_of(elf_.get(), PT_LOAD);
  std::unique_ptr<Dwarf_CFI, int (*)(Dwarf_CFI*)> information_{
      elf_ ? ::dwarf_getcfi_elf(elf_.get()) : nullptr, ::dwarf_cfi_end};
  std::unordered_map<std::uint64_t, FrameRule> rules_;
};

Unwinder::Unwinder() = default;
Unwinder::~Unwinder() = default;

void Unwinder::read_mappings(pid_t process, Mappings& mappings) {
  mappings.clear();
  for (auto const& map : memory_maps_of(process)) {
    if (!map.is_executable) continue;
    auto const path = map.path.empty() ? "[generated code]" : map.path;
    Mapping mapping{map.start, map.offset};
    mapping.file = std::ranges::find(paths_, path) - paths_.begin();
    if (mapping.file == paths_.size()) {
      paths_.push_back(path);
      tables_.emplace_back();
    }
    mappings[map.end] = mapping;
  }
}

/// An unknown address may be in a library that has just been loaded. But if it was only guessed, it
/// is more likely wrong, and not worth reading the mappings again.
std::optional<CodeAddress> Unwinder::locate(pid_t process, std::uint64_t pc, bool is_certain) {
  auto& mappings = mappings_[process];
  auto found = mappings.upper_bound(pc);
  if (is_certain && (found == mappings.end() || found->second.start > pc)) {
    read_mappings(process, mappings);
    found = mappings.upper_bound(pc);
  }
  if (found == mappings.end() || found->second.start > pc) return std::nullopt;
  auto const& [start, offset, file] = found->second;
  if (!tables_[file]) tables_[file] = std::make_unique<FrameTable>(paths_[file]);
  return CodeAddress{file, tables_[file]->address_of(pc - start + offset)};
}

CallStack Unwinder::unwind(pid_t process, FrameRegisters registers) {
  CallStack frames;
  StackReader stack(process);
  while (frames.size() < max_depth) {
    auto const place = locate(process, registers.pc - (frames.empty() ? 0 : 1), frames.size() < 2);
    if (!place) break;
    frames.push_back(*place);
    if (!step_out(tables_[place->file]->rule_at(place->address), stack, registers)) break;
  }
  return frames;
}

}  // namespace benchdock::host
