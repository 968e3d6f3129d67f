using System;
using System.Collections.Concurrent;
using System.IO;
using System.Net.Security;
using System.Net.Sockets;
using System.Security.Authentication;
using System.Threading;
using System.Threading.Tasks;

namespace Camrig
{
/// <summary>SslStream cannot be polled, so one thread reads it and another writes it.</summary>
sealed class TlsChannel : IChannel
{
    const int RecordBytes = 1 << 14;
    // Past these, the rest waits in the socket or in the Connection.
    const int QueuedRecords = 256;
    const int QueuedBytes = 1 << 20;
    const int HandshakeMilliseconds = 15000;
    // What was sent just before closing has this long to leave.
    const int LingerMilliseconds = 1000;

    readonly TcpClient tcp;
    readonly SslStream stream;
    readonly BlockingCollection<byte[]> received = new BlockingCollection<byte[]>(QueuedRecords);
    readonly BlockingCollection<ArraySegment<byte>> unsent =
        new BlockingCollection<ArraySegment<byte>>();
    readonly CancellationTokenSource closing = new CancellationTokenSource();
    int unsentBytes;
    volatile string ending = PlainChannel.Closed;

    /// <summary>Blocks for the handshake, and throws if that fails.</summary>
    public TlsChannel(TcpClient tcp, string host, Trust trust)
    {
        this.tcp = tcp;
        string objection = null;
        stream = new SslStream(tcp.GetStream(), false,
                               (sender, certificate, chain, errors) =>
                               {
                                   objection = trust.Objection(host, certificate, chain, errors);
                                   return objection == null;
                               });
        try
        {
            tcp.ReceiveTimeout = HandshakeMilliseconds;
            stream.AuthenticateAsClient(host, null, SslProtocols.Tls12, false);
            tcp.ReceiveTimeout = 0;
        }
        catch (Exception error)
        {
            tcp.Close();
            string cause = objection ?? error.GetBaseException().Message;
            throw new IOException($"the TLS handshake failed: {cause}", error);
        }
        new Thread(ReadAll) { IsBackground = true, Name = "camrig read" }.Start();
        new Thread(WriteAll) { IsBackground = true, Name = "camrig write" }.Start();
    }

    public void Dispose()
    {
        closing.Cancel();
        unsent.CompleteAdding();
        Task.Delay(LingerMilliseconds).ContinueWith(delay => tcp.Close());
    }

    public int Write(byte[] bytes, int start)
    {
        if (Volatile.Read(ref unsentBytes) >= QueuedBytes)
        {
            return 0;
        }
        int count = bytes.Length - start;
        Interlocked.Add(ref unsentBytes, count);
        unsent.Add(new ArraySegment<byte>(bytes, start, count));
        return count;
    }

    public int Read(byte[] into, out string failure)
    {
        failure = received.IsCompleted ? ending : null;
        if (!received.TryTake(out byte[] record))
        {
            return 0;
        }
        record.CopyTo(into, 0);
        return record.Length;
    }

    // Both threads catch everything: runtimes differ in what a closed stream throws, and an
    // exception that left a thread would end the game.
    void ReadAll()
    {
        var buffer = new byte[RecordBytes];
        try
        {
            int count;
            while ((count = stream.Read(buffer, 0, buffer.Length)) > 0)
            {
                var record = new byte[count];
                Array.Copy(buffer, record, count);
                received.Add(record, closing.Token);
            }
        }
        catch (Exception error)
        {
            ending = error.GetBaseException().Message;
        }
        received.CompleteAdding();
    }

    void WriteAll()
    {
        try
        {
            foreach (ArraySegment<byte> bytes in unsent.GetConsumingEnumerable())
            {
                stream.Write(bytes.Array, bytes.Offset, bytes.Count);
                Interlocked.Add(ref unsentBytes, -bytes.Count);
            }
            tcp.Client.Shutdown(SocketShutdown.Send);
        }
        catch (Exception)
        {
            // The reader meets the same failure, and reports it.
        }
    }
}
}
