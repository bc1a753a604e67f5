#include "kernel_trial.hpp"

#include <fmt/format.h>

#include <readpath/analysis/ranking.hpp>
#include <readpath/model/case_keys.hpp>

#include "case_names.hpp"
#include "copies.hpp"
#include "gain.hpp"
#include "output_check.hpp"
#include "programs/capture/format/folder.hpp"
#include "programs/plan/verdict/doubts.hpp"
#include "programs/plan/verdict/knowledge.hpp"
#include "programs/ptx/survey/ballast.hpp"
#include "programs/replay/isolated.hpp"
#include "reads.hpp"
#include "weighing.hpp"

namespace readpath::programs {
namespace {

constexpr double kAlikeInTime = 0.1;
constexpr double kTypicalLaunch = 2;  // a ratio
constexpr double kTypicalSlackNs = 10'000;

// Of one launch.
struct Surveyed {
  Survey survey;
  std::vector<TableRecord> tables;
  ptx::RunFacts facts;
};

bool ends_unseen(const capture::MemoryImage& memory) {
  return std::ranges::any_of(memory.blocks, [](const capture::Block& block) {
    return block.kind != capture::BlockKind::array && block.checksum_after == 0;
  });
}

Obstacle why_nothing_moves(const std::vector<TableRecord>& tables) {
  const auto all_are = [&](LeftOut::Kind kind) {
    return std::ranges::all_of(tables, [=](const auto& one) { return one.left_out.kind == kind; });
  };
  if (tables.empty()) return {Obstacle::no_table};
  if (all_are(LeftOut::not_selected)) return {Obstacle::not_selected};
  return {all_are(LeftOut::streamed) ? Obstacle::only_streams : Obstacle::unmovable};
}

class KernelTrial {
 public:
  KernelTrial(Candidate& candidate, const std::string& name, const TrialSetting& setting)
      : candidate_(candidate),
        record_(candidate.record),
        module_(candidate.code->module),
        kernel_(*candidate.kernel),
        name_(name),
        setting_(setting) {}

  Run run() {
    const std::vector<capture::Launch>& launches = candidate_.captured->launches;
    for (std::size_t i = 0; i < launches.size() && !record_.obstacle; ++i) {
      if (i > 0 && !setting_.goes_on()) break;
      const Obstacle obstacle = replay(launches[i]);
      // A later launch that tells nothing is as if it had not been captured.
      if (i == 0) record_.obstacle = obstacle;
    }
    for (VariantRecord& variant : record_.variants) {
      if (variant.standing.runs())
        variant.doubts =
            doubts_about(candidate_, variant, record_.variants[0].time_ns.median, first_facts_);
    }
    if (!record_.variants.empty()) compare_with_machine_code();
    if (!record_.obstacle && record_.leaves_copy_to_author()) price_copies();
    return run_;
  }

 private:
  bool is_first() const { return record_.launches.empty(); }

  bool wants_copies() const { return setting_.wishes.wants_copies_of(kernel_); }

  // One that its language cannot move is to be left, which is a verdict too.
  bool has_table_to_judge() const {
    return !moves_.empty() || std::ranges::any_of(record_.tables, [](const TableRecord& table) {
      return table.left_out.kind == LeftOut::inexpressible;
    });
  }

  void warn(const Warning& warning) {
    const auto is_alike = [&](const Warning& one) {
      return one.kind == warning.kind && one.detail == warning.detail;
    };
    if (std::ranges::none_of(record_.warnings, is_alike)) record_.warnings.push_back(warning);
  }

