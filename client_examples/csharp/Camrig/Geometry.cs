using System;

namespace Camrig
{
/// <summary>A vector in the client's coordinate frame.</summary>
public struct Vec3
{
    public readonly double X, Y, Z;

    public Vec3(double x, double y, double z)
    {
        X = x;
        Y = y;
        Z = z;
    }

    internal Vec3(Json json) : this(json[0].Number, json[1].Number, json[2].Number)
    {
    }

    public double Length => Math.Sqrt(X * X + Y * Y + Z * Z);

    public static Vec3 operator +(Vec3 a, Vec3 b) => new Vec3(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
    public static Vec3 operator -(Vec3 a, Vec3 b) => new Vec3(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
    public static Vec3 operator *(Vec3 a, double k) => new Vec3(a.X * k, a.Y *k, a.Z *k);

    internal static Vec3 Lerp(Vec3 a, Vec3 b, double fraction) => a + (b - a) * fraction;
}

/// <summary>A rotation in the client's coordinate frame.</summary>
public struct Quat
{
    public readonly double X, Y, Z, W;

    public Quat(double x, double y, double z, double w)
    {
        X = x;
        Y = y;
        Z = z;
        W = w;
    }

    internal Quat(Json json) : this(json[0].Number, json[1].Number, json[2].Number, json[3].Number)
    {
    }

    /// <summary>The rotation b, then a.</summary>
    public static Quat operator *(Quat a, Quat b)
    {
        double x = a.W * b.X + a.X * b.W + a.Y * b.Z - a.Z * b.Y;
        double y = a.W * b.Y - a.X * b.Z + a.Y * b.W + a.Z * b.X;
        double z = a.W * b.Z + a.X * b.Y - a.Y * b.X + a.Z * b.W;
        double w = a.W * b.W - a.X * b.X - a.Y * b.Y - a.Z * b.Z;
        return new Quat(x, y, z, w);
    }

    /// <summary>A turn about this vector, by its length in degrees.</summary>
    internal static Quat Rotation(Vec3 turn)
    {
        double degrees = turn.Length;
        double half = degrees * Math.PI / 360;
        Vec3 axis = turn * (degrees > 0 ? Math.Sin(half) / degrees : 0);
        return new Quat(axis.X, axis.Y, axis.Z, Math.Cos(half));
    }

    internal Quat Inverse => new Quat(-X, -Y, -Z, W);

    internal Vec3 Rotate(Vec3 vector)
    {
        Quat turned = this * new Quat(vector.X, vector.Y, vector.Z, 0) * Inverse;
        return new Vec3(turned.X, turned.Y, turned.Z);
    }

    /// <summary>The world axis times the degrees that turn a into b, the short way round.</summary>
    internal static Vec3 TurnBetween(Quat a, Quat b)
    {
        Quat turn = b * a.Inverse;
        var axis = new Vec3(turn.X, turn.Y, turn.Z);
        double sine = axis.Length;
        double degrees = Math.Atan2(sine, Math.Abs(turn.W)) * (turn.W < 0 ? -360 : 360) / Math.PI;
        return axis * (sine > 0 ? degrees / sine : 0);
    }

    /// <summary>A normalised lerp, the short way round.</summary>
    internal static Quat Nlerp(Quat a, Quat b, double fraction)
    {
        Quat mixed = Mix(a, 1 - fraction, b, Dot(a, b) < 0 ? -fraction : fraction);
        double length = Math.Sqrt(Dot(mixed, mixed));
        return new Quat(mixed.X / length, mixed.Y / length, mixed.Z / length, mixed.W / length);
    }

    static double Dot(Quat a, Quat b) => a.X * b.X + a.Y * b.Y + a.Z * b.Z + a.W * b.W;

    static Quat Mix(Quat a, double j, Quat b,
                    double k) => new Quat(a.X * j + b.X * k, a.Y *j + b.Y * k, a.Z *j + b.Z * k,
                                          a.W *j + b.W * k);
}
}
