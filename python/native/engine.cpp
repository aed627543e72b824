// The module benchdock._engine: a front end to the engine, beside the command line.
// benchdock/running.py is the part that users see.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "engine/bisect/bisect.hpp"
#include "engine/history/history.hpp"
#include "engine/inventory.hpp"
#include "engine/run.hpp"
#include "engine/saved_results.hpp"
#include "report/export.hpp"
#include "report/report.hpp"
#include "store/recorder.hpp"
#include "support/escape.hpp"
#include "support/node.hpp"
#include "support/text.hpp"

namespace {

namespace py = pybind11;
using namespace benchdock::host;

/// Passes each event to a Python function, as its kind and two values.
class ForwardingObserver final : public Observer {
 public:
  explicit ForwardingObserver(py::handle receive) : receive_(receive) {}

  void on_warning(std::string_view text) override { send("warning", text); }
  void on_notice(std::string_view text) override { send("notice", text); }
  void on_plugin_output(std::string_view lines) override { send("output", lines); }
  void on_measuring(std::size_t instances) override {
    send("planned", "", static_cast<double>(instances));
  }
  void on_group_progress(Group const& group, double share) override {
    send("measuring", group.name, share * static_cast<double>(group.members.size()));
  }
  void on_group_done(Group const& group, std::span<Result const> results) override {
    send("done", group.name, static_cast<double>(results.size()));
  }

 private:
  void send(char const* kind, std::string_view text, double instances = 0) const {
    py::gil_scoped_acquire const lock;
    receive_(py::make_tuple(kind, printable_lines(text), instances));
  }

  py::handle receive_;
};

RunRequest read_request(Mode mode, py::dict const& given) {
  auto const words = [&](char const* key) { return given[key].cast<std::vector<std::string>>(); };
  RunRequest request{.mode = mode,
                     .selection = {.manifests = words("manifests"),
                                   .plugins = words("plugins"),
                                   .plugin_path = words("plugin_path"),
                                   .filters = words("filter"),
                                   .excludes = words("exclude"),
                                   .tags = words("tag"),
                                   .excluded_tags = words("exclude_tag"),
                                   .sets = words("params"),
                                   .settings = given["settings"].cast<Named<std::string>>(),
                                   .programs = words("programs"),
                                   .rank = words("rank")},
                     .sides = words("sides"),
                     .label = given["label"].cast<std::optional<std::string>>(),
                     .out = given["out"].cast<std::optional<std::string>>(),
                     .resume = given["resume"].cast<bool>(),
                     .explain = given["explain"].cast<bool>()};
  request.acceptances = read_acceptances("accept", words("accept"));
  request.jobs = read_jobs("jobs", given["jobs"].cast<std::string>());
  if (auto const text = given["budget"].cast<std::optional<std::string>>())
    request.budget = read_budget("budget", *text);
  return request;
}

Results run_command(std::string const& command, py::dict const& given, py::handle receive,
                    std::stop_source const& stop) {
  auto request = read_request(command == "run" || command == "tune" ? Mode::run
                              : command == "check"                  ? Mode::check
                                                                    : Mode::compare,
                              given);
  request.tunes = command == "tune";
  auto const store = given["store"].cast<std::string>();
  ForwardingObserver observer(receive);
  py::gil_scoped_release const release;
  if (command == "history")
    return history(request, resolve_path(store), observer, stop.get_token());
  return command == "bisect" ? bisect(request, observer, stop.get_token())
                             : run(request, observer, stop.get_token());
}

py::bytes render_as(Results const& results, std::string const& name) {
  auto const all = names(Format{});
  auto const* const found = std::ranges::find(all, name);
  if (found == all.end())
    throw InputError("there is no format " + in_quotes(name) +
                     suggest(name, {all.begin(), all.end()}));
  return render({&results, 1}, static_cast<Format>(found - all.begin()));
}

char const* advice_for(Remedy remedy) {
  if (remedy == Remedy::select_something)
    return ": give a manifest, a filter, or a plugin that has cases";
  if (remedy == Remedy::compare_builds) return "; use compare for two builds of one plugin";
  if (remedy == Remedy::separate_kinds)
    return "; compare takes builds or results files, not some of each";
  return remedy == Remedy::start_again ? "; run without resume to start again" : "";
}

void translate(
    std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param): pybind11's type
  auto const raise = [](char const* type, std::string const& message, auto&&... more) {
    auto const error =
        py::module_::import("benchdock.errors").attr(type)(printable_lines(message), more...);
    PyErr_SetObject(py::type::handle_of(error).ptr(), error.ptr());
  };
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (RequestRefused const& error) {
    raise("InputError", error.what() + std::string(advice_for(error.remedy)));
  } catch (InputError const& error) {
    raise("InputError", error.what());
  } catch (RunError const& error) {
    raise("RunError", join(error.causes, "\n"),
          py::module_::import("benchdock.results").attr("Results")(error.results));
  } catch (Stopped const&) {
    raise("Error", "it was stopped");
  }
}

}  // namespace

PYBIND11_MODULE(_engine, module) {
  auto const prefix = py::module_::import("os").attr("fsencode")(
      py::module_::import("benchdock._paths").attr("PREFIX"));
  set_own_executable(Path(prefix.cast<std::string>()) / "bin/benchdock");
  py::register_local_exception_translator(translate);
  py::class_<std::stop_source>(module, "Stop")
      .def(py::init())
      .def("request", [](std::stop_source& stop) { stop.request_stop(); });
  py::class_<Results>(module, "Run")
      .def("render", render_as)
      .def("export_to",
           [](Results const& results, std::string const& file) {
             replace_file(resolve_path(file), render_export(results, file));
           })
      .def("passed", [](Results const& results) {
        return results.timeline ||
               (results.complete &&
                (results.bisection || outcome_of(results) == RunOutcome::passed));
      });
  module.def("run", run_command);
  module.def("check_export", [](std::string const& file) {
    require_export_name(file);
    require_writable(resolve_path(file));
  });
  module.def("load",
             [](std::string const& path) { return load_for_report({resolve_path(path)}).front(); });
  module.def("flag_item", [](std::string const& text) { return flag_item(text); });
  module.def("find_plugin", [](std::string const& name) {
    return py::bytes(find_installed_plugin(name).path.string());
  });
  module.def("find_plugins", [](std::string const& word) {
    Observer silent;
    std::vector<std::pair<std::string, py::bytes>> found;
    for (auto const& file : find_plugin_files(word, silent))
      found.emplace_back(file.name, file.path.string());
    return found;
  });
}
