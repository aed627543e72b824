// Translates a loop on scalars to x86-64 with Xbyak. The words that the loop names most often stay
// in the processor's registers.
#include "control_flow/executors/shortcuts.hpp"

#ifdef BENCHDOCK_WITH_XBYAK
#include <xbyak/xbyak.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

namespace control_flow {
namespace {

bool can_translate(Instruction const& at) {
  return is_jump(at.code) || at.code == Code::add_integers || at.code == Code::add_and_test ||
         at.code == Code::multiply_integers || at.code == Code::add_doubles ||
         at.code == Code::multiply_doubles || at.code == Code::less_int64 ||
         at.code == Code::move_word;
}

std::vector<int> words_in(Instruction const& at) {
  if (at.code == Code::jump) return {};
  if (at.code == Code::jump_if) return {at.x};
  if (at.code == Code::jump_if_less_int64) return {at.x, at.y};
  if (at.code == Code::move_word) return {at.x, at.out};
  return {at.x, at.y, at.out};
}

/// The code gets the words' address in rdi. It computes in rax and xmm0.
class MachineLoop : Xbyak::CodeGenerator {
 public:
  explicit MachineLoop(std::span<Instruction const> loop)
      : CodeGenerator(max_bytes_for(loop), Xbyak::DontSetProtectRWE), labels_(loop.size()) {
    setDefaultJmpNEAR(true);
    assign_registers(loop);
    std::array const preserved{rbx, r12, r13, r14, r15};
    for (auto const& saved : preserved) push(saved);
    for (auto const& [index, held] : integers_) mov(held, in_memory(index));
    for (auto const& [index, held] : reals_) movsd(held, in_memory(index));
    for (std::size_t i = 0; i < loop.size(); ++i) {
      if (i == 1) align(64);
      L(labels_[i]);
      translate(loop[i]);
    }
    for (auto const& [index, held] : integers_) mov(in_memory(index), held);
    for (auto const& [index, held] : reals_) movsd(in_memory(index), held);
    for (auto i = preserved.size(); i-- > 0;) pop(preserved[i]);
    ret();
    can_run_ = setProtectModeRE(/*throwException=*/false);
  }
  MachineLoop(MachineLoop const&) = delete;
  MachineLoop& operator=(MachineLoop const&) = delete;
  // NOLINTNEXTLINE(bugprone-exception-escape): the call is told not to throw.
  ~MachineLoop() override { setProtectModeRW(/*throwException=*/false); }

  bool can_run() const { return can_run_; }

  // The check of a function's type would read what lies before the code.
  __attribute__((no_sanitize("undefined"))) void run(std::uint64_t* words) const {
    getCode<void (*)(std::uint64_t*)>()(words);
  }

 private:
  /// It is a number of whole pages, so that no other data shares their protection.
  static std::size_t max_bytes_for(std::span<Instruction const> loop) {
    constexpr std::size_t page = 4096;
    constexpr std::size_t per_instruction = 32;
    return (loop.size() * per_instruction / page + 2) * page;
  }

  void assign_registers(std::span<Instruction const> loop) {
    std::map<int, int> uses;
    std::set<int> doubles;
    for (auto const& at : loop) {
      for (int const index : words_in(at)) {
        ++uses[index];
        if (at.code == Code::add_doubles || at.code == Code::multiply_doubles)
          doubles.insert(index);
      }
    }
    std::vector<std::pair<int, int>> by_use(uses.begin(), uses.end());
    std::ranges::sort(by_use, std::greater(), &std::pair<int, int>::second);
    std::array const general{rcx, rdx, rsi, r8, r9, r10, r11, rbx, r12, r13, r14, r15};
    constexpr int vector_registers = 15;
    for (auto const& [index, count] : by_use) {
      if (!doubles.contains(index)) {
        if (integers_.size() < general.size()) integers_.emplace(index, general[integers_.size()]);
      } else if (auto const taken = static_cast<int>(reals_.size()); taken < vector_registers) {
        reals_.emplace(index, Xbyak::Xmm(taken + 1));
      }
    }
  }

