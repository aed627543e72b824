// Every function of the output gets a fingerprint, and so does each one that the linker left out.
#include "builds/fingerprints/take_fingerprints.hpp"

#include <algorithm>

#include "builds/fingerprints/link_setting.hpp"
#include "builds/fingerprints/piece_graph.hpp"

namespace benchdock::host {
namespace {

/// Returns nothing if an object has no machine code, or relocations of an unknown form.
std::optional<std::vector<Object>> objects_of(LinkCommand const& command) {
  std::vector<Object> objects;
  std::set<Path> seen;
  for (auto const& word : command.words) {
    if (word.has_objects() && seen.insert(canonical(word.file)).second)
      std::ranges::move(Object::all_in(word.file), std::back_inserter(objects));
  }
  auto const is_unreadable = [](Object const& object) {
    return object.intermediate != IntermediateCode::none ||
           std::ranges::any_of(object.sections, [](ObjectSection const& section) {
             return section.header.sh_type == SHT_REL || section.name.starts_with(".crel.");
           });
  };
  if (std::ranges::any_of(objects, is_unreadable)) return std::nullopt;
  return objects;
}

bool is_list_of_initialisers(ObjectSection const& section) {
  return std::ranges::any_of(
      std::array{".init_array", ".fini_array", ".preinit_array", ".ctors", ".dtors"},
      [&](char const* kind) { return section.is_of(kind); });
}

class FingerprintTaker {
 public:
  FingerprintTaker(std::vector<Object> const& objects, Path const& output)
      : output_(output), prints_{.code = digest_of_code(output)}, definitions_(objects, output_) {}

  Fingerprints take(LinkSetting const& setting) {
    prints_.toolchain = setting.digest;
    add_own_functions();
    add_other_functions();
    std::ranges::stable_sort(prints_.functions, {},
                             [](auto const& of) { return std::tie(of.symbol, of.unit); });
    add_gathered_sections();
    add_initialisers();
    add_exports();
    add_loose_ends();
    for (auto const& name : output_.needed_libraries())
      add_common("list of libraries", Digest().add(without_build_folders(name)).value());
    for (auto const& name : setting.foreign_names) {
      if (auto const digest = digest_of_data(name); digest != 0)
        add_common("data for a static library of the system", digest);
    }
    return std::move(prints_);
  }

 private:
  void add_common(std::string const& what, std::uint64_t digest) {
    prints_.common[what] = Digest().add(prints_.common[what]).add(digest).value();
  }

  void add_own_functions() {
    std::map<std::pair<std::string_view, std::string_view>, std::vector<Definition const*>> by_name;
    for (auto const& definition : definitions_.all()) {
      if (definition.is_function())
        by_name[{lasting_symbol(definition.name), definition.unit}].push_back(&definition);
    }
    for (auto& [name, copies] : by_name) {
      std::set<std::uint64_t> addresses;
      for (auto const* const copy : copies)
        addresses.insert(copy->addresses.begin(), copy->addresses.end());
      if (!addresses.empty())
        std::erase_if(copies, [](Definition const* copy) { return copy->addresses.empty(); });
      for (auto const address : addresses) located_.emplace(name.first, address);
      own_names_.insert(name.first);
      prints_.functions.push_back({std::string(name.first),
                                   std::string(name.second),
                                   graph_.digest_of(copies),
                                   {addresses.begin(), addresses.end()}});
    }
  }

  /// These are foreign, or have other bytes than any of the objects gave them.
  void add_other_functions() {
    std::map<std::string_view, FunctionPrint> by_name;
    for (auto const& [whole_name, symbol] : output_.symbols(SHT_SYMTAB)) {
      auto const name = lasting_symbol(whole_name);
      if (!Definition{.symbol = &symbol}.is_function() || symbol.st_shndx == SHN_UNDEF ||
          located_.contains({name, symbol.st_value}))
        continue;
      auto& print = by_name.try_emplace(name, FunctionPrint{std::string(name), "*"}).first->second;
      print.is_foreign = !own_names_.contains(name);
      print.digest += print.is_foreign ? symbol.st_size : prints_.code;
      print.addresses.push_back(symbol.st_value);
    }
    for (auto& [name, print] : by_name) prints_.functions.push_back(std::move(print));
  }

