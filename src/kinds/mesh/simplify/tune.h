#pragma once
#include <cstdio>
#include <cstdlib>
#define TUNE(name, value) const double name = std::getenv(#name) ? std::atof(std::getenv(#name)) : value
#define DEBUG(...) \
  if (std::getenv("DBG")) std::fprintf(stderr, __VA_ARGS__)
