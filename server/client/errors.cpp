#include "client/errors.h"

#include "base/limits.h"
#include "base/text.h"
#include "camrig/v1/camrig.pb.h"

namespace camrig::client {
namespace {

ErrorCode read_code(v1::Error::Code code) {
  switch (code) {
    case v1::Error::INVALID_ARGUMENT:
      return ErrorCode::InvalidArgument;
    case v1::Error::NOT_FOUND:
      return ErrorCode::NotFound;
    case v1::Error::RESOURCE_EXHAUSTED:
      return ErrorCode::ResourceExhausted;
    case v1::Error::UNAVAILABLE:
      return ErrorCode::Unavailable;
    case v1::Error::UNAUTHENTICATED:
      return ErrorCode::Unauthenticated;
    case v1::Error::PERMISSION_DENIED:
      return ErrorCode::PermissionDenied;
    default:  // Including the codes of a later release.
      return ErrorCode::FailedPrecondition;
  }
}

}  // namespace

Error read_error(const v1::Error& error) {
  return {.code = read_code(error.code()),
          .message = printable(error.message(), limits::kClientErrorBytes),
          .field = printable(error.field()),
          .limit = printable(error.limit())};
}

}  // namespace camrig::client
