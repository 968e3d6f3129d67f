using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Camrig
{
sealed class JsonReader
{
    readonly string text;
    int position;

    JsonReader(string text)
    {
        this.text = text;
    }

    public static object Read(string text)
    {
        var reader = new JsonReader(text);
        object value = reader.ReadValue(0);
        reader.SkipSpace();
        if (reader.position < text.Length)
        {
            throw reader.Expected("the end");
        }
        return value;
    }

    object ReadValue(int depth)
    {
        if (depth > Limits.JsonDepth)
        {
            throw Expected("less nesting");
        }
        if (Take("{"))
        {
            return ReadObject(depth + 1);
        }
        if (Take("["))
        {
            return ReadArray(depth + 1);
        }
        if (Take("\""))
        {
            return ReadString();
        }
        if (Take("true"))
        {
            return true;
        }
        if (Take("false"))
        {
            return false;
        }
        return Take("null") ? null : (object)ReadNumber();
    }

    Dictionary<string, object> ReadObject(int depth)
    {
        var members = new Dictionary<string, object>();
        while (!Take("}"))
        {
            if (members.Count > 0)
            {
                Require(",");
            }
            Require("\"");
            string key = ReadString();
            Require(":");
            members[key] = ReadValue(depth);
        }
        return members;
    }

    List<object> ReadArray(int depth)
    {
        var items = new List<object>();
        while (!Take("]"))
        {
            if (items.Count > 0)
            {
                Require(",");
            }
            items.Add(ReadValue(depth));
        }
        return items;
    }

    string ReadString()
    {
        var letters = new StringBuilder();
        for (char letter = Next(); letter != '"'; letter = Next())
        {
            letters.Append(letter == '\\' ? ReadEscape() : letter);
        }
        return letters.ToString();
    }

    char ReadEscape()
    {
        char letter = Next();
        if (letter == 'u')
        {
            var digits = new string(new[] { Next(), Next(), Next(), Next() });
            return (char)int.Parse(digits, NumberStyles.HexNumber, CultureInfo.InvariantCulture);
        }
        int index = "\"\\/bfnrt".IndexOf(letter);
        if (index < 0)
        {
            throw Expected("an escape");
        }
        const string meanings = "\"\\/\b\f\n\r\t";
        return meanings[index];
    }

    double ReadNumber()
    {
        int start = position;
        while (position < text.Length && "0123456789.-+eE".IndexOf(text[position]) >= 0)
        {
            position++;
        }
        string digits = text.Substring(start, position - start);
        if (!double.TryParse(digits, NumberStyles.Float, CultureInfo.InvariantCulture,
                             out double number))
        {
            throw Expected("a value");
        }
        return number;
    }

    char Next()
    {
        if (position == text.Length)
        {
            throw Expected("a closing quote");
        }
        return text[position++];
    }

    bool Take(string token)
    {
        SkipSpace();
        bool found = string.CompareOrdinal(text, position, token, 0, token.Length) == 0;
        position += found ? token.Length : 0;
        return found;
    }

    void Require(string token)
    {
        if (!Take(token))
        {
            throw Expected(token);
        }
    }

    void SkipSpace()
    {
        while (position < text.Length && char.IsWhiteSpace(text[position]))
        {
            position++;
        }
    }

    FormatException Expected(string what) =>
        new FormatException($"expected {what} at character {position} of the JSON");
}
}
