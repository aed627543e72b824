// Starts commands, and collects what they print.
#include "support/product.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>
#include <utility>

namespace product {

Running::Running(Words const& command, Path const& folder) {
  static int count = 0;
  streams_ = folder / (".stream" + std::to_string(++count));
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addchdir_np(&files, folder.c_str());
  posix_spawn_file_actions_addopen(&files, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, 1, (streams_ + ".out").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_addopen(&files, 2, (streams_ + ".err").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::vector<char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(),
                         [](auto const& word) { return const_cast<char*>(word.c_str()); });
  int const error = posix_spawnp(&id_, words[0], &files, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::runtime_error("cannot start " + command[0]);
}

Running::~Running() {
  if (id_ == 0) return;
  kill(-id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

Finished Running::wait() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read_text(streams_ + ".out"),
          read_text(streams_ + ".err")};
}

Path program() { return Path(TEST_BUILD_DIR) / "bin/benchdock"; }

Path source_folder() { return TEST_SOURCE_DIR; }

std::string test_plugin(std::string const& name) {
  return Path(TEST_BUILD_DIR) / "test_plugins" / (name + ".so");
}

std::string read_text(Path const& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

Words lines_of(std::string const& text) {
  Words lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

bool eventually(std::function<bool()> const& condition) {
  for (int tries = 0; tries < 12'000 && !condition(); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  return condition();
}

Json const& result_of(Json const& results, std::string const& id, std::string const& side) {
  for (auto const& result : results.at("results")) {
    if (result.at("id") == id && result.value("side", "") == side) return result;
  }
  throw std::runtime_error("no result " + id + " in " + results.dump());
}

ProductTest::ProductTest() {
  std::string name = std::filesystem::temp_directory_path() / "benchdock-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  folder_ = std::filesystem::canonical(name);
}

ProductTest::~ProductTest() {
  std::error_code ignored;
  remove_all(folder_, ignored);
}

Path ProductTest::write(std::string const& name, std::string const& bytes) const {
  auto path = folder_ / name;
  create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

Words ProductTest::command(Words const& arguments, Words const& variables) {
  Words words{"env", "-u", "BENCHDOCK_PLUGIN_PATH"};
  words.insert(words.end(), variables.begin(), variables.end());
  words.push_back(program());
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

Finished ProductTest::execute(Words const& command, int code) const {
  auto finished = Running(command, folder_).wait();
  EXPECT_EQ(finished.code, code) << testing::PrintToString(command) << "\n"
                                 << finished.out.substr(0, 9999) << finished.err.substr(0, 9999);
  return finished;
}

Finished ProductTest::benchdock(Words const& arguments, int code, Words const& variables) const {
  return execute(command(arguments, variables), code);
}

bool ProductTest::works(Words command) const {
  command.insert(command.begin(), "env");
  return Running(command, folder_).wait().code == 0;
}

Json ProductTest::measure(Words arguments, int code, Words const& variables) const {
  if (std::ranges::count(arguments, "--time") == 0)
    arguments.insert(arguments.end(), {"--time", "10ms"});
  arguments.insert(arguments.end(), {"--format", "json"});
  return benchdock(arguments, code, variables).json();
}

}  // namespace product
