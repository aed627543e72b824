// A bundle is one line of JSON that lists its files, followed by their Zstandard frames in order.
#include "builds/layouts/bundle.hpp"

#include <zstd.h>

#include <bit>
#include <memory>

#include "model/layouts.hpp"
#include "support/elf.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/process.hpp"
#include "support/scratch_folder.hpp"

namespace benchdock::host {
namespace {

constexpr char const* section_name = ".benchdock.layouts";
constexpr int bundle_version = 1;
constexpr int max_window_log = 31;

Path beside(Path const& file) { return canonical(file) += ".layouts"; }

std::size_t checked_size(std::size_t result) {
  if (::ZSTD_isError(result) != 0) throw InputError(::ZSTD_getErrorName(result));
  return result;
}

std::string compress(std::string_view bytes, std::string_view model) {
  std::unique_ptr<ZSTD_CCtx, decltype(&::ZSTD_freeCCtx)> const context(::ZSTD_createCCtx(),
                                                                       ::ZSTD_freeCCtx);
  auto const window_log = static_cast<int>(std::bit_width(bytes.size() + model.size()));
  ::ZSTD_CCtx_setParameter(context.get(), ZSTD_c_windowLog, std::min(window_log, max_window_log));
  ::ZSTD_CCtx_setParameter(context.get(), ZSTD_c_enableLongDistanceMatching, 1);
  ::ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  ::ZSTD_CCtx_refPrefix(context.get(), model.data(), model.size());
  std::string packed(::ZSTD_compressBound(bytes.size()), '\0');
  packed.resize(checked_size(
      ::ZSTD_compress2(context.get(), packed.data(), packed.size(), bytes.data(), bytes.size())));
  return packed;
}

std::string decompress(std::string_view packed, std::string_view model) {
  auto const size = ::ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size > std::uint64_t{1} << unsigned{max_window_log})
    throw InputError("a layout has no valid size");
  std::unique_ptr<ZSTD_DCtx, decltype(&::ZSTD_freeDCtx)> const context(::ZSTD_createDCtx(),
                                                                       ::ZSTD_freeDCtx);
  ::ZSTD_DCtx_refPrefix(context.get(), model.data(), model.size());
  std::string bytes(size, '\0');
  checked_size(
      ::ZSTD_decompressDCtx(context.get(), bytes.data(), size, packed.data(), packed.size()));
  return bytes;
}

}  // namespace

std::string encode_bundle(Bundle const& bundle) {
  auto files = Json::array();
  std::string frames;
  for (auto const& file : bundle) {
    files.push_back({{"name", file.name},
                     {"build_id", file.build_id},
                     {"layouts", file.layouts.size()},
                     {"as_linked", !file.as_linked.empty()},
                     {"fingerprints", !file.fingerprints.empty()},
                     {"deferred_link", file.deferred_link},
                     {"deferred_count", file.deferred_count},
                     {"library", file.is_library}});
    for (auto const& layout : file.layouts) frames += layout;
    frames += file.as_linked + file.fingerprints;
  }
  return dump({{"version", bundle_version}, {"files", files}}) + "\n" + frames;
}

Bundle decode_bundle(std::string_view bytes) {
  auto const line = bytes.substr(0, bytes.find('\n'));
  auto const heading = Json::parse(line);
  if (heading.at("version") != bundle_version) throw InputError("they are in a newer format");
  bytes.remove_prefix(std::min(line.size() + 1, bytes.size()));
  auto const take_frame = [&] {
    std::string frame(
        bytes.substr(0, checked_size(::ZSTD_findFrameCompressedSize(bytes.data(), bytes.size()))));
    bytes.remove_prefix(frame.size());
    return frame;
  };
  Bundle bundle;
  for (auto const& item : heading.at("files")) {
    auto& file = bundle.emplace_back(
        FileLayouts{Path(item.at("name").get<std::string>()).filename(), item.at("build_id")});
    auto const count = item.at("layouts").get<std::size_t>();
    file.deferred_link = Path(item.value("deferred_link", "")).filename();
    file.deferred_count = item.value("deferred_count", 0U);
    if (std::max(count, file.deferred_count) > max_layouts)
      throw InputError("their number is out of range");
    while (file.layouts.size() < count) file.layouts.push_back(take_frame());
    if (item.at("as_linked").get<bool>()) file.as_linked = take_frame();
    if (item.value("fingerprints", false)) file.fingerprints = take_frame();
    file.is_library = item.value("library", !file.as_linked.empty());
    if (count == 0 && !file.as_linked.empty()) throw InputError("the first is missing");
  }
  return bundle;
}

FileLayouts pack_layouts(std::vector<Path> const& layouts, Path const& as_linked) {
  auto const first = read_file(layouts.front());
  FileLayouts packed{.layouts = {compress(first, {})}};
  for (std::size_t i = 1; i < layouts.size(); ++i)
    packed.layouts.push_back(compress(read_file(layouts[i]), first));
  if (!as_linked.empty()) packed.as_linked = compress(read_file(as_linked), first);
  return packed;
}

std::string unpack_layout(FileLayouts const& file, std::string const& packed) {
  try {
    auto first = decompress(file.layouts.front(), {});
    return &packed == &file.layouts.front() ? first : decompress(packed, first);
  } catch (InputError const& error) {
    throw InputError("the code layouts of " + file.name + " are damaged: " + error.what() +
                     "; link it again");
  }
}

std::string pack_fingerprints(Fingerprints const& prints) {
  return compress(encode_fingerprints(prints), {});
}

Fingerprints unpack_fingerprints(FileLayouts const& file) {
  return decode_fingerprints(decompress(file.fingerprints, {}));
}

Bundle read_bundle(Path const& file) {
  if (is_script_file(file)) return {};
  try {
    ElfFile const elf(file);
    auto bytes = elf.section(section_name);
    if (!bytes && exists(beside(file))) bytes = read_file(beside(file));
    auto bundle = bytes ? decode_bundle(*bytes) : Bundle{};
    return !bundle.empty() && bundle.front().build_id == elf.build_id() ? bundle : Bundle{};
  } catch (std::exception const& error) {
    throw InputError("cannot read the code layouts of " + file.string() + ": " + error.what() +
                     "; link it again, or use --layouts 1");
  }
}

void embed_bundle(Path const& file, Bundle const& bundle) {
  ScratchFolder const scratch;
  write_file(scratch.path() / "bundle", encode_bundle(bundle));
  output_of({"objcopy", "--add-section",
             section_name + ("=" + (scratch.path() / "bundle").string()), absolute(file)});
}

void write_bundle_beside(Path const& file, Bundle const& bundle) {
  replace_file(beside(file), encode_bundle(bundle));
}

}  // namespace benchdock::host
