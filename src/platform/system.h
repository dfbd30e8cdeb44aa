// The machine, this process and its terminal.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "galley/bytes.h"
#include "galley/result.h"
#include "platform/disk_path.h"

namespace galley {

/// The cores that this process may run on. At least one.
unsigned UsableCores();

/// The machine's memory, or its container's limit if that is lower.
ByteSize UsableMemory();

/// Memory straight from the system, and straight back to it. Null if there is none.
void* AllocatePages(std::size_t size);
void FreePages(void* pages, std::size_t size);

/// Waking this thread will no longer take the core from whichever thread wakes it.
void MakeThreadPatient();

/// Time since some fixed moment, to within 20 ms. It is cheap enough for an inner loop on any machine.
std::chrono::milliseconds CoarseTime();

std::string HostName();

/// The program's name, process id and host, for a person who wonders what holds a lock.
std::string DescribeThisProcess();

Result<DiskPath> ThisProgram();

/// Nothing if the variable is unset or empty.
std::optional<std::string> EnvironmentVariable(const char* name);

/// Call as a program starts. Standard output and error then take UTF-8, and change no byte of it.
void PrepareStandardStreams();

/// The width in characters of standard error, if that is a terminal which can redraw a line.
std::optional<unsigned> TerminalWidth();

/// From now on, Ctrl-C or a polite kill only sets `WasInterrupted`. A second one ends the process.
void CatchInterrupts();
bool WasInterrupted();

}  // namespace galley
