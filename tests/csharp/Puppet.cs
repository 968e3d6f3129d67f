using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Threading;
using Camrig;

/// <summary>A game loop that makes the calls that a test sends it, and reports back.</summary>
sealed class Puppet
{
    readonly Connection test;
    readonly Stopwatch clock = Stopwatch.StartNew();
    List<Fields> frames = new List<Fields>();
    Client client;
    double skipped;

    Puppet(int port)
    {
        test = new Connection("127.0.0.1", port);
    }

    static void Main(string[] arguments)
    {
        // Decimal commas, and a minus sign that is not ASCII.
        var culture = new CultureInfo("de-DE");
        culture.NumberFormat.NegativeSign = "\u2212";
        CultureInfo.CurrentCulture = culture;
        new Puppet(int.Parse(arguments[0])).Run();
    }

    void Run()
    {
        while (test.Poll(line => Obey(Json.Parse(line))) == null)
        {
            Poll();
            Thread.Sleep(4);
        }
    }

    void Poll() => client?.Poll(clock.Elapsed.TotalSeconds + skipped);

    void Tell(string kind, object value) => test.Send(JsonWriter.Write(new[] { kind, value }));

    void Done(ServerError error) => Tell("done", Report.Of(error));

    void Obey(Json command)
    {
        object result = null;
        try
        {
            result = Call(command["call"].Text, command);
        }
        catch (ArgumentException error)
        {
            Tell(IsRequest(command["call"].Text) ? "done" : "error",
                 new Fields { ["code"] = "INVALID_ARGUMENT", ["field"] = error.ParamName });
        }
        Tell("returned", result);
    }

    object Call(string method, Json with)
    {
        string name = with["name"].Text;
        Action<ServerError> done = with["unheard"].Flag ? null : new Action<ServerError>(Done);
        switch (method)
        {
        case "connect":
            Connect(with);
            break;
        case "close":
            client.Close();
            break;
        case "skip":
            skipped += with["seconds"].Number;
            Poll();
            break;
        case "set_camera":
            client.SetCamera(name, with["rig"].Text, Parameters(with), with["cut"].Flag, done);
            break;
        case "remove_camera":
            client.RemoveCamera(name, done);
            break;
        case "set_target":
            client.SetTarget(name, with["mover"].Text, Parameters(with), done);
            break;
        case "remove_target":
            client.RemoveTarget(name, done);
            break;
        case "take":
            client.Take(name, with["camera"].Text, with["blend"].Number, done);
            break;
        case "send_event":
            client.SendEvent(Event(with));
            break;
        case "set_level":
            var corners = with["triangles"].Items.SelectMany(triangle => triangle.Items);
            client.SetLevel(with["vertices"].Items.Select(vertex => new Vec3(vertex)),
                            corners.Select(index => (int)index.Number), done);
            break;
        case "set_obstacle":
            client.SetObstacle(Solid(with["obstacle"]), Optional(with["time"]));
            break;
        case "remove_obstacle":
            client.RemoveObstacle(name, done);
            break;
        case "subscribe":
            client.Subscribe(with["cameras"].Items.Select(camera => camera.Text), with["all"].Flag,
                             with["allow_missing"].Flag, with["targets"].Flag,
                             with["pose_rate"].Number, with["batch_time"].Number, done);
            break;
        case "describe":
            client.Describe((description, error) =>
                                Tell("done", Report.Of(error) ?? description.Value));
            break;
        case "send_targets":
            client.SendTargets(with["updates"].Items.Select(Update), Optional(with["time"]));
            break;
        case "drive":
            Drive(client.Controls(with["camera"].Text, with["target"].Text), with);
            break;
        case "sample":
            return Report.Of(client.Sample(name));
        case "frames":
            return Interlocked.Exchange(ref frames, new List<Fields>());
        case "welcome":
            return new object[] { client.Role.ToString().ToLowerInvariant(), client.SpectatorDelay,
                                  client.SpectatorCameras, client.IdleTime };
        case "status":
            return new Fields { ["id"] = client.Id, ["failure"] = client.Failure,
                                ["stale"] = client.Stale, ["cause"] = client.StaleCause };
        default:
            CallReplay(method, with, done);
            break;
        }
        return null;
    }

