#include "kinds/skeleton/canonical.h"