  Obstacle replay(const capture::Launch& launch) try {
    const Subject subject{setting_.folder, *candidate_.captured,
                          launch,          setting_.capture.memory_of(launch),
                          module_,         kernel_};
    // Each replay would take as long, and prove nothing.
    if (ends_unseen(subject.memory)) return {Obstacle::output_unseen};
    const std::unique_ptr<Replayer> replayer = open_isolated(setting_.bench, subject);
    Surveyed surveyed = survey(subject, *replayer);
    const CaseNames names{name_, is_first() ? 0 : launch.number, record_.tables};
    if (is_first()) {
      choose_singles(surveyed, names);
      if (!has_table_to_judge() && !wants_copies()) return why_nothing_moves(record_.tables);
    } else {
      rule_out_tables(surveyed);
    }

    LaunchTrial trial(subject, *replayer, setting_.measuring);
    if (trial.baseline().differs_from_program) return {Obstacle::unfaithful};
    surveyed.facts.shared_limit = trial.baseline().shared_limit;
    if (is_first()) first_facts_ = surveyed.facts;
    std::vector<Entrant> entrants = {
        {{names.of(Moves()).name(), Form::as_written, {}, present_path()}},
        {{names.of_machine_code().name(), Form::machine_code, {}, present_path()}}};
    for (std::size_t i = 0; i < moves_.size(); ++i) entrants.push_back(entrant(i, surveyed, names));
    std::ranges::move(cured_entrants(names), std::back_inserter(entrants));
    trial.enter(std::move(entrants));
    if (trial.entrants()[0].variant.time_ns.median == 0) {
      return {Obstacle::replay_failed, trial.entrants()[0].variant.standing.detail};
    }
    if (is_first()) {
      enter_joints(trial, surveyed, names);
      if (wants_copies()) enter_cures(trial, names);
      if (!has_table_to_judge() && record_.copies.empty()) return why_nothing_moves(record_.tables);
    }
    return conclude(subject, trial);
  } catch (const ReplayFault& fault) {
    return {fault.out_of_memory ? Obstacle::out_of_memory : Obstacle::replay_failed, fault.what()};
  }

  Surveyed survey(const Subject& subject, Replayer& replayer) {
    Surveyed found{.facts = {.dynamic_shared_bytes = subject.launch.shape.shared_bytes}};
    try {
      found.survey = replayer.survey();
    } catch (const ReplayFault& fault) {
      if (fault.step != kSurveyStep) throw;
      warn({Warning::unsurveyed, fault.what()});
    }
    std::map<std::size_t, std::uint64_t> pointers;
    for (std::size_t i = 0; i < kernel_.tables.size(); ++i) {
      const ptx::Table& table = kernel_.tables[i];
      if (table.space == ptx::Space::pointer) pointers[i] = subject.pointer_of(table);
    }
    found.tables = describe_tables(module_, kernel_, found.survey.reads, pointers);
    for (std::size_t i = 0; i < found.tables.size(); ++i) {
      TableRecord& table = found.tables[i];
      Knowledge& known = candidate_.knowledge[i];
      const bool is_written = found.survey.written.contains(i);
      hold_against_launch(known, subject.launch, table, is_written);
      table.label = record_.tables[i].label;
      table.in_source = record_.tables[i].in_source;
      table.left_out = unsafe_to_move(kernel_.tables[i], table, is_written);
      if (table.left_out.kind != LeftOut::unmovable && kernel_.tables[i].holder &&
          table.reads > 0 && bytes_behind(pointers[i], subject.memory) == 0) {
        table.left_out = {LeftOut::unmovable, "the capture does not show where it points"};
      }
      if (table.left_out) continue;
      found.facts.in_bounds.insert(i);
      if (!pointers.contains(i)) continue;
      // What the code seemed to say of its extent must hold in the run too.
      const std::int64_t bytes = known.bytes_in(subject.launch);
      if (table.first < 0 || table.first + table.bytes > bytes) known.forget_extent();
      if (known.bytes > 0) {
        found.facts.extents[i] = {pointers[i], 0, bytes, known.varies() ? known.bytes : 0};
      } else if (table.reads > 0) {
        found.facts.extents[i] = {pointers[i], table.first, table.bytes};
      }
    }
    return found;
  }

  void choose_singles(const Surveyed& surveyed, const CaseNames& names) {
    record_.tables = surveyed.tables;
    moves_ = single_moves(module_, kernel_, surveyed.facts, setting_.wishes, record_.tables);
    for (std::size_t i = 0; setting_.saves_traces && i < record_.tables.size(); ++i) {
      TableRecord& table = record_.tables[i];
      const IndexTrace trace = trace_of(kernel_, i, table, surveyed.survey.reads);
      if (table.streamed || trace.text.empty()) continue;
      table.trace = setting_.folder / fmt::format("{}.{}.trace", name_, names.table(i));
      table.trace_element_bytes = trace.element_bytes;
      capture::write_file(
          table.trace, fmt::format("# readpath advise --element {} --entries {} --trace FILE\n{}",
                                   name_of(Element{static_cast<std::size_t>(trace.element_bytes)}),
                                   table.bytes / trace.element_bytes, trace.text));
    }
  }

