#include "kinds/animation/canonical.h"
