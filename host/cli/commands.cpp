// The table of commands and their flags.
#include "cli/commands.hpp"

#include <algorithm>

#include "cli/options.hpp"
#include "cli/sharding.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

FlagGroup settings_flags(std::initializer_list<std::string_view> only = {}) {
  FlagGroup group{"Settings"};
  for (auto const& setting : all_settings()) {
    if (only.size() > 0 && std::ranges::count(only, setting.name) == 0) continue;
    group.flags.push_back({flag_of(setting.name), std::string(setting.value_name), help_of(setting),
                           setting.name == "env" || setting.name == "metrics"});
  }
  return group;
}

std::vector<Command> make_commands() {
  Flag const plugin{"plugin", "FILE|NAME",
                    "load this plugin too, or this source, or those in this folder; with no "
                    "manifest or filter, select its cases and those "
                    "of the ops that it implements",
                    true};
  Flag const plugin_path{
      "plugin-path", "DIR",
      "look for plugins here first, before BENCHDOCK_PLUGIN_PATH and the installed ones", true};
  FlagGroup const plugins{"Plugins", {plugin, plugin_path}};
  Flag const set{"set", "NAME=V1,V2",
                 "these values, for the selected cases that have the parameter", true};
  Flag const filter{"filter", "GLOB",
                    "only what matches: a whole plugin name, case name or id, where * is any text",
                    true};
  Flag const exclude{"exclude", "GLOB", "leave out what matches", true};
  Flag const tag{"tag", "TAG", "only the entries and cases that have this tag, or any of several",
                 true};
  Flag const exclude_tag{"exclude-tag", "TAG", "leave out the entries and cases that have this tag",
                         true};
  FlagGroup const programs{
      "Programs",
      {{"program", "PATH",
        "a Google Benchmark or Catch2 executable, or a folder of them; a revision uses its own of "
        "that name",
        true},
       {"program-arg", "WORD",
        "an argument for each program's own main; write --program-arg=--flag for a flag", true}}};
  FlagGroup const ranking{"Ranking",
                          {{"rank", "[CASE,CASE...]",
                            "rank these separate cases, or else all that are selected, against the "
                            "first, matched on their common parameters",
                            true}}};
  FlagGroup const selection{"Selection",
                            {filter, exclude, tag, exclude_tag, set, plugin, plugin_path}};
  Flag const format{"format", "FORMAT",
                    "table (the default), json, markdown, comment, html, csv, junit, gbench, "
                    "gbench-repetitions or folded"};
  Flag const out{"out", "FILE", "the results file, kept up to date during the run"};
  Flag const resume{"resume", "", "carry on from what --out holds"};
  FlagGroup const manifests{"Manifests",
                            {{"manifest", "MANIFEST",
                              "select and configure the cases, and say how to build (default, with "
                              "a revision: benchdock.yaml)",
                              true}}};
  FlagGroup const explaining{"Explaining",
                             {{"explain", "",
                               "profile in further workers: each instance, or in a comparison each "
                               "that changed, to name the functions that did"}}};
  Flag const budget{"budget", "DURATION",
                    "end the whole command within this time. Every instance gets a first look, and "
                    "the rest goes where a change is likeliest"};
  Flag const jobs{
      "jobs", "N",
      "measure N comparisons at once, each on a core of its own, or auto for all cores. Those "
      "with threads or a GPU run alone (default: 1)"};
  FlagGroup const large_suites{"Large suites", {jobs, budget}};
  Flag const label{"label", "TEXT",
                   "names this run in a history (default: the git commit of the current folder)"};
  Flag const dry_run{"dry-run", "", "print the ids, one on each line, and measure nothing"};
  Flag const exported{"export", "FILE", "write the winners of tune as a C++ header, or as JSON"};
  FlagGroup const running{
      "Running",
      {out,
       format,
       label,
       dry_run,
       resume,
       {"in-process", "", "no workers, intervals or verdicts: for debuggers and profilers"}}};

  return {
      {"run",
       "[MANIFEST...]",
       "Measure, check and rank the selected cases",
       "A MANIFEST is a YAML file, the name of a bundled one, such as quick, or PLUGIN:NAME for "
       "one that came with a plugin. Flags beat an "
       "entry's settings, which beat the manifest's.",
       {selection, programs, ranking, running, large_suites, explaining, cluster_flags(),
        settings_flags()},
       run_command},
      {"check",
       "[MANIFEST...]",
       "Run every instance once, for its check alone",
       "",
       {selection, programs, ranking, running, cluster_flags(), settings_flags()},
       check_command},
      {"tune",
       "[MANIFEST...]",
       "Find the best right variant for each shape",
       "The variants may be implementations, the combinations of a source's defines, or values of "
       "parameters. Short heats choose a few finalists, which are audited and measured afresh.",
       {selection,
        programs,
        ranking,
        {"Running", {exported, out, format, label, dry_run, resume}},
        {"Large suites", {{"budget", "DURATION", "end the whole command within this time"}}},
        explaining,
        cluster_flags(),
        settings_flags()},
       run_command},
      {"exec",
       "COMMAND...",
       "Time plain commands in turn, and rank them against the first",
       "Quote each COMMAND as one argument. It is split into words with no shell, and each {NAME} "
       "is then replaced by a value from --set. A non-zero exit code is an error.",
       {{"Commands",
         {{"name", "LABEL", "a command's label; give one for each command, in order", true},
          {"set", "NAME=V1,V2", "run with each of these values for {NAME}", true},
          {"prepare", "COMMAND",
           "run this before each run, untimed; give one for all commands, or one for each", true},
          {"cleanup", "COMMAND", "likewise, after each run", true},
          {"input", "FILE", "the commands' standard input (default: none)"},
          {"output", "null|pipe|FILE", "where their standard output goes (default: pipe)"},
          {"shell", "", "run them with a shell, and take off the time that it needs to start"},
          {"same-output", "", "a command is wrong if its standard output differs from the first's"},
          {"ignore-failure", "", "accept any exit code"},
          filter,
          exclude}},
        running,
        {"Large suites", {budget}},
        explaining,
        cluster_flags(),
        settings_flags()},
       exec_command},
      {"compare",
       "[LABEL=]SIDE...",
       "Compare revisions or builds, taking turns; or saved results",
       "A SIDE is a revision (main, git:REV, A..B, A...B), a plugin file, a program, a source "
       "file, a folder "
       "of those, a results file, or a name from the manifest's sides. The first is the baseline. "
       "One revision alone is compared with the working tree, which is also git:. as a SIDE.",
       {manifests,
        selection,
        programs,
        running,
        {"The gate",
         {{"accept", "TEXT",
           "let a deliberate change pass, as the trailer Benchdock-Accept does: a glob, a limit "
           "and a reason, such as 'b/Parse 1.6x validates its input'",
           true}}},
        large_suites,
        explaining,
        cluster_flags(),
        settings_flags()},
       compare_command},
      {"bisect",
       "OLD NEW",
       "Find the commits that made instances slower, faster or wrong",
       "It follows first parents, finds every step past the threshold, and steps round commits "
       "that do not build. It exits with 0 when the search is complete.",
       {manifests,
        selection,
        programs,
        {"Running", {out, format, resume}},
        explaining,
        settings_flags()},
       bisect_command},
      {"history",
       "OLD..NEW",
       "Chart how the instances have moved, commit by commit",
       "It compares each commit along first parents with the one before, unless the store has that "
       "link, and then reports the steps, the slides and the curves. Without NEW, it ends at HEAD.",
       {{"The store", {{"store", "DIR", "the folder that keeps a results file for each link"}}},
        manifests,
        selection,
        programs,
        {"Running",
         {{"out", "FILE", "save the steps, the slides and the curves as a results file"},
          {"format", "FORMAT", "table (the default), json, markdown, comment, html or csv"},
          {"label", "TEXT", "the report's title (default: the range)"}}},
        {"Long histories",
         {jobs,
          {"budget", "DURATION", "stop measuring after this time; the next command carries on"},
          {"shard", "I/N", "take only part I of the commits, cut into N parts"}}},
        explaining,
        settings_flags()},
       history_command},
      {"list",
       "[plugins|ops|cases|manifests]",
       "List the plugins, their ops, their cases and their manifests",
       "Listing the plugins or the manifests alone runs no plugin's code, unless --manifest "
       "selects it.",
       {{"Manifests", {{"manifest", "MANIFEST", "list what this manifest selects", true}}},
        selection,
        programs,
        {"Output", {{"format", "FORMAT", "table (the default) or json"}}},
        settings_flags({"timeout", "env"})},
       list_command},
      {"describe",
       "NAME",
       "Show the documentation, parameters and defaults of a plugin, op or case",
       "",
       {plugins, programs, settings_flags({"timeout", "env"})},
       describe_command},
      {"call",
       "OP [NAME=VALUE...]",
       "Call an op once, on your own data",
       "A VALUE is a YAML scalar or flow list, a .npy file (also inside a list), or an op's name "
       "where a function is wanted. A tensor given for a stream is sliced along its first axis. "
       "Without --out, the outputs are printed as JSON.",
       {plugins,
        {"Calling",
         {{"impl", "NAME", "the implementation (default: the op's tuned one for the CPU)"},
          {"take", "N", "read at most this many elements of a stream"},
          {"out", "[NAME=]FILE.npy",
           "save an output; NAME.0 is the first part of one that has several", true}}},
        settings_flags({"threads", "device", "timeout", "env", "memory"})},
       call_command},
      {"report",
       "RESULTS...",
       "Show saved results in any format",
       "The store of a history gives its curves and steps, and so do comparisons that share "
       "commits. "
       "Google Benchmark's JSON is read too.",
       {{"Output",
         {format, {"out", "FILE", "write the report here, not to standard output"}, exported}}},
       report_command},
      {"merge",
       "RESULTS...",
       "Join the results of shards into one file",
       "A shard that is missing, repeated, or from another plan or build is named. The merged file "
       "is then not marked complete, and the exit code is 1.",
       {{"Output", {{"out", "FILE", "the merged results file"}}}},
       merge_command},
      {"new",
       "NAME",
       "Make a working plugin project in ./NAME",
       "It never overwrites a file.",
       {{"Project",
         {{"language", "LANGUAGE", "cpp (the default), c, cuda or python"},
          {"template", "case|op",
           "case (the default) ranks variants in one plugin; op judges a folder of candidates"}}}},
       new_command},
      {"link",
       "-- COMMAND...",
       "Run a compiler's link command, and add code layouts to its output",
       "benchdock_add_plugin does this for you. With another build system, put it before the "
       "command "
       "that links a plugin, and before those of your own shared libraries. Compile with "
       "-ffunction-sections and -fdata-sections.",
       {{"Layouts",
         {{"layouts", "N",
           "how many to link; a multiple of 4 is balanced (default: auto, which is 16)"},
          {"only-benchmarks", "",
           "give an executable layouts only if it is recognised as a program with benchmarks"}}}},
       link_command},
      {"cache",
       "list|clean",
       "List or remove the builds of revisions and sources",
       "They lie under XDG_CACHE_HOME. BENCHDOCK_CACHE_SIZE bounds them, by default at 10GiB.",
       {},
       cache_command},
      {"validate",
       "PLUGIN_FILE",
       "Tell what is wrong with a plugin, and how to mend it",
       "It loads the plugin, and runs the first instance of each case once.",
       {plugins, settings_flags({"timeout", "env"})},
       validate_command},
      {"generate",
       "man|bash|zsh|schema|commands|settings|manifest-keys",
       "Print the man page, shell completion, the JSON Schema of manifests, or a page of the "
       "manual",
       "",
       {},
       generate_command},
  };
}

}  // namespace

std::span<Command const> all_commands() {
  static auto const commands = make_commands();
  return commands;
}

}  // namespace benchdock::host
