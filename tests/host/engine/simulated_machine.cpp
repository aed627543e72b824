// Simulated workers, which answer at once and move the machine's clock on.
#include "host/engine/simulated_machine.hpp"

#include <benchdock/abi.h>
#include <elf.h>

#include <fstream>

#include "builds/layouts/bundle.hpp"
#include "worker/children/measurement.hpp"

namespace benchdock::host {
namespace {

constexpr Seconds worker_start{0.003};

/// The smallest file that is recognised as a plugin: an ELF header, and one segment with
/// benchdock's note and a build id.
struct PluginImage {
  Elf64_Ehdr header;
  Elf64_Phdr segment;
  bd_note note;
  Elf64_Nhdr id_header;
  std::array<char, 4> id_owner;
  std::array<unsigned char, 4> id;
};

/// Returns the header of a file for this machine, with one segment that follows at once.
Elf64_Ehdr header_of(Elf64_Half type) {
  Elf64_Ehdr header{};
  std::ifstream("/proc/self/exe").read(reinterpret_cast<char*>(&header), sizeof header);
  header.e_type = type;
  header.e_phoff = sizeof header;
  header.e_phnum = 1;
  header.e_shoff = header.e_shnum = header.e_shstrndx = 0;
  return header;
}

/// The path makes each file's bytes its own.
template <class Image>
void write_image(Path const& file, Image const& image) {
  create_directories(file.parent_path());
  std::ofstream(file).write(reinterpret_cast<char const*>(&image), sizeof image) << file;
}

void write_plugin_image(Path const& file, std::string const& name, std::string const& build_id) {
  PluginImage image{header_of(ET_DYN)};
  image.segment = {
      .p_type = PT_NOTE,
      .p_offset = offsetof(PluginImage, note),
      .p_filesz = offsetof(PluginImage, id) + sizeof image.id - offsetof(PluginImage, note),
      .p_align = 4};
  image.note = {sizeof "benchdock", sizeof(bd_note) - offsetof(bd_note, abi_major), BD_NOTE_TYPE,
                "benchdock", BENCHDOCK_ABI_MAJOR};
  name.copy(image.note.name, sizeof image.note.name - 1);
  image.id_header = {sizeof "GNU", 1, NT_GNU_BUILD_ID};
  image.id_owner = {"GNU"};
  image.id[0] = std::stoi(build_id, nullptr, 16);
  write_image(file, image);
}

/// The smallest file that is recognised as a program: one segment, with its harness's mark.
struct ProgramImage {
  Elf64_Ehdr header;
  Elf64_Phdr segment;
  std::array<char, 32> mark;
};

/// Runs the worker's own measurement of a program or a command, on a simulated child.
class ChildJob {
 public:
  explicit ChildJob(ChildWorld& world) : world_(world) {}

  std::variant<Traits, JobResult> start(Task const& task) {
    measurement_.reset();
    task_ = task;
    result_ = {};
    auto const* const program = std::get_if<ProgramTask>(&task_);
    if (program != nullptr && program->listing.benchmarks.empty())
      return JobResult{.listing = list(world_.programs.at(program->program.path))};
    bool const has_begun = attempt_with_child(result_, [&] {
      measurement_ = program != nullptr
                         ? measure_program(*program, *host_, result_)
                         : measure_command(std::get<CommandTask>(task_), *runner_, result_);
    });
    if (has_begun) return Traits{};
    return JobResult{result_};
  }

  std::variant<Slice, JobResult> grant(Grant const& grant) {
    if (Slice slice; grant.count > 0 &&
                     attempt_with_child(result_, [&] { slice = measurement_->take_turn(grant); }))
      return slice;
    measurement_.reset();
    return JobResult{result_};
  }

 private:
  static Listing list(SimulatedProgram const& program) {
    Listing listing{.start_seconds = program.start.count()};
    for (auto const& [name, cost_ns] : program.costs_ns) listing.benchmarks.push_back({name, name});
    return listing;
  }

  ChildWorld& world_;
  std::unique_ptr<ProgramHost> host_ = simulated_program_host(world_);
  std::unique_ptr<CommandRunner> runner_ = simulated_command_runner(world_);
  Task task_;
  WorkerResult result_;
  std::unique_ptr<ChildMeasurement> measurement_;
};

}  // namespace

class SimulatedMachine::SimulatedWorker final : public Worker {
 public:
  SimulatedWorker(SimulatedMachine& machine, FindPlugin find_plugin)
      : machine_(machine), find_plugin_(std::move(find_plugin)) {
    std::scoped_lock const lock(machine_.mutex_);
    ++machine_.live_workers_;
  }
  SimulatedWorker(SimulatedWorker const&) = delete;
  SimulatedWorker& operator=(SimulatedWorker const&) = delete;
  ~SimulatedWorker() override {
    std::scoped_lock const lock(machine_.mutex_);
    --machine_.live_workers_;
    machine_.gpu_used_ -= gpu_share_;
  }

