// Works out what the answer of an HTTP or S3 server means for a transfer.
#pragma once

#include "remote/cache/transport.h"

namespace galley::remote {

/// The outcome's text quotes only the status, and the error code and region that S3 names. The rest of a
/// server's error may repeat the request, secrets included.
TransferOutcome OutcomeOfAnswer(HttpAnswer answer, Transfer::Type type, const AccessHints& hints);

}  // namespace galley::remote