  // By what a later launch does.
  void rule_out_tables(const Surveyed& surveyed) {
    for (std::size_t i = 0; i < record_.tables.size(); ++i) {
      TableRecord& table = record_.tables[i];
      const TableRecord& now = surveyed.tables[i];
      table.reads += now.reads;
      if (now.past_end) table.past_end = now.past_end;
      if (!now.left_out || (table.left_out && table.left_out.kind != LeftOut::unread)) continue;
      table.left_out = now.left_out;
      for (VariantRecord& variant : record_.variants) {
        if (std::ranges::count(variant.moves, i, &ptx::Move::table) == 0) continue;
        variant = variant.given_up({Standing::unsupported, 0, "another launch rules it out"});
      }
    }
  }

  Path present_path() const {
    const auto in_bank = [](const TableRecord& table) {
      return !table.left_out &&
             (table.space == ptx::Space::constant || table.space == ptx::Space::argument);
    };
    return std::ranges::any_of(record_.tables, in_bank) ? Path::constant : Path::global;
  }

  Entrant entrant(std::size_t index, const Surveyed& surveyed, const CaseNames& names) const {
    const Moves& moves = moves_[index];
    Entrant one{{names.of(moves).name(), Form::rewritten, {}, moves[0].path}, {moves}};
    Standing& standing = one.variant.standing;
    // Only staging can follow a count that varies. The other paths are timed as if it were fixed.
    ptx::RunFacts facts = surveyed.facts;
    for (const auto& [table, path, bulk] : moves) {
      if (path != Path::shared && facts.extents.contains(table)) facts.extents[table].room = 0;
    }
    if (!is_first() && !record_.variants[index + 1].standing.runs()) {
      standing = record_.variants[index + 1].standing;
    } else if (const auto refusal = why_not(module_, kernel_, moves, &facts)) {
      standing = {Standing::unsupported, 0, refusal->reason};
    } else {
      try {
        one.form.rewrite = ptx::rewrite(module_, kernel_, moves, &facts);
      } catch (const InputError& error) {
        standing = {Standing::failed, 0, error.what()};
      }
    }
    return one;
  }

  void enter_joints(LaunchTrial& trial, const Surveyed& surveyed, const CaseNames& names) {
    std::vector<VariantRecord> singles;
    for (const Entrant& one : trial.entrants()) {
      singles.emplace_back(one.variant).doubts = doubts_about(
          candidate_, one.variant, trial.entrants()[0].variant.time_ns.median, first_facts_);
    }
    std::vector<Entrant> joints;
    for (const Moves& all : joint_moves(singles)) {
      const Moves moves = without_holders(kernel_, all);
      if (std::ranges::count(moves_, key_of(moves), key_of) > 0) continue;
      moves_.push_back(moves);
      joints.push_back(entrant(moves_.size() - 1, surveyed, names));
    }
    trial.enter(std::move(joints));
  }

  // They follow the moves.
  std::vector<Entrant> cured_entrants(const CaseNames& names) const {
    std::vector<Entrant> entrants;
    for (const auto& [cure, ptx] : cured_) {
      Entrant one{{names.of(cure).name(), Form::rewritten, {ptx}, Path::constant}, {.cure = cure}};
      const std::size_t variant = 1 + moves_.size() + entrants.size();
      if (!is_first() && !record_.variants[variant].standing.runs()) {
        one.variant.standing = record_.variants[variant].standing;
      }
      entrants.push_back(std::move(one));
    }
    return entrants;
  }

  void enter_cures(LaunchTrial& trial, const CaseNames& names) {
    const std::optional<KernelInfo>& compiled = trial.entrants()[0].run.cases.at(0).kernel;
    record_.copies = describe_copies(candidate_, compiled ? compiled->local_bytes : 0);
    if (record_.copies.empty()) return;
    cured_ = compile_cures(candidate_, setting_.source, setting_.goes_on);
    trial.enter(cured_entrants(names));
  }

