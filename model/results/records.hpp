// The fields of each saved record, declared once for the reader and the writer. To add one, list
// it here, and describe it in results/schema.json and docs/results.md.
#pragma once

#include <array>
#include <cmath>
#include <concepts>

#include <readpath/model/result.hpp>

namespace readpath::records {

enum class Rule {
  plain,  // if absent, or a name that only a later version knows, it keeps its default
  required,
  sparse,   // not written while it has its default
  version,  // text that may have been saved as a bare number
};

constexpr auto names_of(Status) { return std::array{"ok", "unsupported", "failed"}; }
constexpr auto names_of(Metric) { return std::array{"cycles", "time_ns"}; }
constexpr auto names_of(Failure) {
  return std::array{"none", "wrong_output", "cuda_error", "out_of_memory", "other"};
}
constexpr auto names_of(Finding) {
  return std::array{"none", "throughput", "caches", "break_even", "local_copies"};
}

inline bool is_amount(double figure) { return std::isfinite(figure) && figure >= 0; }

inline bool is_sound(const Estimate& estimate) {
  return is_amount(estimate.low) && is_amount(estimate.high) && estimate.low <= estimate.median &&
         estimate.median <= estimate.high;
}

template <class Given, class Record>
concept Is = std::same_as<const Given, const Record>;

template <class Value>
struct Field {
  const char* name;
  Value& value;
  Rule rule;
};

void each(auto visit, auto... field) { (visit(field.name, field.value, field.rule), ...); }

// A member of `record`, saved under its own name.
#define FIELD_WITH(name, rule) \
  Field<std::remove_reference_t<decltype((record.name))>> { #name, record.name, rule }
#define FIELD(name) FIELD_WITH(name, Rule::plain)

void fields(Is<Estimate> auto& record, auto visit) {
  each(visit, FIELD_WITH(median, Rule::required), FIELD_WITH(low, Rule::required),
       FIELD_WITH(high, Rule::required));
}

void fields(Is<Passes> auto& record, auto visit) { each(visit, FIELD(predicted), FIELD(measured)); }

void fields(Is<KernelInfo> auto& record, auto visit) {
  each(visit, FIELD(registers), FIELD(local_bytes), FIELD(shared_bytes), FIELD(occupancy));
}

/// All but its name.
void fields(Is<CaseResult> auto& record, auto visit) {
  each(visit, FIELD_WITH(status, Rule::required),
       FIELD_WITH(reason, record.status == Status::ok ? Rule::sparse : Rule::plain),
       FIELD_WITH(failure, Rule::sparse), FIELD(verified), FIELD(flags), FIELD(time_ns),
       FIELD(cycles), FIELD(passes), FIELD(counters), FIELD(kernel), FIELD(details),
       FIELD_WITH(waits_for_host, Rule::sparse));
}

void fields(Is<BenchmarkRow> auto& record, auto visit) {
  each(visit, FIELD(name), FIELD(family_index), FIELD(repetitions), FIELD(repetition_index),
       FIELD(iterations), FIELD(real_time), FIELD(cpu_time), FIELD_WITH(cycles, Rule::sparse));
}

void fields(Is<CpuCache> auto& record, auto visit) {
  each(visit, FIELD(type), FIELD(level), FIELD(size), FIELD(num_sharing));
}

void fields(Is<Host> auto& record, auto visit) {
  each(visit, FIELD(date), FIELD(host_name), FIELD(executable), FIELD(num_cpus), FIELD(mhz_per_cpu),
       FIELD(cpu_scaling_enabled), FIELD(caches), FIELD(load_avg));
}

void fields(Is<Gpu> auto& record, auto visit) {
  each(visit, FIELD_WITH(name, Rule::required), FIELD(uuid),
       FIELD_WITH(compute_capability, Rule::version), FIELD(sms), FIELD(clock_mhz), FIELD(l2_bytes),
       FIELD(shared_bytes_per_block), FIELD(shared_bytes_per_sm), FIELD(threads_per_sm),
       FIELD(texels));
}

void fields(Is<CompileProbe> auto& record, auto visit) {
  each(visit, FIELD(id), FIELD_WITH(toolkit, Rule::version), FIELD(control_passed), FIELD(passed),
       FIELD(detail));
}

void fields(Is<SuiteInfo> auto& record, auto visit) {
  each(visit, FIELD_WITH(name, Rule::required), FIELD_WITH(ranked_by, Rule::required), FIELD(unit),
       FIELD(title), FIELD(description), FIELD(axes), FIELD(times_host), FIELD(finding),
       FIELD(unit_by_pattern), FIELD(controls), FIELD(rivals), FIELD(shown_details));
}

/// All but the host, whose fields lie one level up, where Google Benchmark has them.
void fields(Is<RunContext> auto& record, auto visit) {
  each(visit, FIELD_WITH(version, Rule::version), FIELD(commit), FIELD(command),
       FIELD_WITH(driver, Rule::version), FIELD_WITH(toolkit, Rule::version), FIELD(complete),
       FIELD_WITH(gpu, Rule::required), FIELD(labels), FIELD(counters_note), FIELD(probes),
       FIELD(suites), FIELD_WITH(tried, Rule::sparse), FIELD_WITH(witness, Rule::sparse));
}

#undef FIELD
#undef FIELD_WITH

}  // namespace readpath::records
