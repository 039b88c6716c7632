/* The dashboard keeps its terminal and its channels, and can list directories, for completion. */
#pragma once

#include "base/error.h"

int confine_dashboard(struct error *error);
