#include <array>

#include "kinds/audio/settings.h"
#include "kinds/bake/lightmap/trace_job.h"
#include "kinds/shader/settings.h"
#include "platform/process.h"
#include "worker/assimp/assimp_importer.h"
#include "worker/audio/cook_sound.h"
#include "worker/blender/blender_importer.h"
#include "worker/draco/draco_importer.h"
#include "worker/exr/exr_importer.h"
#include "worker/host/serve.h"
#include "worker/host/task.h"
#include "worker/lightmap/trace.h"
#include "worker/shader/task.h"

int main(int argc, char** argv) {
  // soxr's code for AVX rounds differently from its plain code, and only this variable chooses between them.
  galley::SetOwnVariable("SOXR_USE_SIMD", "0");
  const std::array importers = {
      galley::MakeAssimpImporter(),
      galley::MakeBlenderImporter(),
      galley::MakeDracoImporter(),
      galley::MakeExrImporter(),
      galley::MakeWorkerTask(galley::audio::AudioStepInfo(), galley::audio::CookSound),
      galley::MakeWorkerTask(galley::bake::LightmapStepInfo(), galley::bake::TraceLightmap),
      galley::MakeWorkerTask(galley::shader::CookerInfo(), galley::shader::RunShaderTask)};
  return galley::ServeImports(argc, argv, importers);
}
