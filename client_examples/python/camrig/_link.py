"""Keeps a session alive: notices that it is lost, and opens another without blocking the caller."""

import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from enum import Enum

from camrig._session import Session
from camrig.errors import ErrorCode, ServerError
from camrig.sampler import Sampler
from camrig.v1 import camrig_pb2 as pb

_FIRST_RETRY_SECONDS = 0.25
_LONGEST_RETRY_SECONDS = 2.0
_DENYING_CODES = (ErrorCode.UNAUTHENTICATED, ErrorCode.PERMISSION_DENIED)
# The server is stopping or full, or a spectator's room is not open yet.
_PASSING_CODES = (ErrorCode.UNAVAILABLE, ErrorCode.RESOURCE_EXHAUSTED, ErrorCode.NOT_FOUND)

# Past these, the oldest frames and the newest errors are dropped.
_QUEUED_FRAMES = 4096
_QUEUED_ERRORS = 64


class State(Enum):
    CONNECTING = "connecting"  # For the first time.
    CONNECTED = "connected"
    LOST = "lost"  # And trying again.
    REFUSED = "refused"  # The server came back, but refused the hello. There is no retry.
    CLOSED = "closed"


class _LostError(ConnectionError):
    def __init__(self, cause: Exception | None) -> None:
        super().__init__(f"the camrig server is lost: {cause}")


