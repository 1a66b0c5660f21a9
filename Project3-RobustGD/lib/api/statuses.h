#pragma once

#include <robust_gd/fit.h>

#include "../job.h"

namespace RobustGD::detail {

/// Queues a look at what a GPU rung left. The weights of a model whose status is not Ok become 0.
void reportStatuses(const Job& job, Status* statuses);

} // namespace RobustGD::detail
