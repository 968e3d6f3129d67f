using System;
using System.Collections.Generic;
using System.IO;
using System.Net.Sockets;
using System.Text;
using System.Threading.Tasks;

namespace Camrig
{
/// <summary>One TCP connection, as lines of text. No call waits for the network.</summary>
sealed class Connection : IDisposable
{
    // Mono's Send waits until all is sent, even on a non-blocking socket. A socket that polls as
    // writable has room for this much.
    const int WriteBytes = 2048;

    readonly Task<TcpClient> opening;
    readonly Queue<byte[]> unsent = new Queue<byte[]>();
    readonly MemoryStream partLine = new MemoryStream();
    readonly byte[] chunk = new byte[1 << 16];
    Socket socket;
    int unsentBytes;
    int sentOfFirst;

    public Connection(string host, int port)
    {
        // Looking a name up blocks, so this one step runs on the thread pool.
        opening = Task.Run(() => new TcpClient(host, port) { NoDelay = true });
    }

    public void Dispose()
    {
        opening.ContinueWith(
            task =>
            {
                // Reading Exception also keeps it from being reported as unobserved.
                if (task.Exception == null)
                {
                    task.Result.Close();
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
            return opening.Exception.GetBaseException().Message;
        }
        if (socket == null)
        {
            socket = opening.Result.Client;
            socket.Blocking = false;
        }
        Flush();
        return Receive(onLine);
    }

    // A failure is left for Receive to find, after it has read the server's last words.
    void Flush()
    {
        while (unsent.Count > 0 && socket != null && socket.Poll(0, SelectMode.SelectWrite))
        {
            byte[] first = unsent.Peek();
            int wanted = Math.Min(first.Length - sentOfFirst, WriteBytes);
            int count =
                socket.Send(first, sentOfFirst, wanted, SocketFlags.None, out SocketError _);
            sentOfFirst += Math.Max(count, 0);
            if (count < wanted)
            {
                return;
            }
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
            int count =
                socket.Receive(chunk, 0, chunk.Length, SocketFlags.None, out SocketError error);
            if (error == SocketError.WouldBlock)
            {
                break;
            }
            if (error != SocketError.Success)
            {
                return new SocketException((int)error).Message;
            }
            if (count == 0)
            {
                return "the server closed the connection";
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
