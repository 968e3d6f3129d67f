using System;
using System.Collections.Generic;
using System.Linq;

namespace Camrig
{
public enum State
{
    /// <summary>The first attempt is under way.</summary>
    Connecting,
    Connected,
    /// <summary>There is no connection, and the client keeps trying.</summary>
    Lost,
    /// <summary>The server refused the hello for good. The client does not try again.</summary>
    Refused,
    Closed,
}

/// <summary>
/// Keeps a connection up, and matches replies to requests. The actions that it is given must not
/// be the user's own, since they run in the middle of its work.
/// </summary>
sealed class Session
{
    public delegate void Answer(Json reply, ServerError error);

    const double FirstRetrySeconds = 0.25;
    const double MaxRetrySeconds = 2;
    const double PingAfterSeconds = 5;
    // Counted from the ping, so that a game which was suspended does not blame the server.
    const double PingPatienceSeconds = 10;
    const double PingsInIdleTime = 3;
    static readonly string[] DenyingCodes = { "UNAUTHENTICATED", "PERMISSION_DENIED" };
    // The server is stopping or full, or a spectator's room is not open yet.
    static readonly string[] PassingCodes = { "UNAVAILABLE", "RESOURCE_EXHAUSTED", "NOT_FOUND" };

    public Action<Json> OnWelcome;
    public Action<Frame> OnFrame;
    public Action<Json> OnStream;
    public Action<ServerError> OnError;
    public Action<State> OnState;

    readonly Func<Connection> dial;
    readonly Fields hello;
    readonly SortedDictionary<uint, Answer> requests = new SortedDictionary<uint, Answer>();
    Connection connection;
    uint lastId;
    // The server's answer to the hello, or its last words.
    ServerError ending;
    double retryAt = double.NegativeInfinity;
    double retrySeconds = FirstRetrySeconds;
    double heardAt;
    double? pingedAt;
    double keptAliveAt;

    public Session(Func<Connection> dial, Fields hello)
    {
        this.dial = dial;
        this.hello = hello;
    }

    public State State { get; private set; } = State.Connecting;
    public string Failure { get; private set; } = "";
    public double Now { get; private set; }
    public double IdleTime { get; private set; }

    public void Poll(double now)
    {
        Now = now;
        if (connection == null)
        {
            if ((State == State.Connecting || State == State.Lost) && now >= retryAt)
            {
                Open();
            }
            return;
        }
        string failure = Read() ?? CheckSilence();
        if (ending != null && State != State.Connected && IsFinal(ending))
        {
            End(State.Refused, ending.Message);
        }
        else if (ending != null || failure != null)
        {
            retryAt = now + retrySeconds;
            retrySeconds = Math.Min(2 * retrySeconds, MaxRetrySeconds);
            End(State.Lost, ending?.Message ?? failure);
        }
        else if (IdleTime > 0 && now - keptAliveAt >= IdleTime / PingsInIdleTime)
        {
            keptAliveAt = now;
            Send("ping", new Fields());
        }
    }

    /// <summary>Sends what has no reply, or drops it if there is no connection.</summary>
    public void Send(string kind, Fields body)
    {
        ServerError error = State == State.Connected ? Write(new Fields { [kind] = body }) : null;
        if (error != null)
        {
            OnError(error);
        }
    }

    public void Request(string kind, Fields body, Answer answer)
    {
        ServerError error;
        if (State != State.Connected)
        {
            error = new ServerError("UNAVAILABLE", $"{kind} needs a connection to the server");
        }
        else if (requests.Count >= Limits.RequestsInFlight)
        {
            error =
                new ServerError("RESOURCE_EXHAUSTED", $"{requests.Count} requests await replies");
        }
        else
        {
            error = Write(new Fields { ["id"] = ++lastId, [kind] = body });
        }

        if (error == null)
        {
            requests[lastId] = answer;
        }
        else
        {
            answer(default(Json), error);
        }
    }

    public void End(State state, string reason)
    {
        connection?.Dispose();
        connection = null;
        Failure = reason;
        var error = new ServerError("UNAVAILABLE", $"no reply came: {reason}");
        // An answer may make another request, which must then fail and not be left waiting.
        bool changed = State != state;
        State = state;
        foreach (Answer answer in requests.Values)
        {
            answer(default(Json), error);
        }
        requests.Clear();
        if (changed)
        {
            OnState(state);
        }
    }

    // Whether another hello would fare no better.
    static bool IsFinal(ServerError refusal)
    {
        return DenyingCodes.Contains(refusal.Code) ||
               !(refusal.Closing || PassingCodes.Contains(refusal.Code));
    }

    void Open()
    {
        connection = dial();
        ending = null;
        heardAt = Now;
        pingedAt = null;
        Write(new Fields { ["hello"] = hello });
    }

    ServerError Write(Fields message)
    {
        string problem = connection.Send(JsonWriter.Write(message));
        return problem == null ? null : new ServerError("RESOURCE_EXHAUSTED", problem);
    }

    string Read()
    {
        try
        {
            return connection.Poll(line => Handle(Json.Parse(line)));
        }
        catch (FormatException error)
        {
            return $"the answer is not camrig's: {error.Message}";
        }
    }

    string CheckSilence()
    {
        if (pingedAt == null && Now - heardAt >= PingAfterSeconds)
        {
            pingedAt = Now;
            Send("ping", new Fields());
        }
        return Now - pingedAt >= PingPatienceSeconds ? "the server is silent" : null;
    }

    void Handle(Json message)
    {
        heardAt = Now;
        pingedAt = null;
        ServerError error = message["error"].Exists ? new ServerError(message["error"]) : null;
        if (error != null && (error.Closing || State != State.Connected))
        {
            ending = error;
        }
        uint id = (uint)message["id"].Number;
        if (requests.TryGetValue(id, out Answer answer))
        {
            requests.Remove(id);
            answer(message, error);
        }
        else if (error != null)
        {
            OnError(error);
        }
        else if (message["welcome"].Exists)
        {
            retrySeconds = FirstRetrySeconds;
            IdleTime = message["welcome"]["idleTime"].Number;
            keptAliveAt = Now;
            Failure = "";
            Enter(State.Connected);
            OnWelcome(message["welcome"]);
        }
        else if (message["frame"].Exists)
        {
            OnFrame(new Frame(message["frame"]));
        }
        else if (message["stream"].Exists)
        {
            OnStream(message["stream"]);
        }
    }

    void Enter(State state)
    {
        if (State != state)
        {
            State = state;
            OnState(state);
        }
    }
}
}
