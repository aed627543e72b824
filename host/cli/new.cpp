// The `new` command. It copies a project template, replacing "my_plugin" with the new name.
#include <fcntl.h>
#include <fmt/format.h>

#include <boost/algorithm/string/iter_find.hpp>
#include <boost/algorithm/string/replace.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "model/plugin_file.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

void require_project_name(std::string const& name) {
  constexpr std::size_t max_length = 63;
  constexpr std::array reserved{"all",     "clean",   "depend",     "edit_cache", "help",
                                "install", "package", "preinstall", "test",       "rebuild_cache"};
  if (!is_plain_name(name) || name.size() > max_length || name[0] == '-') {
    throw InputError(fmt::format("the name {} is ill-formed; use up to {} letters, digits, _ and -",
                                 in_quotes(name), max_length));
  }
  if (std::ranges::count(reserved, name) > 0) {
    throw InputError("CMake keeps the name " + in_quotes(name) + " for itself; choose another");
  }
}

std::string with_name(std::string const& text, std::string const& name) {
  // A Python package's name has no hyphen, and does not start with a digit.
  auto const package = "benchdock_" + boost::algorithm::replace_all_copy(name, "-", "_") + "_suite";
  std::vector<std::string> parts;
  boost::algorithm::iter_split(parts, text, boost::algorithm::first_finder("my_package"));
  for (auto& part : parts) boost::algorithm::replace_all(part, "my_plugin", name);
  return join(parts, package);
}

/// Returns the folders of share/benchdock/templates that make up the project.
std::vector<std::string> templates_for(Invocation const& invocation) {
  auto const choose = [&](std::string const& flag, std::vector<std::string> const& known) {
    auto word = lower(invocation.value(flag).value_or(known.front()));
    if (std::ranges::count(known, word) > 0) return word;
    throw InputError("--" + flag + ": there is no template for " + in_quotes(word) +
                     suggest(word, known));
  };
  auto const language = choose("language", {"cpp", "c", "cuda", "python"});
  if (choose("template", {"case", "op"}) == "case")
    return language == "python" ? std::vector{language}
                                : std::vector<std::string>{"common", language};
  if (language != "cpp")
    throw InputError("--template op is in C++, though its candidates may be in any language");
  return {"op"};
}

std::map<Path, std::string> project_files(std::string const& name,
                                          std::vector<std::string> const& templates) {
  std::map<Path, std::string> files;
  for (auto const& part : templates) {
    auto const folder = install_prefix() / "share/benchdock/templates" / part;
    for (auto const& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.is_directory()) continue;
      // Under its real name, this file would apply to the templates themselves.
      auto const file = entry.path().filename() == "gitignore"
                            ? ".gitignore"
                            : with_name(entry.path().lexically_relative(folder), name);
      files[Path(name) / file] = with_name(read_file(entry), name);
    }
  }
  return files;
}

std::string next_steps(std::string const& kind) {
  auto const program = shell_word(own_executable().string());
  if (kind == "python") return program + " run benchdock.yaml";
  if (kind == "op") return program + " run --plugin op.cpp --plugin candidates/";
  return fmt::format(
      "cmake -B build -DCMAKE_PREFIX_PATH={}\n  cmake --build build\n  {} run benchmarks.yaml",
      shell_word(install_prefix().string()), program);
}

}  // namespace

int new_command(Invocation const& invocation) {
  require_words(invocation, 1, 1, "the new plugin's name");
  auto const& name = invocation.words[0];
  require_project_name(name);
  auto const templates = templates_for(invocation);
  auto const files = project_files(name, templates);
  std::error_code error;
  for (auto const& [path, text] : files) {
    if (!exists(symlink_status(path, error))) continue;
    throw InputError(path.string() + " exists, and `new` overwrites nothing; choose another name");
  }
  if (std::filesystem::create_directory(name, error); error) {
    throw InputError("cannot make the folder " + name + ": " + error.message());
  }
  for (auto const& [path, text] : files) {
    create_directories(path.parent_path(), error);
    Descriptor const file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!file || !write_all(file.get(), text)) {
      throw std::runtime_error(with_errno("cannot write " + path.string()));
    }
  }
  print_to_stdout(fmt::format("Made ./{0}. To build and run it:\n\n  cd {0}\n  {1}\n", name,
                              next_steps(templates.front())));
  return exit_ok;
}

}  // namespace benchdock::host
