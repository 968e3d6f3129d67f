namespace Camrig
{
static class Limits
{
    public const int JsonDepth = 32;

    // The server closes the connection on a longer message.
    public const int SentMessageBytes = 1 << 20;
    // With the longest names, this many still fit in one message.
    public const int UpdatesInMessage = 1000;
    // If they share no vertex and have the longest numbers, so do this many.
    public const int TrianglesInMessage = 4000;
    public const int UnsentBytes = 4 << 20;
    public const int RequestsInFlight = 1 << 16;

    public const int ReceivedMessageBytes = 64 << 20;
    // Keeps one poll short. The server skips frames for a reader that falls behind.
    public const int ReceivedBytesInPoll = 1 << 20;
}
}
