using System;
using System.Collections.Generic;
using System.Linq;

namespace Camrig
{
/// <summary>
/// Sends levels one after another, in parts that each fit a message. Each part waits for the reply
/// to the one before. docs/writing-a-client.md gives the reasons.
/// </summary>
sealed class LevelSender
{
    sealed class Level
    {
        public Vec3[] Vertices;
        public int[] Corners;
        public Action<ServerError> Done;
    }

    readonly Session session;
    readonly Queue<Level> levels = new Queue<Level>();
    // The server may still hold parts of the last level.
    bool unfinished;

    public LevelSender(Session session)
    {
        this.session = session;
    }

    public void Send(Vec3[] vertices, int[] triangles, Action<ServerError> done)
    {
        if (triangles.Length % 3 != 0)
        {
            throw new ArgumentException("a triangle needs three indices", nameof(triangles));
        }
        if (triangles.Length == 0 && vertices.Length > 0)
        {
            throw new ArgumentException(
                "there are vertices but no triangles; to remove the level, send neither",
                nameof(triangles));
        }
        foreach (int index in triangles.Where(index => index < 0 || index >= vertices.Length))
        {
            throw new ArgumentException(
                $"an index is {index}, but there are {vertices.Length} vertices",
                nameof(triangles));
        }
        levels.Enqueue(new Level { Vertices = vertices, Corners = triangles, Done = done });
        if (levels.Count == 1)
        {
            Begin();
        }
    }

    void Begin()
    {
        if (unfinished)
        {
            // A part that the server refuses makes it drop those that it holds.
            var refused = new Fields { ["triangles"] = new[] { 0 } };
            Request(refused, true, error => SendFrom(0));
        }
        else
        {
            SendFrom(0);
        }
    }

    void SendFrom(int start)
    {
        Level level = levels.Peek();
        int end = Math.Min(start + 3 * Limits.TrianglesInMessage, level.Corners.Length);
        bool more = end < level.Corners.Length;
        Request(MeshOf(level, start, end), more, error => Advance(more, end, error));
    }

    void Advance(bool more, int next, ServerError error)
    {
        if (more && error == null)
        {
            SendFrom(next);
        }
        else
        {
            End(error);
        }
    }

    void End(ServerError error)
    {
        unfinished = error != null;
        levels.Dequeue().Done(error);
        if (levels.Count > 0)
        {
            Begin();
        }
    }

    void Request(Fields mesh, bool more, Action<ServerError> answered)
    {
        var body = new Fields { ["mesh"] = mesh, ["more"] = more };
        session.Request("setLevel", body, (reply, error) => answered(error));
    }

    // With only the vertices that these corners use, numbered afresh.
    static Fields MeshOf(Level level, int start, int end)
    {
        var numbers = new Dictionary<int, int>();
        var axes = new List<double>();
        var corners = new List<int>();
        for (int i = start; i < end; i++)
        {
            if (!numbers.TryGetValue(level.Corners[i], out int number))
            {
                number = numbers.Count;
                numbers.Add(level.Corners[i], number);
                Vec3 vertex = level.Vertices[level.Corners[i]];
                axes.AddRange(new[] { vertex.X, vertex.Y, vertex.Z });
            }
            corners.Add(number);
        }
        return new Fields { ["vertices"] = axes, ["triangles"] = corners };
    }
}
}
