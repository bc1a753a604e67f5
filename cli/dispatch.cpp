#include <cstdio>
#include <filesystem>
#include <iostream>
#include <sstream>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <readpath/analysis/document.hpp>
#include <readpath/cli/command.hpp>
#include <readpath/model/errors.hpp>

#include "system/failure.hpp"
#include "terminal/streams.hpp"

namespace readpath::cli {
namespace {

struct OptionBinder {
  CLI::App& app;
  const Option& option;

  CLI::Option* operator()(bool* flag) const {
    return app.add_flag(option.name, *flag, option.help);
  }
  CLI::Option* operator()(std::optional<std::string>* value) const {
    return app.add_option_function<std::string>(
        option.name, [value](const std::string& text) { *value = text; }, option.help);
  }
  CLI::Option* operator()(std::vector<std::string>* values) const {
    // One value at a time keeps an option from swallowing the positional arguments after it.
    return app.add_option(option.name, *values, option.help)
        ->allow_extra_args(!option.name.starts_with('-'));
  }
  CLI::Option* operator()(CommaList list) const { return (*this)(list.values)->delimiter(','); }
};

void add_options(CLI::App& parser, const std::vector<Option>& options) {
  for (const Option& option : options) {
    std::visit(OptionBinder{parser, option}, option.target)
        ->type_name(option.value_name)
        ->required(option.required);
  }
}

// CLI11 wraps no line. An option's description goes on in its own column.
std::string fitted(const std::string& help, const CLI::App& app) {
  std::istringstream lines(help);
  std::string text;
  for (std::string line; std::getline(lines, line);) {
    const std::size_t hang = line.starts_with(' ') ? app.get_formatter()->get_column_width() : 0;
    text += wrapped_to(terminal_width(), line, hang);
  }
  return text;
}

int fail(const std::string& program, const char* message, int exit_code) {
  tell(program + ": " + message);
  return exit_code;
}

}  // namespace

void parse_options(const std::vector<std::string>& words, const std::vector<Option>& options) {
  CLI::App parser;
  add_options(parser, options);
  try {
    parser.parse(std::vector(words.rbegin(), words.rend()));  // CLI11 takes them last first
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what());
  }
}

int dispatch(int argc, const char* const* argv, const std::vector<Command>& commands) {
  guard_standard_streams();
  const std::string program = std::filesystem::path(argv[0]).filename().string();
  try {
    CLI::App app("Where should a read-only table live on this GPU?", program);
    app.set_version_flag("--version", "readpath " READPATH_VERSION);
    app.require_subcommand(0, 1);
    for (const Command& command : commands) {
      add_options(*app.add_subcommand(command.name, command.help), command.options);
    }
    try {
      app.parse(argc, argv);
    } catch (const CLI::Success& help_or_version) {
      std::ostringstream help;
      app.exit(help_or_version, help);
      std::cout << fitted(help.str(), app);
      return kExitDone;
    }
    for (const Command& command : commands) {
      if (!app.got_subcommand(command.name)) continue;
      const int exit_code = command.run();
      if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
        throw InputError("cannot write to standard output");
      }
      return exit_code;
    }
    std::cerr << fitted(app.help(), app);
    return kExitBadInput;
  } catch (const CLI::ParseError& error) {
    return fail(program, fmt::format("{} (see --help)", error.what()).c_str(), kExitBadInput);
  } catch (const InputError& error) {
    return fail(program, error.what(), kExitBadInput);
  } catch (const std::exception& error) {
    return fail(program, describe(error),
                std::ferror(stdout) != 0 ? kExitBadInput : kExitUnavailable);
  }
}

}  // namespace readpath::cli
