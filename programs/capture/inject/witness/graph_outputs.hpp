// Copies to the host that are nodes of a graph. They are digested once its launch has ended.
#pragma once

#include "transfers.hpp"

namespace readpath::capture {

class GraphOutputs {
 public:
  explicit GraphOutputs(Testimony& testimony) : testimony_(testimony) {}

  /// The executable graph now does what `graph` does. Throws DriverError.
  void learn(CUgraphExec executable, CUgraph graph);
  /// Its copies may have moved, so from now on they only count as unseen.
  void doubt(CUgraphExec executable);
  void forget(CUgraphExec executable);

  void launched(CUgraphExec executable, CUstream stream);

 private:
  struct Known {
    std::vector<Output> outputs;
    bool is_readable = true;  // their destinations are right, and last until the launch has ended

    void add_nodes_of(CUgraph graph);
  };

  Testimony& testimony_;
  std::mutex mutex_;
  std::map<CUgraphExec, Known> graphs_;
};

}  // namespace readpath::capture
