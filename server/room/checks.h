#pragma once

#include "base/result.h"
#include "room/command.h"

// Refuses values that no room could use, so that nothing past here meets a NaN or an overflow.
namespace camrig {

Result<> check_values(const TargetUpdate& update);
Result<> check_values(const FeedTargets& feed);
Result<> check_values(const ApplyInput& input);
Result<> check_values(const AddEvent& add);
Result<> check_values(const SetObstacle& set);
Result<> check_values(const SetPlayhead& set);

// For `interest` as a parameter of a target that has no mover.
Failure refuse_fed_interest();

}  // namespace camrig
