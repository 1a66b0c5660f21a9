#pragma once

#include "../course/stream_compaction/common.h"