    void CallReplay(string method, Json with, Action<ServerError> done)
    {
        string camera = with["camera"].Text;
        Action<Recording, ServerError> recorded = (recording, error) =>
            Tell("done", Report.Of(error) ?? Report.Of(recording));
        switch (method)
        {
        case "set_playhead":
            client.SetPlayhead(camera, Optional(with["back"]), Optional(with["time"]),
                               Optional(with["source_time"]), Optional(with["speed"]),
                               Optional(with["duration"]), done);
            break;
        case "go_live":
            client.GoLive(camera, done);
            break;
        case "set_playback":
            client.SetPlayback(Flag(with["paused"]), Optional(with["time"]),
                               (int?)Optional(with["step"]), Optional(with["speed"]),
                               Flag(with["loop"]),
                               (playback, error) => Tell("done", Report.Of(error) ?? Report.Of(playback)));
            break;
        case "get_timeline":
            client.GetTimeline((timeline, error) =>
                                   Tell("done", Report.Of(error) ?? Report.Of(timeline)),
                               camera, Optional(with["from_time"]));
            break;
        case "start_recording":
            client.StartRecording(recorded);
            break;
        case "stop_recording":
            client.StopRecording(recorded);
            break;
        case "save_recording":
            client.SaveRecording(Optional(with["seconds"]), recorded);
            break;
        case "get_recording":
            client.GetRecording(recorded);
            break;
        default:
            throw new NotSupportedException(method);
        }
    }

    void Connect(Json with)
    {
        var options = new ClientOptions { Port = (int)with["port"].Number };
        options.Host = with["host"].Text;
        Json given = with["options"];
        options.Room = given["room"].Text;
        options.Frame = given["frame"].Text;
        options.TickRate = (int?)Optional(given["tick_rate"]);
        options.Token = given["token"].Text;
        options.Tls = given["tls"].Flag;
        options.TlsCa = given["tls_ca"].Exists ? File.ReadAllText(given["tls_ca"].Text) : "";
        client = Client.Connect(options);
        client.StateChanged += state => Tell("state", state.ToString().ToLowerInvariant());
        client.StaleChanged += stale => Tell("stale", stale);
        client.Connected += () => Tell("connected", client.TickRate);
        client.FrameReceived += frame => frames.Add(Report.Of(frame));
        client.Error += error => Tell("error", Report.Of(error));
    }

    static void Drive(Controls controls, Json with)
    {
        controls.Look(Number(with["look"][0]), Number(with["look"][1]));
        controls.Roll(with["roll"].Number);
        controls.Zoom(with["zoom"].Number);
        controls.Pan(with["pan"][0].Number, with["pan"][1].Number);
        controls.Move(with["move"][0].Number, with["move"][1].Number, with["move"][2].Number);
        controls.Send();
    }

    static Fields Parameters(Json with)
    {
        var fields = new Fields();
        foreach (var member in (Dictionary<string, object>)with["params"].Value)
        {
            fields[member.Key] = member.Value;
        }
        return fields;
    }

    static TargetUpdate Update(Json json)
    {
        Json at = json["position"];
        var update =
            new TargetUpdate { Name = json["name"].Text, Teleport = json["teleport"].Flag };
        update.Position = new Vec3(Number(at[0]), Number(at[1]), Number(at[2]));
        if (json["orientation"].Exists)
        {
            update.Orientation = new Quat(json["orientation"]);
        }
        update.Interest = Optional(json["interest"]);
        return update;
    }

    static GameEvent Event(Json with)
    {
        var made = new GameEvent { Kind = with["kind"].Text, Subject = with["subject"].Text };
        made.Other = with["other"].Text;
        made.Time = Optional(with["time"]);
        made.Priority = Optional(with["priority"]) ?? made.Priority;
        made.Impulse = with["impulse"].Number;
        if (with["position"].Exists)
        {
            made.Position = new Vec3(with["position"]);
        }
        return made;
    }

    static Obstacle Solid(Json json)
    {
        var obstacle = new Obstacle(json);
        obstacle.Orientation = json["orientation"].Exists ? obstacle.Orientation : null;
        return obstacle;
    }

    static double? Optional(Json json)
    {
        return json.Exists ? json.Number : default(double?);
    }

    static bool? Flag(Json json)
    {
        return json.Exists ? json.Flag : default(bool?);
    }

    static bool IsRequest(string method) => method == "set_level" || method.StartsWith("set_play");

    static double Number(Json json) => json.Text == "NaN" ? double.NaN : json.Number;
}