  Xbyak::Address in_memory(int index) const { return qword[rdi + sizeof(std::uint64_t) * index]; }

  /// Each calls `use` with the word's register if it has one of that kind, or else with its memory.
  void with_integer(int index, auto const& use) const {
    integers_.contains(index) ? use(integers_.at(index)) : use(in_memory(index));
  }
  void with_real(int index, auto const& use) const {
    reals_.contains(index) ? use(reals_.at(index)) : use(in_memory(index));
  }

  void load_rax(int index) {
    if (reals_.contains(index)) return movq(rax, reals_.at(index));
    with_integer(index, [&](auto const& from) { mov(rax, from); });
  }

  void store_rax(int index) {
    if (reals_.contains(index)) return movq(reals_.at(index), rax);
    with_integer(index, [&](auto const& to) { mov(to, rax); });
  }

  void compute_real(Instruction const& at) {
    reals_.contains(at.x) ? movaps(xmm0, reals_.at(at.x)) : movsd(xmm0, in_memory(at.x));
    with_real(at.y, [&](auto const& y) {
      at.code == Code::add_doubles ? addsd(xmm0, y) : mulsd(xmm0, y);
    });
    reals_.contains(at.out) ? movaps(reals_.at(at.out), xmm0) : movsd(in_memory(at.out), xmm0);
  }

  void compare(Instruction const& at) {
    load_rax(at.x);
    with_integer(at.y, [&](auto const& y) { cmp(rax, y); });
  }

  void translate(Instruction const& at) {
    switch (at.code) {
      case Code::add_doubles:
      case Code::multiply_doubles:
        return compute_real(at);
      case Code::jump:
        return jmp(labels_.at(at.out));
      case Code::jump_if:
        load_rax(at.x);
        test(al, al);
        return jnz(labels_.at(at.out));
      case Code::jump_if_less_int64:
        compare(at);
        return jl(labels_.at(at.out));
      case Code::less_int64:
        compare(at);
        setl(al);
        movzx(eax, al);
        return store_rax(at.out);
      case Code::move_word:
        if (reals_.contains(at.x) && reals_.contains(at.out))
          return movaps(reals_.at(at.out), reals_.at(at.x));
        load_rax(at.x);
        return store_rax(at.out);
      default:
        load_rax(at.x);
        with_integer(at.y, [&](auto const& y) {
          at.code == Code::multiply_integers ? imul(rax, y) : add(rax, y);
        });
        return store_rax(at.out);
    }
  }

  std::vector<Xbyak::Label> labels_;  // one for each instruction
  std::map<int, Xbyak::Reg64> integers_;
  std::map<int, Xbyak::Xmm> reals_;
  bool can_run_ = false;
};

/// A pipeline compiles its functions anew for each pass, and to protect a page takes longer than
/// many a loop.
std::shared_ptr<MachineLoop const> translated(std::span<Instruction const> loop) {
  constexpr std::size_t max_kept = 256;
  static std::mutex mutex;
  static std::map<std::vector<int>, std::shared_ptr<MachineLoop const>> kept;
  std::vector<int> key;
  for (auto const& at : loop)
    key.insert(key.end(), {static_cast<int>(at.code), at.x, at.y, at.out});
  std::scoped_lock const lock(mutex);
  if (auto const found = kept.find(key); found != kept.end()) return found->second;
  if (kept.size() == max_kept) kept.clear();
  return kept.emplace(key, std::make_shared<MachineLoop>(loop)).first->second;
}

}  // namespace

Shortcut to_machine_code(std::span<Instruction const> loop) {
  if (!std::ranges::all_of(loop, can_translate)) return {};
  auto const code = translated(loop);
  if (!code->can_run()) return {};
  return [code](std::uint64_t* words) { code->run(words); };
}

}  // namespace control_flow
#else
control_flow::Shortcut control_flow::to_machine_code(std::span<Instruction const> /*loop*/) {
  return {};
}
#endif
