// A loop that only adds fixed amounts to integers is folded, which means that all its iterations
// but the last are done by one multiplication each. The last runs as usual, since it alone may
// wrap.
#include "control_flow/executors/shortcuts.hpp"

#include <algorithm>
#include <map>
#include <ranges>

namespace control_flow {
namespace {

/// Returns an empty function unless the loop has that form.
Shortcut fold(std::span<Instruction const> loop) {
  auto const test = loop.back();
  if (test.code != Code::jump_if_less_int64) return {};
  std::map<int, int> steps;  // from each variable's register to that of its step
  for (auto const& at : loop.subspan(1, loop.size() - 2)) {
    bool const adds = at.code == Code::add_integers || at.code == Code::add_and_test;
    if (!adds || (at.x != at.out && at.y != at.out) ||
        !steps.emplace(at.out, at.x + at.y - at.out).second)
      return {};
  }
  auto const varies = [&](int word) { return steps.contains(word); };
  if (!varies(test.x) || varies(test.y) || std::ranges::any_of(steps | std::views::values, varies))
    return {};
  return [test, stride = steps.at(test.x), steps](std::uint64_t* words) {
    auto const integer = [=](int word) { return static_cast<std::int64_t>(words[word]); };
    if (integer(stride) <= 0 || integer(test.x) >= integer(test.y)) return;
    auto const skipped = (words[test.y] - words[test.x] - 1) / words[stride];
    for (auto const& [variable, step] : steps) words[variable] += skipped * words[step];
  };
}

std::vector<Instruction> code_of(Program const& program, LoopPlace place) {
  std::vector loop(program.code.begin() + place.entry, program.code.begin() + place.end);
  for (auto& at : loop) {
    if (is_jump(at.code)) at.out -= place.entry;
  }
  return loop;
}

bool add_shortcut(Program& program, int entry, Shortcut shortcut, int target) {
  if (!shortcut) return false;
  program.code[entry] = {Code::shortcut, static_cast<int>(program.shortcuts.size()), 0, target};
  program.shortcuts.push_back(std::move(shortcut));
  return true;
}

}  // namespace

void add_shortcuts(Program& program) {
  for (auto const place : program.loops)
    add_shortcut(program, place.entry, fold(code_of(program, place)),
                 program.code[place.entry].out);
  // An outer loop comes first, and takes the loops inside it along.
  auto done_from = std::ssize(program.code);
  for (auto const place : program.loops | std::views::reverse) {
    if (place.entry < done_from &&
        add_shortcut(program, place.entry, to_machine_code(code_of(program, place)), place.end))
      done_from = place.entry;
  }
}

}  // namespace control_flow
