// Drives a car round a circle, and prints the poses of a camera that chases it.
using System;
using System.Threading;
using Camrig;

static class Follow
{
    const double Radius = 20; // Metres.
    const double Speed = 10;  // Metres a second.
    const double Seconds = 3;

    static int Main(string[] arguments)
    {
        var options = new ClientOptions { Clock = "follow.exe" };
        options.Token = Environment.GetEnvironmentVariable("CAMRIG_TOKEN") ?? "";
        if (arguments.Length > 1 ||
            (arguments.Length == 1 && !int.TryParse(arguments[0], out options.Port)))
        {
            Console.Error.WriteLine("Usage: follow.exe [PORT]");
            return 2;
        }
        using (Client client = Client.Connect(options))
        {
            client.Error += error => Console.Error.WriteLine(error);
            client.Connected += () =>
            {
                client.SetCamera("chaser", "chase",
                                 new Fields { ["target"] = "car", ["distance"] = 6 });
                client.Subscribe(new[] { "chaser" });
            };
            while (client.Now < Seconds)
            {
                client.Poll();
                Step(client);
                Thread.Sleep(16);
            }
            if (client.State == State.Connected)
            {
                return 0;
            }
            Console.Error.WriteLine($"{options.Host}:{options.Port}: {client.Failure}");
            return 1;
        }
    }

    static void Step(Client client)
    {
        double angle = client.Now * Speed / Radius;
        var position = new Vec3(Math.Cos(angle), 0, Math.Sin(angle)) * Radius;
        client.SendTargets(new[] { new TargetUpdate { Name = "car", Position = position } },
                           client.Now);

        CameraPose pose = client.Sample("chaser");
        if (pose != null)
        {
            Vec3 at = pose.Position;
            Console.WriteLine(FormattableString.Invariant($"{at.X:F3} {at.Y:F3} {at.Z:F3}"));
        }
    }
}
