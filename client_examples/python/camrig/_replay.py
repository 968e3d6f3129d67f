"""The requests of instant replay, playback and recording. `Client` inherits them."""

from camrig._link import Link
from camrig.v1 import camrig_pb2 as pb

# Beyond the usual timeout: the server waits this long for its disk.
_DISK_SECONDS = 10.0


class ReplayRequests:
    _link: Link

    def set_playhead(
        self,
        camera: str,
        *,
        back: float | None = None,
        time: float | None = None,
        source_time: float | None = None,
        speed: float | None = None,
        duration: float | None = None,
    ) -> None:
        """Starts or changes an instant replay on one camera. Only what is named changes.

        It goes `back` seconds behind live, to a pose's `time`, or to a time on your source clock.
        `speed` 0 freezes it, and below 0 it runs backwards. It is live again when it catches up,
        or after `duration` seconds of action.
        """
        _check_at_most_one(back=back, time=time, source_time=source_time)
        request = pb.SetPlayhead(
            camera=camera,
            back=back,
            time=time,
            source_time=source_time,
            speed=speed,
            duration=duration,
        )
        self._link.request(pb.ClientMessage(set_playhead=request))

    def go_live(self, camera: str) -> None:
        """Ends the camera's instant replay, if it is in one."""
        self._link.request(pb.ClientMessage(set_playhead=pb.SetPlayhead(camera=camera, live=True)))

    def set_playback(
        self,
        *,
        paused: bool | None = None,
        time: float | None = None,
        step: int | None = None,
        speed: float | None = None,
        loop: bool | None = None,
    ) -> pb.Playback:
        """Controls a room that plays a log, for all of its clients. With no arguments, only asks.

        `time` seeks to a room time. `step` pauses, and moves by that many ticks either way.
        """
        _check_at_most_one(time=time, step=step)
        request = pb.SetPlayback(time=time, step=step, speed=speed)
        if paused is not None:
            request.paused = paused
        if loop is not None:
            request.loop = loop
        return self._link.request(pb.ClientMessage(set_playback=request)).playback

    def get_timeline(self, camera: str = "", *, from_time: float | None = None) -> pb.Timeline:
        """What there is to replay, with all events and `camera`'s cuts from `from_time` on."""
        whole = pb.Timeline()
        while True:
            request = pb.GetTimeline(camera=camera)
            if from_time is not None:
                setattr(request, "from", from_time)  # A keyword in Python.
            page = self._link.request(pb.ClientMessage(get_timeline=request)).timeline
            whole.cuts.extend(page.cuts)
            whole.events.extend(page.events)
            if not page.HasField("more_from"):
                page.ClearField("cuts")
                page.ClearField("events")
                whole.MergeFrom(page)
                return whole
            from_time = page.more_from

    def start_recording(self) -> pb.Recording:
        """Starts a log of the room, unless one is being written."""
        return self._record(pb.Record(action=pb.Record.START))

    def stop_recording(self) -> pb.Recording:
        """Finishes the log, if there is one."""
        return self._record(pb.Record(action=pb.Record.STOP))

    def save_recording(self, seconds: float | None = None) -> pb.Recording:
        """Writes at least the last `seconds`, or else the last minute, as a log of its own."""
        return self._record(pb.Record(action=pb.Record.SAVE, seconds=seconds))

    def get_recording(self) -> pb.Recording:
        """Whether the room is being recorded, to which file, and any fault."""
        return self._record(pb.Record(action=pb.Record.STATUS))

    def _record(self, request: pb.Record) -> pb.Recording:
        return self._link.request(pb.ClientMessage(record=request), _DISK_SECONDS).recording


def _check_at_most_one(**choices: float | None) -> None:
    # Protobuf would keep the last, and say nothing.
    given = [name for name, value in choices.items() if value is not None]
    if len(given) > 1:
        raise ValueError(f"{given[0]} and {given[1]} do not go together")
