#include "service/record_requests.h"

#include "camrig/v1/camrig.pb.h"

namespace camrig {
namespace {

Result<RecordRequest> read_record(const v1::Record& request) {
  if (!v1::Record::Action_IsValid(request.action())) {
    return invalid_field("action", "must be STATUS, START, STOP or SAVE, not {}",
                         static_cast<int>(request.action()));
  }
  const Seconds seconds = request.has_seconds() ? request.seconds() : limits::kLogSavedSeconds;
  if (request.has_seconds() && request.action() != v1::Record::SAVE) {
    return invalid_field("seconds", "goes only with SAVE");
  }
  if (!(seconds > 0 && seconds <= limits::kLogSavedSeconds)) {
    return invalid_field("seconds", "must be above 0 and at most {:g}, not {:g}",
                         limits::kLogSavedSeconds, seconds);
  }
  return RecordRequest{static_cast<RecordAction>(request.action()), seconds};
}

v1::ServerMessage recording_message(const RecordingStatus& status) {
  v1::ServerMessage message;
  v1::Recording& recording = *message.mutable_recording();
  recording.set_active(status.active);
  recording.set_file(status.file);
  recording.set_fault(status.fault);
  recording.set_gaps(status.gaps);
  return message;
}

}  // namespace

Result<> request_recording(const v1::Record& request, ServedRoom& room,
                           std::function<void(Result<v1::ServerMessage>)> answer) {
  const Result<RecordRequest> read = read_record(request);
  CAMRIG_TRY(read);
  const Result<Journal*> journal = room.show().journal();
  CAMRIG_TRY(journal);
  (*journal)->request(*read, [answer = std::move(answer)](const Result<RecordingStatus>& status) {
    answer(status.map(recording_message));
  });
  return {};
}

}  // namespace camrig
