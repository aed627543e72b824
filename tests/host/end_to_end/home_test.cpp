// Tests `~` and the cache folder where HOME is missing or useless.
#include <pwd.h>
#include <unistd.h>

#include "common.hpp"

namespace {

using Home = ProductTest;

TEST_F(Home, ATildeFallsBackOnThePasswordDatabase) {
  auto const* const user = getpwuid(geteuid());
  if (user == nullptr) GTEST_SKIP() << "this user is not in the password database";
  for (auto const& variables : {Words{"-u", "HOME"}, Words{"HOME="}, Words{"HOME=relative"}}) {
    EXPECT_THAT(benchdock({"report", "~/no-such-results.json"}, 2, variables).err,
                HasSubstr(" " + (Path(user->pw_dir) / "no-such-results.json").string()));
  }
}

TEST_F(Home, TheCacheIsTemporaryIfTheHomeFolderCannotBeWritten) {
  Words const variables{"XDG_CACHE_HOME=", "HOME=" + write("file", "").string(),
                        "TMPDIR=" + folder().string()};
  measure(running("features/cached"), 0, variables);
  auto const cache = folder() / ("benchdock-cache-" + std::to_string(geteuid()));
  EXPECT_TRUE(exists(cache / "benchdock/features"));

  permissions(cache, std::filesystem::perms::all);
  EXPECT_THAT(message_of(measure(running("features/cached"), 1, variables)["results"][0]),
              HasSubstr("set XDG_CACHE_HOME"));
}

}  // namespace
