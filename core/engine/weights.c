#include "core/engine/network.h"

const Network trained_network = {
#include "core/engine/weights.inc"
};
