using System;
using System.Collections.Generic;
using System.Linq;

namespace Camrig
{
/// <summary>
/// A JSON value that was read. What is absent reads as zero or empty, as in Protobuf. Unity's
/// JsonUtility cannot stand in: it has no dictionaries, and cannot tell absent from zero.
/// </summary>
public struct Json
{
    /// <summary>Null, or a bool, double, string, List or Dictionary of the same.</summary>
    public readonly object Value;

    Json(object value)
    {
        Value = value;
    }

    /// <exception cref="FormatException">The text is not one JSON value.</exception>
    public static Json Parse(string text) => new Json(JsonReader.Read(text));

    public bool Exists => Value != null;
    public bool Flag => Value is bool flag && flag;
    public double Number => Value is double number ? number : 0;
    public string Text => Value as string ?? "";

    public int Count => (Value as List<object>)?.Count ?? 0;
    public IEnumerable<Json> Items =>
        (Value as List<object>)?.Select(item => new Json(item)) ?? Enumerable.Empty<Json>();

    public Json this[int index] => new Json(index < Count ? ((List<object>)Value)[index] : null);

    public Json this[string key]
    {
        get
        {
            object member = null;
            (Value as Dictionary<string, object>)?.TryGetValue(key, out member);
            return new Json(member);
        }
    }

    public override string ToString() => JsonWriter.Write(Value);
}

/// <summary>
/// A JSON object to send. A value is null, or a bool, number, string, Vec3, Quat, list or Fields.
/// </summary>
public sealed class Fields : Dictionary<string, object>
{
}
}