class Link:
    session: Session  # The latest, which is closed unless the state is CONNECTED.
    sampler: Sampler

    def __init__(
        self,
        dial: Callable[[], Session],
        buffer: float,
        on_state: Callable[[State], None],
        on_stale: Callable[[bool], None],
    ) -> None:
        self.state = State.CONNECTING
        self.failure: Exception | None = None
        self.frames: deque[pb.Frame] = deque(maxlen=_QUEUED_FRAMES)
        self.stream = pb.Stream()
        self._dial = dial
        self._buffer = buffer
        self._on_state = on_state
        self._on_stale = on_stale
        self._stream_told = self.stream
        self._errors: deque[ServerError] = deque()
        self._subscription: pb.Subscribe | None = None
        self._redialling: Future[Session] | None = None
        self._setback: Exception | None = None  # Why the thread's latest try failed.
        self._closed = threading.Event()

    def open(self) -> None:
        self._enter(State.CONNECTING)
        self._adopt(self._dial())

    def close(self) -> None:
        if self.state is State.CLOSED:
            return
        self._closed.set()
        if self.state is State.CONNECTED:
            self.session.close()
        if self._redialling:
            self._redialling.add_done_callback(_discard)
        self._enter(State.CLOSED)

    def request(self, message: pb.ClientMessage, extra_patience: float = 0) -> pb.ServerMessage:
        with self._answering() as session:
            return session.request(message, extra_patience)

    def ping(self) -> pb.Pong:
        with self._answering() as session:
            return session.ping()

    def subscribe(self, subscription: pb.Subscribe) -> None:
        self.request(pb.ClientMessage(subscribe=subscription))
        self._subscription = subscription
        self._subscription.allow_missing = True  # A restarted server may lack the cameras.
        self._pace_sampler()

    def send(self, *messages: pb.ClientMessage) -> None:
        """Sends messages that need no reply, or drops them while lost. Then does as `read`."""
        if self.state is State.CONNECTED:
            with suppress(_LostError), self._watching() as session:
                session.send(*messages)
        self.read()

    def read(self, timeout: float = 0) -> None:
        """Takes what has come, waiting up to `timeout` for a frame. Raises any queued error."""
        deadline = time.monotonic() + timeout
        self._advance(0)
        while not (self.frames or self._errors) and (left := deadline - time.monotonic()) > 0:
            self._advance(left)
        if self._errors:
            raise self._errors.popleft()

    def _advance(self, timeout: float) -> None:
        if self.state is State.CONNECTED:
            with suppress(_LostError), self._watching() as session:
                session.read(timeout)
        elif self.state is State.LOST:
            self._finish_redialling(timeout)
        elif self.state is State.REFUSED and self.failure:
            raise self.failure.with_traceback(None)
        else:
            raise ConnectionError(f"the camrig client is {self.state.value}")
        # Not as it is collected, where the handler's own errors would pass for the session's.
        if self.stream != self._stream_told:
            self._stream_told = self.stream
            self._on_stale(self.stream.stale)

    @contextmanager
    def _answering(self) -> Iterator[Session]:
        if self.state is not State.CONNECTED:
            self._advance(0)
        if self.state is not State.CONNECTED:
            raise _LostError(self.failure)
        with self._watching() as session:
            yield session

    @contextmanager
    def _watching(self) -> Iterator[Session]:
        """Collects what the session receives, and raises ConnectionError if it ends."""
        try:
            try:
                yield self.session
            finally:
                self._collect()
        except (ConnectionError, ServerError) as error:
            if isinstance(error, ServerError) and not error.closing:
                raise
            self.session.close()
            self._start_redialling()
            self._enter(State.LOST, error)
            raise _LostError(error) from error

    def _collect(self) -> None:
        for message, arrival in self.session.take_unasked():
            if message.HasField("frame"):
                self.sampler.add(message.frame, arrival)
                self.frames.extend((*message.frame.earlier, message.frame))
                message.frame.ClearField("earlier")
            elif message.HasField("stream"):
                self.stream = message.stream
            elif message.error.limit.endswith(("_rate", "_share")):
                # The server is only slowing this client down, which should not end a program.
                warnings.warn(f"camrig: {message.error.message}", RuntimeWarning, stacklevel=1)
            elif message.HasField("error") and len(self._errors) < _QUEUED_ERRORS:
                self._errors.append(ServerError(message.error))

    def _adopt(self, session: Session) -> None:
        self.session = session
        self.sampler = Sampler(session.welcome.tick_rate, self._buffer)
        self._pace_sampler()
        self.frames.clear()
        self.stream = pb.Stream()
        # If it is lost again while the user's code sets up, that code will be told to start over.
        with suppress(_LostError):
            self._enter(State.CONNECTED)

    def _pace_sampler(self) -> None:
        if (wanted := self._subscription) is not None:
            self.sampler.pace(wanted.pose_rate, wanted.batch_time, wanted.udp, time.perf_counter())

    def _enter(self, state: State, error: Exception | None = None) -> None:
        self.state, self.failure = state, error
        self._on_state(state)

    def _start_redialling(self) -> None:
        # A thread, because looking up a host's name cannot be done without blocking.
        outcome: Future[Session] = Future()

        def run() -> None:
            try:
                outcome.set_result(self._redial())
            except Exception as error:
                outcome.set_exception(error)

        self._redialling, self._setback = outcome, None
        threading.Thread(target=run, name="camrig reconnect", daemon=True).start()

    def _finish_redialling(self, timeout: float) -> None:
        self.failure = self._setback or self.failure
        outcome = self._redialling
        if outcome and wait([outcome], min(timeout, _LONGEST_RETRY_SECONDS)).done:
            self._redialling = None
            try:
                session = outcome.result()
            except Exception as error:
                self._enter(State.REFUSED, error)
                raise
            self._adopt(session)

    def _redial(self) -> Session:
        for delay in retry_delays():
            if self._closed.wait(delay):
                break
            try:
                return self._dial_and_resubscribe()
            except (OSError, ServerError) as error:
                if isinstance(error, ServerError) and _is_final(error):
                    raise
                self._setback = error
        raise ConnectionError("the camrig client is closed")

    def _dial_and_resubscribe(self) -> Session:
        session = self._dial()
        try:
            if self._subscription is not None:
                # With no id, so that a refusal is queued like any other and the session stands.
                session.send(pb.ClientMessage(subscribe=self._subscription))
        except BaseException:
            session.close()
            raise
        return session


def retry_delays() -> Iterator[float]:
    delay = _FIRST_RETRY_SECONDS
    while True:
        yield delay
        delay = min(2 * delay, _LONGEST_RETRY_SECONDS)


def _is_final(refusal: ServerError) -> bool:
    """Whether another hello would fare no better."""
    return refusal.code in _DENYING_CODES or not (refusal.closing or refusal.code in _PASSING_CODES)


def _discard(outcome: Future[Session]) -> None:
    if outcome.exception() is None:
        outcome.result().close()
