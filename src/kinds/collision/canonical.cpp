#include "kinds/collision/canonical.h"
