// Turns the keys under a manifest's `slurm`, and the --slurm-* flags, into options for sbatch.
#include "model/slurm_options.hpp"

#include <algorithm>

#include "support/escape.hpp"
#include "support/keys.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

std::string sbatch_value(Node const& node, std::string_view expected) {
  auto const& text = text_of(node, expected);
  if (!text.empty() && printable(text) == text) return text;
  throw Diagnostic(node.location,
                   "expected " + std::string(expected) + ", found " + in_quotes(text));
}

/// Reads a time limit. Slurm's own form passes through unchanged. A duration such as 90s is rounded
/// up to whole minutes, which is the unit that Slurm counts in.
std::string slurm_time(Node const& node) {
  auto text = sbatch_value(node, "a time limit, such as 30min or 2:00:00");
  if (text[0] != '-' && text.find_first_not_of("0123456789:-") == std::string::npos) return text;
  return std::to_string(std::chrono::ceil<std::chrono::minutes>(read_duration(node)).count());
}

/// Checks one extra option for sbatch. The option and its value must be a single word, because
/// sbatch would take a separate value for the name of the script.
std::string sbatch_option(Node const& node) {
  constexpr std::array reserved{"--array", "--chdir",    "--open-mode", "--output",
                                "--wait",  "--clusters", "--test-only", "--wrap"};
  constexpr std::string_view expected = "an option of sbatch as one word, such as --mem=8G";
  auto text = sbatch_value(node, expected);
  auto const name = text.substr(0, text.find('='));
  if (!name.starts_with("--") || name.size() == 2 || name.find(' ') != std::string::npos) {
    throw Diagnostic(node.location,
                     "expected " + std::string(expected) + ", found " + in_quotes(text));
  }
  if (std::ranges::count(reserved, name) > 0) {
    throw Diagnostic(node.location,
                     "benchdock could not follow a job that has " + name + "; remove it");
  }
  return text;
}

constexpr SlurmKey slurm_table[] = {
    {"partition", "NAME", "the partition to run in",
     [](NodePtr const& value, SlurmOptions& options) {
       options.words.push_back("--partition=" + sbatch_value(*value, "a partition's name"));
     }},
    {"account", "NAME", "the account to charge",
     [](NodePtr const& value, SlurmOptions& options) {
       options.words.push_back("--account=" + sbatch_value(*value, "an account's name"));
     }},
    {"time", "LIMIT", "the time limit of each task, such as 30min or 2:00:00",
     [](NodePtr const& value, SlurmOptions& options) {
       options.words.push_back("--time=" + slurm_time(*value));
     }},
    {"gpus", "[TYPE:]N", "the GPUs for each task",
     [](NodePtr const& value, SlurmOptions& options) {
       options.words.push_back("--gres=gpu:" + sbatch_value(*value, "GPUs, such as 1 or a100:2"));
     }},
    {"exclusive", "BOOL", "whether each task has its node to itself; true by default",
     [](NodePtr const& value, SlurmOptions& options) { options.exclusive = read_boolean(*value); }},
    {"options", "OPTION", "any further options of sbatch, such as --constraint=avx512",
     [](NodePtr const& value, SlurmOptions& options) {
       for (auto const& item : items_of(value)) options.words.push_back(sbatch_option(*item));
     }},
};

}  // namespace

std::span<SlurmKey const> slurm_keys() { return slurm_table; }

SlurmOptions read_slurm_options(Node const& map, Diagnostics& diagnostics) {
  Keys const keys(map, "slurm", names_of(slurm_table), diagnostics);
  SlurmOptions options;
  for (auto const& key : slurm_table) {
    keys.read(std::string(key.name), [&](NodePtr const& value) { key.read(value, options); });
  }
  return options;
}

SlurmOptions layered_slurm(SlurmOptions lower, SlurmOptions const& upper) {
  lower.words.insert(lower.words.end(), upper.words.begin(), upper.words.end());
  if (upper.exclusive) lower.exclusive = upper.exclusive;
  return lower;
}

}  // namespace benchdock::host
