// `readpath check` with no GPU. With `play` first, it is instead a program that leaves what the
// library would, by a script of words.
#include <csignal>
#include <ctime>
#include <iostream>
#include <memory>

#include <unistd.h>

#include "cli/program_commands/check.hpp"
#include "programs/capture/format/channel.hpp"
#include "programs/capture/format/checksum.hpp"
#include "programs/capture/format/folder.hpp"
#include "programs/capture/format/sheet.hpp"

namespace {

using namespace readpath;
using namespace readpath::capture;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// kernel=NAME launches for 1 ms, copy=TEXT copies that, and many=N copies N different words.
int play(const std::vector<std::string>& script) {
  const auto sheet = std::make_unique<Sheet>();
  sheet->gpu = sheet->add_text("Scripted GPU");
  sheet->exited = 1;
  Sheet::Text kernel = 0;
  const auto copy = [&](const std::string& data) {
    sheet->enter({++sheet->begun, data.size(), checksum(data), kernel, kernel != 0});
  };
  for (const std::string& word : script) {
    const std::string value = word.substr(word.find('=') + 1);
    std::string line;
    if (word.starts_with("kernel=")) {
      kernel = sheet->add_text(value);
      request(variable(kSocketVariable),
              encode(Message{.topic = Topic::news,
                             .news = {.tallies = {{.kernel = value, .count = 1, .ns = 1e6}}}}));
    }
    if (word.starts_with("copy=")) copy(value);
    if (word == "mapped") ++sheet->mapped;
    if (word == "clock") copy(std::to_string(std::time(nullptr)));
    if (word == "input" && std::getline(std::cin, line)) copy(line);
    for (int i = word.starts_with("many=") ? std::stoi(value) : 0; i > 0; --i)
      copy(std::to_string(i));
    write_file(sheets_folder(variable(kFolderVariable)) / std::to_string(getpid()),
               {reinterpret_cast<const char*>(sheet.get()), sizeof(Sheet)});
    if (word.starts_with("exit=")) return std::stoi(value);
    if (word == "wait") std::cout << "waiting" << std::endl, pause();
  }
  return 0;
}

programs::Bench scripted_bench(int /*device*/) {
  return {[] {
    Run run;
    run.context.gpu.name = "Scripted GPU";
    return run;
  }};
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv, argv + argc);
  if (argc > 1 && words[1] == "play") return play({words.begin() + 2, words.end()});
  const auto library = [] { return std::filesystem::path("none"); };
  return cli::dispatch(argc, argv, {cli::check_command(words, {scripted_bench, library})});
}