  void price_copies() {
    if (!cured_.empty()) record_.uncured_by = "the edit that was tried fails or changes the output";
    std::vector<ptx::LocalObject> copies;
    copies.reserve(record_.copies.size());
    for (const CopyRecord& copy : record_.copies) copies.push_back(copy.local);
    const auto times = try_patched(candidate_, with_ballast(module_, kernel_, copies), setting_);
    if (!times) return;
    const auto& [original, loaded] = *times;
    if (!loaded.standing.runs() || is_disturbed(original) || loaded.time_ns.median == 0) return;
    const double share = std::max(loaded.time_ns.median / original.time_ns.median - 1, 0.0);
    record_.copy_ns = share * record_.variants[0].time_ns.median;
  }

  Obstacle conclude(const Subject& subject, const LaunchTrial& trial) {
    const capture::Launch& launch = subject.launch;
    weigh_in(record_, launch, trial);
    for (const Entrant& one : trial.entrants()) append_run(run_, cases_of(one));
    for (const Warning& warning : varying_buffers(subject, trial.baseline())) warn(warning);
    if (std::ranges::any_of(subject.memory.blocks, &capture::Block::managed)) {
      warn({Warning::managed_memory});
    }
    const VariantRecord& own = trial.entrants()[1].variant;
    if (!own.standing.runs()) warn({Warning::machine_code_failed, own.standing.detail});

    const double replay_ns =
        (own.standing.runs() ? own : trial.entrants()[0].variant).time_ns.median;
    const double program_ns = launch.mean_ns();
    const auto [shorter, longer] = std::minmax(replay_ns, program_ns);
    if (shorter == 0 || longer <= kTypicalLaunch * shorter + kTypicalSlackNs) return {};
    warn({program_ns > replay_ns ? Warning::slower_in_program : Warning::faster_in_program, "",
          program_ns, replay_ns});
    // An old capture's one launch stands for all, whatever their shapes.
    return {subject.captured.habits.known ? Obstacle::none : Obstacle::untypical};
  }

  static Run cases_of(const Entrant& one) {
    if (!one.run.cases.empty()) return one.run;
    const Standing& standing = one.variant.standing;
    const bool wrong = standing.has_failed() && standing.kind != Standing::failed;
    return {.cases = {{.id = parse_case_name(one.form.name),
                       .status = standing.has_failed() ? Status::failed : Status::unsupported,
                       .reason = wrong ? "its output is not the original's" : standing.detail,
                       .failure = wrong                   ? Failure::wrong_output
                                  : standing.has_failed() ? Failure::other
                                                          : Failure::none}}};
  }

  void compare_with_machine_code() {
    const Estimate& own = record_.machine_code_ns;
    const Estimate& here = record_.variants[0].time_ns;
    if (own.median > 0 && !ties(own, here) &&
        std::abs(own.median - here.median) > std::max(kAlikeInTime * own.median, kLeastGainNs)) {
      warn({Warning::machine_code_differs, "", own.median, here.median});
    }
  }

  Candidate& candidate_;
  KernelRecord& record_;
  const ptx::Module& module_;
  const ptx::Kernel& kernel_;
  const std::string& name_;
  const TrialSetting& setting_;
  std::vector<Moves> moves_;  // of each variant
  std::vector<Cured> cured_;
  ptx::RunFacts first_facts_;
  Run run_;
};

}  // namespace

Run try_kernel(Candidate& candidate, const std::string& name, const TrialSetting& setting) {
  return KernelTrial(candidate, name, setting).run();
}

std::optional<std::pair<VariantRecord, VariantRecord>> try_patched(
    const Candidate& candidate, const std::string& ptx, const TrialSetting& setting) try {
  const capture::Launch& launch = candidate.captured->launches.at(0);
  const Subject subject{
      setting.folder,         *candidate.captured, launch, setting.capture.memory_of(launch),
      candidate.code->module, *candidate.kernel};
  const std::unique_ptr<Replayer> replayer = open_isolated(setting.bench, subject);
  replayer->survey();  // by which outputs are spoiled
  MeasureOptions measuring = setting.measuring;
  measuring.counters = CounterMode::off;
  LaunchTrial trial(subject, *replayer, measuring);
  const CaseId original = CaseNames{"patched", 0, candidate.record.tables}.of(Moves());
  trial.enter({{{original.name()}}, {{via(original, "patch").name(), Form::rewritten, {ptx}}}});
  return std::pair(trial.entrants()[0].variant, trial.entrants()[1].variant);
} catch (const ReplayFault&) {
  return std::nullopt;
}

}  // namespace readpath::programs