  /// The size in the output shows which members of a static library have been taken.
  void add_gathered_sections() {
    auto const& pieces = definitions_.pieces();
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      auto const& section = *pieces[i].section;
      if (pieces[i].is_gathered() && !is_list_of_initialisers(section))
        add_common("section " + section.name, graph_.digest_of(i));
    }
    for (auto const& [name, header, bytes] : definitions_.output_sections()) {
      if (prints_.common.contains("section " + name)) add_common("section " + name, header.sh_size);
      if (is_list_of_initialisers({name})) add_common(initialisers, header.sh_size);
    }
  }

  /// They run by their sections' names, and then in the order in which the linker took them.
  void add_initialisers() {
    std::vector<std::tuple<std::string_view, std::uint64_t, std::uint64_t>> lists;
    auto const& pieces = definitions_.pieces();
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      if (!is_list_of_initialisers(*pieces[i].section) || pieces[i].relocations.empty()) continue;
      auto const* const first = graph_.function_at(pieces[i].relocations.front(), i);
      if (first == nullptr || !first->addresses.empty())
        lists.emplace_back(pieces[i].section->name, first != nullptr ? first->addresses.front() : 0,
                           graph_.digest_of(i));
    }
    std::ranges::stable_sort(lists, {},
                             [](auto const& of) { return std::pair(get<0>(of), get<1>(of)); });
    for (auto const& [name, address, digest] : lists)
      add_common(initialisers, Digest().add(name).add(digest).value());
  }

  /// Returns 0 unless the name is that of the objects' own data, and is in the output.
  std::uint64_t digest_of_data(std::string_view name) {
    auto const& [kind, copies] = definitions_.binding_of(name);
    if (own_names_.contains(name)) return 0;
    if (kind == Binding::Kind::unknown) return prints_.code;
    return copies.empty() || copies.front()->addresses.empty() ? 0 : graph_.digest_of(copies);
  }

  void add_exports() {
    for (auto const& [name, symbol] : output_.symbols(SHT_DYNSYM)) {
      if (symbol.st_shndx == SHN_UNDEF) continue;
      auto const& copies = definitions_.binding_of(name).definitions;
      prints_.exports[name] = {
          digest_of_data(name),
          !copies.empty() &&
              definitions_.pieces()[copies.front()->piece].section->has_flag(SHF_GROUP)};
    }
  }

  void add_loose_ends() {
    for (auto const& [name, version] : output_.imported_versions())
      prints_.loose["version of " + name] += Digest().add(version).value();
    for (auto const& data : definitions_.all()) {
      if (!data.is_function() && !data.addresses.empty() && !graph_.is_used_by_code(data.piece) &&
          !definitions_.pieces()[data.piece].section->has_flag(SHF_GROUP))
        prints_.loose[fmt::format("data {}, which none of its functions addresses,", data.name)] +=
            graph_.digest_of(data.piece);
    }
  }

  static constexpr char const* initialisers = "list of initialisers";

  ElfFile output_;
  Fingerprints prints_;
  Definitions definitions_;
  PieceGraph graph_{definitions_, prints_.code};
  std::set<std::pair<std::string_view, std::uint64_t>> located_;
  std::unordered_set<std::string_view> own_names_;  // of functions
};

}  // namespace

std::optional<Fingerprints> take_fingerprints(LinkCommand const& command,
                                              LinkCommand const& native) {
  auto const setting = command.drops_symbols ? std::nullopt : read_link_setting(command);
  auto const objects = setting ? objects_of(native) : std::nullopt;
  if (!objects || !setting || ElfFile(command.output).functions().empty()) return std::nullopt;
  return FingerprintTaker(*objects, command.output).take(*setting);
}

}  // namespace benchdock::host
