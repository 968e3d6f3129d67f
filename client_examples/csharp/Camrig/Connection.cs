using System;
using System.Collections.Generic;
using System.IO;
using System.Net.Sockets;
using System.Text;
using System.Threading.Tasks;

namespace Camrig
{
/// <summary>One connection, as lines of text. No call waits for the network.</summary>
sealed class Connection : IDisposable
{
    readonly Task<IChannel> opening;
    readonly Queue<byte[]> unsent = new Queue<byte[]>();
    readonly MemoryStream partLine = new MemoryStream();
    readonly byte[] chunk = new byte[1 << 16];
    IChannel channel;
    int unsentBytes;
    int sentOfFirst;

    /// <summary>With no `trust`, it is plain TCP.</summary>
    public Connection(string host, int port, Trust trust = null)
    {
        // Looking a name up blocks, as does a handshake, so these run on the thread pool.
        opening = Task.Run(() => Open(host, port, trust));
    }

    public void Dispose()
    {
        opening.ContinueWith(
            task =>
            {
                // Reading Exception also keeps it from being reported as unobserved.
                if (task.Exception == null)
                {
                    task.Result.Dispose();
                }
            },
            TaskContinuationOptions.ExecuteSynchronously);
    }

    /// <summary>Returns null, or why the line is not sent.</summary>
    public string Send(string line)
    {
        byte[] bytes = Encoding.UTF8.GetBytes(line + "\n");
        if (bytes.Length > Limits.SentMessageBytes)
        {
            return $"the message has {bytes.Length} bytes; the limit is {Limits.SentMessageBytes}";
        }
        if (unsentBytes + bytes.Length > Limits.UnsentBytes)
        {
            return $"over {Limits.UnsentBytes} bytes would be waiting for the server to read them";
        }
        unsent.Enqueue(bytes);
        unsentBytes += bytes.Length;
        Flush();
        return null;
    }

    /// <summary>Hands over the lines that have come. Returns null, or why no more will.</summary>
    public string Poll(Action<string> onLine)
    {
        if (!opening.IsCompleted)
        {
            return null;
        }
        if (opening.IsFaulted)
        {
            return opening.Exception.InnerException.Message;
        }
        channel = opening.Result;
        Flush();
        return Receive(onLine);
    }

    static IChannel Open(string host, int port, Trust trust)
    {
        var tcp = new TcpClient(host, port) { NoDelay = true };
        if (trust == null)
        {
            return new PlainChannel(tcp);
        }
        return new TlsChannel(tcp, host, trust);
    }

    void Flush()
    {
        while (unsent.Count > 0 && channel != null)
        {
            byte[] first = unsent.Peek();
            int count = channel.Write(first, sentOfFirst);
            if (count == 0)
            {
                return;
            }
            sentOfFirst += count;
            if (sentOfFirst == first.Length)
            {
                unsentBytes -= unsent.Dequeue().Length;
                sentOfFirst = 0;
            }
        }
    }

    string Receive(Action<string> onLine)
    {
        for (int total = 0; total < Limits.ReceivedBytesInPoll;)
        {
            int count = channel.Read(chunk, out string failure);
            if (count == 0)
            {
                return failure;
            }
            SplitLines(count, onLine);
            if (partLine.Length > Limits.ReceivedMessageBytes)
            {
                return $"a message is longer than {Limits.ReceivedMessageBytes} bytes";
            }
            total += count;
        }
        return null;
    }

    void SplitLines(int count, Action<string> onLine)
    {
        int start = 0;
        int end;
        while ((end = Array.IndexOf(chunk, (byte)'\n', start, count - start)) >= 0)
        {
            partLine.Write(chunk, start, end - start);
            onLine(Encoding.UTF8.GetString(partLine.GetBuffer(), 0, (int)partLine.Length));
            partLine.SetLength(0);
            start = end + 1;
        }
        partLine.Write(chunk, start, count - start);
    }
}
}
