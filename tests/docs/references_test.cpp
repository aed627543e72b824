// What the manual names exists: its links, scripts and flags. Its generated pages are current.
#include "docs/page.hpp"

namespace {

using References = product::ProductTest;

std::vector<product::Path> all_pages() {
  std::vector<product::Path> pages{product::source_folder() / "README.md"};
  for (auto const& file :
       std::filesystem::recursive_directory_iterator(product::source_folder() / "docs")) {
    if (file.path().extension() == ".md") pages.push_back(file.path());
  }
  return pages;
}

/// As GitHub makes them from the headings.
product::Words anchors_of(product::Path const& page) {
  auto anchors = manual::find_all(manual::read_page(page).prose, "\n#+ (.*)");
  for (auto& anchor : anchors) {
    anchor = std::regex_replace(anchor, std::regex("[^\\w -]"), "");
    for (char& c : anchor) c = c == ' ' ? '-' : static_cast<char>(std::tolower(c));
  }
  return anchors;
}

TEST_F(References, EveryLinkLeadsSomewhere) {
  for (auto const& page : all_pages()) {
    for (auto const& link : manual::find_all(manual::read_page(page).prose, R"(\]\(([^):]+)\))")) {
      auto const mark = link.find('#');
      auto const file = mark == 0 ? page : page.parent_path() / link.substr(0, mark);
      EXPECT_TRUE(std::filesystem::exists(file)) << page << " links to " << link;
      if (mark == std::string::npos) continue;
      EXPECT_THAT(anchors_of(file), testing::Contains(link.substr(mark + 1))) << page;
    }
  }
}

TEST_F(References, EveryScriptAndSourceFileIsThere) {
  char const* const pattern =
      R"([`\n]((?:\.ci|benchmarks|examples|host|manifests|plugins|scripts|sdk|tests)/[\w./-]*))";
  for (auto const& page : all_pages()) {
    for (auto const& path : manual::find_all(product::read_text(page), pattern)) {
      auto const found = status(product::source_folder() / path);
      EXPECT_TRUE(std::filesystem::exists(found)) << page << " names " << path;
      if (!path.starts_with("scripts/") && !path.ends_with("/run")) continue;
      if (path == "scripts/packages" || path.ends_with(".py")) continue;
      EXPECT_NE(found.permissions() & std::filesystem::perms::owner_exec,
                std::filesystem::perms::none)
          << path << " cannot be run";
    }
  }
}

TEST_F(References, ACommandInTheTextHasTheFlagsThatItIsGiven) {
  for (auto const& page : all_pages()) {
    for (auto const& line :
         manual::find_all(manual::read_page(page).prose, "`benchdock ([a-z][^`]*)`")) {
      auto const help = benchdock({line.substr(0, line.find_first_of(" \n")), "--help"}).out;
      for (auto const& flag : manual::find_all(line, " (--[a-z-]+)"))
        EXPECT_THAT(help, testing::HasSubstr(flag)) << page << ": " << line;
    }
  }
}

void expect_named(char const* page, product::Json const& object) {
  auto const prose = manual::read_page(page).prose;
  for (auto const& field : object.items()) {
    EXPECT_NE(prose.find("`" + field.key() + "`"), std::string::npos)
        << page << " lacks " << field.key();
  }
}

TEST_F(References, EveryFieldOfTheResultsIsDescribed) {
  auto const results = measure(
      {"run", "--plugin", product::test_plugin("sorting"), "--set=size=100", "--processes=2"});
  for (auto const* const object : {&results, &results.at("context"), &results.at("results").at(0),
                                   &results.at("comparisons").at(0)}) {
    expect_named("docs/reference/results.md", *object);
  }
}

TEST_F(References, TheGeneratedPagesAreCurrent) {
  for (std::string const kind : {"commands", "settings", "manifest-keys"}) {
    auto const page = "docs/reference/" + kind + ".md";
    EXPECT_EQ(product::read_text(product::source_folder() / page),
              benchdock({"generate", kind}).out)
        << "run: benchdock generate " << kind << " > " << page;
  }
}

TEST_F(References, TheGuidesHaveAtMostTenThousandWords) {
  auto const words =
      execute({"sh", "-c", "cat \"$0\"/docs/guides/*.md | wc -w", product::source_folder()});
  EXPECT_THAT(std::stoi(words.out), testing::AllOf(testing::Gt(0), testing::Le(10'000)));
}

}  // namespace
