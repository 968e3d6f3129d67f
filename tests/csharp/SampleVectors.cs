using System;
using System.IO;
using Camrig;

/// <summary>Prints a line for each sample step in a file of test vectors.</summary>
static class SampleVectors
{
    static void Main(string[] arguments)
    {
        foreach (Json each in Json.Parse(File.ReadAllText(arguments[0]))["cases"].Items)
        {
            var sampler = new Sampler(each["tickRate"].Number, each["buffer"].Number);
            foreach (Json step in each["steps"].Items)
            {
                if (step["frame"].Exists)
                {
                    sampler.Add(new Frame(step["frame"]), step["arrival"].Number);
                    continue;
                }
                Json pace = step["pace"];
                if (pace.Exists)
                {
                    sampler.Pace(pace["poseRate"].Number, pace["batchTime"].Number,
                                 pace["udp"].Flag, step["arrival"].Number);
                    continue;
                }
                CameraPose pose = sampler.Sample(step["camera"].Text, step["now"].Number);
                Console.WriteLine(JsonWriter.Write(Report.Of(pose)));
            }
        }
    }
}
