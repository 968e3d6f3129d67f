using System;
using System.IO;
using System.Linq;
using System.Net.Security;
using System.Security.Cryptography.X509Certificates;
using Camrig;

/// <summary>
/// Prints what Trust says to each line of its input: a host, the platform's errors, a CA file, and
/// the files of the certificates that a server sends, between tabs.
/// </summary>
static class Verdicts
{
    static void Main()
    {
        for (string line; (line = Console.ReadLine()) != null;)
        {
            string[] words = line.Split('\t');
            var errors = (SslPolicyErrors)Enum.Parse(typeof(SslPolicyErrors), words[1]);
            var trust = new Trust(File.ReadAllText(words[2]));
            X509Certificate2[] sent =
                words.Skip(3).Select(path => new X509Certificate2(path)).ToArray();
            using (var chain = new X509Chain())
            {
                chain.ChainPolicy.ExtraStore.AddRange(sent);
                Console.WriteLine(trust.Objection(words[0], sent[0], chain, errors) ?? "accepted");
            }
        }
    }
}
