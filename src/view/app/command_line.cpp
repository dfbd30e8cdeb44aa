#include "view/app/command_line.h"

#include <CLI/CLI.hpp>

#include "view/app/loops.h"
#include "view/app/report.h"
#include "view/gpu/failure.h"

namespace galley::view {
namespace {

constexpr std::uint32_t kLargestSide = 16384;

void Describe(CLI::App& app, Options& options, std::vector<std::uint32_t>& size) {
  Switches& switches = options.switches;
  // From version 2.4, CLI11 refuses a name that has a space in it.
  app.add_option("DATA_THEN_ASSET", options.mounts,
                 "What `galley cook` or `galley pack` wrote, then the id or name of a mesh, texture or level")
      ->required()
      ->expected(2, -1);
  CLI::Option* output = app.add_option("-o,--output", options.output, "Write a .png, and open no window");
  app.add_flag("--follow", options.follows, "Keep running, and write it again whenever an asset reloads")
      ->needs(output);
  app.add_option("--size", size, "In pixels. Default: 1280x720")
      ->delimiter('x')
      ->expected(2)
      ->allow_extra_args(false)
      ->check(CLI::Range(1U, kLargestSide));
  app.add_option("--environment", options.environment,
                 "The environment map that lights it, and is its backdrop");
  app.add_option("--clip", options.clip, "An animation of the mesh, such as Walk, or any clip's full name");
  app.add_option("--time", switches.seconds, "Seconds into the clip")->check(CLI::Range(0.0F, 1e6F));
  app.add_option("--lod", switches.lod, "Which level of detail. Key: L");
  app.add_option("--mip", switches.mip, "Sample only this mip of every texture. Key: M");
  app.add_flag("--normals", switches.shows_normals, "Show shading normals as colours. Key: N");
  app.add_flag("--navmesh", switches.shows_navmesh, "Show the level's navmesh. Key: V");
  app.add_flag("--collision", switches.shows_collision, "Show collision shapes. Key: C");
  CLI::Option* camera =
      app.add_option("--camera", options.camera, "Look through the camera of the actor with this name or id");
  app.add_option("--yaw", switches.yaw_degrees, "Degrees around it, from its front. Default: 30")
      ->check(CLI::Range(-360.0F, 360.0F))
      ->excludes(camera);
  app.add_option("--pitch", switches.pitch_degrees, "Degrees above it. Default: 20")
      ->check(CLI::Range(-90.0F, 90.0F))
      ->excludes(camera);
  app.add_option("--at", options.target, "The point X,Y,Z that the camera orbits. Default: the middle")
      ->delimiter(',')
      ->expected(3)
      ->allow_extra_args(false)
      ->check(CLI::Range(-1e9F, 1e9F))
      ->excludes(camera);
  app.add_option("--zoom", switches.zoom, "1 fits it all in")->check(CLI::Range(0.01F, 1000.0F));
  app.add_option("--exposure", switches.exposure, "Multiplies all light")->check(CLI::Range(0.0F, 1e6F));
  app.add_option("--pipeline-cache", options.pipeline_cache,
                 "A file that keeps built pipelines between runs");
  app.add_flag("--validate", options.validates,
               "Run under Vulkan's validation layers, and fail if they complain");
  app.add_flag("--json", options.json, "Print each event as a line of JSON");
}

}  // namespace

ExitCode RunCommandLine(int argc, const char* const* argv) {
  Options options;
  std::vector<std::uint32_t> size = {options.width, options.height};
  CLI::App app("Shows a cooked asset, and follows `galley watch`.", "galley-view");
  Describe(app, options, size);
  try {
    app.parse(argc, argv);
    options.asset = options.mounts.back();
    options.mounts.pop_back();
    options.width = size.at(0);
    options.height = size.at(1);
    return options.output.empty() ? RunInWindow(options) : RunHeadless(options);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitCode::kDone : ExitCode::kUnusable;
  } catch (const Failure& failure) {
    PrintProblem(TextOf(failure.error));
    return failure.error.code == ErrorCode::kSystem ? ExitCode::kUnusable : ExitCode::kFailed;
  }
}

}  // namespace galley::view
