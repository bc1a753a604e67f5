#pragma once

#include <readpath/harness/kernel_info.hpp>
#include <readpath/harness/placed_table.hpp>

namespace readpath {

/// A kernel(job, table) with its table, whatever the path.
template <class Job>
struct TableKernel {
  template <class Argument>
  void choose(void (*kernel)(Job, Argument)) {
    function = reinterpret_cast<const void*>(kernel);
  }

  /// The table's shared memory is added to that of `shape`.
  Launch bind(const Job& job, LaunchShape shape) const {
    shape.shared_bytes += table.shared_bytes;
    return bind_bytes(function, shape, {bytes_of(job), table.argument});
  }

  const void* function = nullptr;
  PlacedTable table;
};

/// The two stand-ins for a user's kernel, on one table: constant memory holds no second.
template <class Job>
struct StandIns {
  template <class Argument>
  void choose(void (*reading)(Job, Argument), void (*working)(Job, Argument)) {
    only_reads.choose(reading);
    other_work.choose(working);
  }
  void read_from(const PlacedTable& table) { only_reads.table = other_work.table = table; }

  TableKernel<Job> only_reads;
  TableKernel<Job> other_work;
};

}  // namespace readpath
