#include "stopper.hpp"

#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <thread>

#include <sys/prctl.h>
#include <unistd.h>

#include "system/interrupt.hpp"

namespace readpath::capture {
namespace {

constexpr std::chrono::milliseconds kTimeForWitness{100};

// A terminal signals the whole process group, and many programs take a second signal for "do not
// save". Nothing tells a process who else was signalled, so this one is there to die of it.
void bear_witness() {
  for (const int number : Interrupt::kSignals) {
    if (std::signal(number, SIG_DFL) == SIG_IGN) std::signal(number, SIG_IGN);
  }
  while (true) pause();
}

// By parent.
std::multimap<pid_t, pid_t> living_processes() {
  std::multimap<pid_t, pid_t> children;
  for (const std::filesystem::path& folder : std::filesystem::directory_iterator("/proc")) {
    const auto id = static_cast<pid_t>(std::atol(folder.filename().c_str()));
    std::string status;
    if (id == 0 || !std::getline(std::ifstream(folder / "stat"), status, '\0')) continue;
    char state = 0;
    pid_t parent = 0;
    std::istringstream(status.substr(status.rfind(')') + 1)) >> state >> parent;
    if (state != 'Z') children.emplace(parent, id);
  }
  return children;
}

}  // namespace

Stopper::Stopper(std::optional<double> seconds) : witness_(bear_witness) {
  if (seconds) {
    deadline_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(
                                   std::chrono::duration<double>(*seconds));
  }
  prctl(PR_SET_CHILD_SUBREAPER, 1);  // so that orphans can still be found
}

Stopper::~Stopper() { prctl(PR_SET_CHILD_SUBREAPER, 0); }

std::vector<pid_t> Stopper::processes() const {
  const std::multimap<pid_t, pid_t> children = living_processes();
  std::vector<pid_t> found = {getpid()};
  for (std::size_t i = 0; i < found.size(); ++i) {  // the list grows
    for (auto [child, end] = children.equal_range(found[i]); child != end; ++child) {
      if (child->second != witness_.id()) found.push_back(child->second);
    }
  }
  return {found.begin() + 1, found.end()};
}

void Stopper::send(int number) const {
  for (const pid_t process : processes()) kill(process, number);
}

void Stopper::act() {
  const int requests = Interrupt::requests();
  if (requests > 1) {
    signal_ = SIGKILL;
    send(SIGKILL);
  } else if (requests > std::exchange(requests_, requests)) {
    signal_ = Interrupt::signal();
    std::this_thread::sleep_for(kTimeForWitness);
    const bool whole_group = witness_.poll().has_value();
    for (const pid_t process : processes()) {
      if (!whole_group || getpgid(process) != getpgrp()) kill(process, signal_);
    }
  } else if (signal_ == 0 && deadline_ && Clock::now() > *deadline_) {
    send(signal_ = SIGINT);
  }
}

bool Stopper::is_waiting() const { return signal_ != 0 && !processes().empty(); }

}  // namespace readpath::capture
