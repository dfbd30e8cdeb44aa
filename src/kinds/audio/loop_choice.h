// Decides a sound's loop from its file's markings and its settings, and reports what the game does not get.
#pragma once

#include "kinds/audio/markings.h"
#include "kinds/audio/settings.h"
#include "kinds/audio/sound.h"

namespace galley::audio {

/// The result lies within the sound. It is an error if the settings give a loop that does not.
Result<std::optional<AudioLoop>> ChooseLoop(const Sound& sound, const Markings& markings,
                                            const AudioSettings& settings, JobContext& context);

/// Gives a note for the cue points that mark no loop, for an unusual set of speakers, and for what no reader
/// used.
void ReportUnusedMarkings(const Sound& sound, const Markings& markings, JobContext& context);

}  // namespace galley::audio
