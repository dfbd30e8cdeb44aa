// What commands print. Results go to standard output; progress and diagnostics go to standard error.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "cli/command.h"
#include "galley/bytes.h"
#include "reports/diagnostics.h"

namespace galley::cli {

using reports::Json;
using reports::ToJson;
using reports::WithoutNotes;

/// A control character in a file's name is shown, not sent to the terminal.
std::string Printable(std::string_view text);

/// One line each, made printable and flushed.
void PrintLine(std::string_view line);
void PrintErrorLine(std::string_view line);

/// On one line, flushed.
void PrintJson(const Json& json);

/// An object as "key: value" lines.
void PrintProperties(const Json& object);

enum class Stream : std::uint8_t { kOutput, kError };

void PrintDiagnostic(const Diagnostic& diagnostic, Stream stream = Stream::kError);

/// Prints an error that ends the command, also as JSON if that was asked for. `path` may be empty.
ExitCode Fail(const CommonOptions& common, std::string_view path, const Error& error);

std::string SizeText(ByteSize size);
std::string TimeText(std::chrono::duration<double> time);

/// "1 file", "2 files".
std::string Counted(std::size_t count, std::string_view noun);

}  // namespace galley::cli