  std::variant<Traits, JobResult> start(Job const& job, Limits const& /*limits*/) override {
    std::scoped_lock const lock(machine_.mutex_);
    if (job.task && !std::holds_alternative<CaseTask>(*job.task)) {
      pass(worker_start);
      return (child_job_ ? *child_job_ : child_job_.emplace(machine_.children)).start(*job.task);
    }
    auto const* const task = job.task ? &std::get<CaseTask>(*job.task) : nullptr;
    auto const name = job.describe ? *job.describe : plugin_of(task->case_name);
    Path const file = find_plugin_(name).path;
    auto& layout = machine_.layout_at(file);
    auto& plugin = *layout.plugin;
    if (job.describe) return JobResult{.plugin = plugin.info};

    if (machine_.before_worker) machine_.before_worker();
    machine_.started_.push_back(task->case_name);
    auto& [behaviour, workers] = plugin.cases.at(task->case_name);
    pass(worker_start + behaviour.setup);
    result_.files = {{file, plugin.info.build_id}};
    if (++workers >= behaviour.fails_from_worker) result_.status = behaviour.status;
    if (machine_.gpu_used_ + behaviour.gpu_share > 1) result_.status = Status::skipped;
    if (result_.status == Status::skipped) return JobResult{result_};
    gpu_share_ += behaviour.gpu_share;
    machine_.gpu_used_ += behaviour.gpu_share;
    machine_.last_threads = task->threads;

    cost_ns_ = behaviour.cost_ns * noise(behaviour.process_deviation);
    if (behaviour.layout_deviation > 0) {
      cost_ns_ *=
          layout.luck.try_emplace(task->case_name, noise(behaviour.layout_deviation)).first->second;
    }
    if (behaviour.slow_process_chance > 0 &&
        std::bernoulli_distribution(behaviour.slow_process_chance)(machine_.random_))
      cost_ns_ *= 2.5;
    worked_ns_ = 0;
    auto const* const way = find_named(task->params, "way");
    if (way != nullptr) cost_ns_ *= *find_named(behaviour.variants, to_text(*way));
    flushes_ = behaviour.flushing_variant.empty() || behaviour.flushing_variant == to_text(*way);
    if (behaviour.slow_worker_period > 0 && workers % behaviour.slow_worker_period == 0)
      cost_ns_ *= 10;
    if (behaviour.suspect_workers > 0 || behaviour.learning_gain > 1) {
      auto const unseen_ns = cost_ns_ * (workers <= behaviour.suspect_workers ? 1.4 : 1);
      auto const repeated_ns = cost_ns_ / behaviour.learning_gain;
      result_.audited.assign(behaviour.audited_calls, {unseen_ns, repeated_ns, repeated_ns});
      if (behaviour.learning_gain > 1) result_.inputs = 256;
    }
    behaviour_ = &behaviour;
    whereabouts_ = &machine_.whereabouts[task->case_name];
    return Traits{.is_threaded = behaviour.is_threaded, .holds_gpu = gpu_share_ > 0};
  }

  std::variant<Slice, JobResult> grant(Grant const& grant) override {
    if (child_job_) {
      std::scoped_lock const lock(machine_.mutex_);
      return child_job_->grant(grant);
    }
    if (result_.status == Status::crashed || result_.status == Status::timeout)
      throw WorkerFailure(result_.status, "a simulated failure", {.phase = "measuring"});
    if (grant.count == 0) return JobResult{result_};
    std::scoped_lock const lock(machine_.mutex_);
    if (grant.is_warm_up == 0) {
      whereabouts_->cpus.insert(static_cast<int>(grant.cpu));
      whereabouts_->threads.insert(std::this_thread::get_id());
    }
    if (machine_.jump_chance > 0 &&
        std::bernoulli_distribution(machine_.jump_chance)(machine_.random_))
      machine_.is_slowed_ = !machine_.is_slowed_;
    auto const growth_ns = behaviour_->growth_ns;
    auto const each_ns = (cost_ns_ + growth_ns * grant.count / 2) *
                         noise(behaviour_->slice_deviation) * (machine_.is_slowed_ ? 1.7 : 1);
    auto const rewarm_ns = each_ns * grant.rewarm + flushes_ns(grant.rewarm);
    auto const time_ns = each_ns * grant.count + flushes_ns(grant.count) +
                         (++slices_ % 20 == 0 ? behaviour_->rare_cost_ns : 0);
    cost_ns_ += growth_ns * (grant.count + grant.rewarm);
    auto const wait_ns = time_ns * behaviour_->wait_factor;
    auto const other_cpu_ns = wait_ns > 0 ? time_ns * behaviour_->second_thread_share : 0;
    pass(Nanoseconds(time_ns + wait_ns + rewarm_ns));
    return Slice{.iterations = static_cast<double>(grant.count),
                 .time_ns = time_ns + wait_ns,
                 .elapsed_ns = time_ns + wait_ns,
                 .unpaused_ns = time_ns + wait_ns,
                 .thread_cpu_ns = time_ns - other_cpu_ns,
                 .other_cpu_ns = other_cpu_ns,
                 .run_queue_ns = wait_ns + other_cpu_ns,
                 .rewarm_elapsed_ns = rewarm_ns,
                 .rewarm_cpu_ns = rewarm_ns};
  }

