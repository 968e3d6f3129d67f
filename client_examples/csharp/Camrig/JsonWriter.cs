using System;
using System.Collections;
using System.Globalization;
using System.Text;

namespace Camrig
{
sealed class JsonWriter
{
    static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

    readonly StringBuilder text = new StringBuilder();

    public static string Write(object value)
    {
        var writer = new JsonWriter();
        writer.WriteValue(value, 0);
        return writer.text.ToString();
    }

    void WriteValue(object value, int depth)
    {
        if (depth > Limits.JsonDepth)
        {
            throw new ArgumentException($"a value is nested over {Limits.JsonDepth} deep");
        }
        if (value == null)
        {
            text.Append("null");
        }
        else if (value is string letters)
        {
            WriteString(letters);
        }
        else if (value is bool flag)
        {
            text.Append(flag ? "true" : "false");
        }
        else if (value is float single)
        {
            // Widened as it is, 0.3f would be 0.30000001192092896.
            WriteNumber(single, single.ToString("R", Invariant));
        }
        else if (value.GetType().IsPrimitive || value is decimal)
        {
            double number = Convert.ToDouble(value, Invariant);
            WriteNumber(number, number.ToString("G17", Invariant));
        }
        else if (value is Vec3 v)
        {
            WriteArray(new[] { v.X, v.Y, v.Z }, depth + 1);
        }
        else if (value is Quat q)
        {
            WriteArray(new[] { q.X, q.Y, q.Z, q.W }, depth + 1);
        }
        else if (value is IDictionary members)
        {
            WriteObject(members, depth + 1);
        }
        else if (value is IEnumerable items)
        {
            WriteArray(items, depth + 1);
        }
        else
        {
            throw new ArgumentException(
                $"a {value.GetType()} cannot be sent: use a bool, number, string, Vec3, list or Fields");
        }
    }

    // Protobuf reads "NaN" and "Infinity" in quotes, so the server can name the field at fault.
    void WriteNumber(double number, string digits)
    {
        text.Append(double.IsNaN(number) || double.IsInfinity(number) ? $"\"{digits}\"" : digits);
    }

    void WriteString(string letters)
    {
        text.Append('"');
        foreach (char letter in letters)
        {
            if (letter < ' ' || letter == '"' || letter == '\\')
            {
                text.Append("\\u").Append(((int)letter).ToString("x4", Invariant));
            }
            else
            {
                text.Append(letter);
            }
        }
        text.Append('"');
    }

    void WriteArray(IEnumerable items, int depth)
    {
        string separator = "";
        text.Append('[');
        foreach (object item in items)
        {
            text.Append(separator);
            WriteValue(item, depth);
            separator = ",";
        }
        text.Append(']');
    }

    void WriteObject(IDictionary members, int depth)
    {
        string separator = "";
        text.Append('{');
        foreach (DictionaryEntry member in members)
        {
            text.Append(separator);
            WriteString(member.Key.ToString());
            text.Append(':');
            WriteValue(member.Value, depth);
            separator = ",";
        }
        text.Append('}');
    }
}
}
