using System;
using System.Net.Sockets;

namespace Camrig
{
/// <summary>Bytes to and from the server. No call waits for the network.</summary>
interface IChannel : IDisposable
{
    /// <summary>
    /// Returns how many bytes it took. A failure is left for Read to find, after the server's last
    /// words.
    /// </summary>
    int Write(byte[] bytes, int start);

    /// <summary>Returns how many came. With none, `failure` is null, or why no more will.</summary>
    int Read(byte[] into, out string failure);
}

sealed class PlainChannel : IChannel
{
    public const string Closed = "the server closed the connection";

    // Mono's Send waits until all is sent, even on a non-blocking socket. A socket that polls as
    // writable has room for this much.
    const int WriteBytes = 2048;

    readonly TcpClient tcp;

    public PlainChannel(TcpClient tcp)
    {
        this.tcp = tcp;
        tcp.Client.Blocking = false;
    }

    public void Dispose() => tcp.Close();

    public int Write(byte[] bytes, int start)
    {
        if (!tcp.Client.Poll(0, SelectMode.SelectWrite))
        {
            return 0;
        }
        int wanted = Math.Min(bytes.Length - start, WriteBytes);
        int count = tcp.Client.Send(bytes, start, wanted, SocketFlags.None, out SocketError _);
        return Math.Max(count, 0);
    }

    public int Read(byte[] into, out string failure)
    {
        int count =
            tcp.Client.Receive(into, 0, into.Length, SocketFlags.None, out SocketError error);
        if (error == SocketError.Success)
        {
            failure = count == 0 ? Closed : null;
            return count;
        }
        failure = error == SocketError.WouldBlock ? null : new SocketException((int)error).Message;
        return 0;
    }
}
}