  void freeze() override {}
  void retire() override {}
  bool was_suspended() const override { return false; }
  std::int64_t memory() const override { return behaviour_->memory_bytes; }

 private:
  double noise(double deviation) {
    return deviation > 0 ? std::exp(std::normal_distribution(0.0, deviation)(machine_.random_)) : 1;
  }

  /// Returns the cost of the flushes that fall in the worker's next iterations.
  double flushes_ns(std::int64_t iterations) {
    auto const period_ns = Nanoseconds(behaviour_->flush_period).count();
    if (period_ns == 0 || !flushes_) return 0;
    auto const before = std::floor(worked_ns_ / period_ns);
    worked_ns_ += cost_ns_ * iterations;
    return (std::floor(worked_ns_ / period_ns) - before) * period_ns * behaviour_->flush_share;
  }

  void pass(Seconds time) { machine_.now_ += std::chrono::duration_cast<Clock::duration>(time); }

  SimulatedMachine& machine_;
  FindPlugin find_plugin_;
  std::optional<ChildJob> child_job_;
  WorkerResult result_;
  double gpu_share_ = 0;
  double cost_ns_ = 0;
  bool flushes_ = false;
  double worked_ns_ = 0;
  int slices_ = 0;
  static inline SimulatedCase const idle;
  SimulatedCase const* behaviour_ = &idle;
  Whereabouts* whereabouts_ = nullptr;
};

void SimulatedMachine::install(Path const& file, SimulatedPlugin plugin) {
  write_plugin_image(file, plugin.name, plugin.build_id);
  if (plugin.layouts > 1) {
    auto packed = pack_layouts(std::vector(plugin.layouts, file), {});
    packed.name = file.filename();
    packed.build_id = plugin.build_id;
    write_bundle_beside(file, {packed});
  }
  layouts_.erase(file);
  auto& installed = plugins_[read_file(file)] = {
      {.name = plugin.name, .path = file, .build_id = plugin.build_id}};
  for (auto& [name, behaviour] : plugin.cases) {
    auto& info = installed.info.cases.emplace_back(CaseInfo{plugin.name + "/" + name});
    if (!behaviour.variants.empty()) info.params.push_back({.name = "way", .is_variants = true});
    for (auto const& [way, factor] : behaviour.variants) info.params[0].values.emplace_back(way);
    installed.cases[info.name] = {std::move(behaviour)};
  }
}

void SimulatedMachine::install(Path const& file, SimulatedProgram program) {
  ProgramImage const image{header_of(ET_EXEC),
                           {.p_type = PT_LOAD, .p_filesz = sizeof(ProgramImage)},
                           {"the made-up library, release"}};
  write_image(file, image);
  permissions(file, std::filesystem::perms::owner_all);
  children.programs[file] = std::move(program);
}

SimulatedMachine::Layout& SimulatedMachine::layout_at(Path const& file) {
  auto& layout = layouts_[file];
  if (layout.plugin == nullptr) layout.plugin = &plugins_.at(read_file(file));
  return layout;
}

Clock::time_point SimulatedMachine::now() const {
  std::scoped_lock const lock(mutex_);
  return now_;
}

std::uint64_t SimulatedMachine::draw_seed() {
  std::scoped_lock const lock(mutex_);
  return random_();
}

Cpus SimulatedMachine::allowed_cpus() const {
  Cpus all;
  for (auto const& [number, cpu] : cpus) all.insert(number);
  return all;
}

std::unique_ptr<Worker> SimulatedMachine::start_worker(Path const& /*program*/,
                                                       Environment const& /*variables*/,
                                                       FindPlugin find_plugin) {
  return std::make_unique<SimulatedWorker>(*this, std::move(find_plugin));
}

}  // namespace benchdock::host
