using System;
using System.Collections.Generic;
using System.Linq;
using System.Net;
using System.Net.Security;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using System.Text;
using System.Text.RegularExpressions;

namespace Camrig
{
/// <summary>
/// Decides whether a certificate is the server's: as the system does, or by the given authorities
/// alone. .NET Standard 2.0 has no setting for the second.
/// </summary>
sealed class Trust
{
    const string AlternativeNames = "2.5.29.17";
    const string NameConstraints = "2.5.29.30";
    const string ServerAuthentication = "1.3.6.1.5.5.7.3.1";
    // The tags of GeneralName, in RFC 5280.
    const byte NameTag = 0x82;
    const byte AddressTag = 0x87;

    // MD2, MD4, MD5 and SHA-1 with RSA, then SHA-1 with RSA again, DSA and ECDSA.
    static readonly string[] BrokenSignatures = {
        "1.2.840.113549.1.1.2", "1.2.840.113549.1.1.3", "1.2.840.113549.1.1.4",
        "1.2.840.113549.1.1.5", "1.3.14.3.2.29",        "1.2.840.10040.4.3",
        "1.2.840.10045.4.1",
    };

    readonly X509Certificate2[] authorities;

    /// <summary>With no `pem`, it trusts what the system does.</summary>
    public Trust(string pem)
    {
        authorities = string.IsNullOrEmpty(pem) ? null : Parse(pem);
    }

    /// <summary>Returns null, or why the certificate is not accepted.</summary>
    public string Objection(string host, X509Certificate certificate, X509Chain sent,
                            SslPolicyErrors errors)
    {
        if (authorities == null || certificate == null)
        {
            return errors == SslPolicyErrors.None ? null
                                                  : $"the certificate is not trusted ({errors})";
        }
        var leaf = new X509Certificate2(certificate.GetRawCertData());
        if (!IsFor(host, leaf, errors) || !IsForServers(leaf))
        {
            return $"the certificate is not for a server at {host}";
        }
        if (IsListed(leaf))
        {
            bool current = leaf.NotBefore <= DateTime.Now && DateTime.Now <= leaf.NotAfter;
            return current ? null : "the certificate has expired, or is not valid yet";
        }
        try
        {
            return ChainObjection(leaf, sent);
        }
        catch (Exception error)
        {
            return "the certificate's chain cannot be checked; on Mono, authorities need RSA " +
                   $"keys: {error.Message}";
        }
    }

    bool IsListed(X509Certificate2 certificate)
    {
        return authorities.Any(each => each.RawData.SequenceEqual(certificate.RawData));
    }

    static X509Certificate2[] Parse(string pem)
    {
        const string block = "-----BEGIN CERTIFICATE-----([^-]+)-----END CERTIFICATE-----";
        try
        {
            X509Certificate2[] found =
                Regex.Matches(pem, block)
                    .Cast<Match>()
                    .Select(each => Convert.FromBase64String(each.Groups[1].Value))
                    .Select(bytes => new X509Certificate2(bytes))
                    .ToArray();
            return found.Length > 0 ? found : throw new FormatException("it has no certificate");
        }
        catch (Exception error) when (error is FormatException || error is CryptographicException)
        {
            throw new ArgumentException($"TlsCa must be PEM text: {error.Message}", "TlsCa");
        }
    }

    string ChainObjection(X509Certificate2 leaf, X509Chain sent)
    {
        using (var chain = new X509Chain())
        {
            X509ChainPolicy policy = chain.ChainPolicy;
            policy.RevocationMode = X509RevocationMode.NoCheck;
            policy.VerificationFlags = X509VerificationFlags.AllowUnknownCertificateAuthority;
            policy.ExtraStore.AddRange(authorities);
            if (sent != null)
            {
                policy.ExtraStore.AddRange(sent.ChainPolicy.ExtraStore);
                policy.ExtraStore.AddRange(CertificatesOf(sent));
            }
            bool valid = chain.Build(leaf);
            X509ChainStatusFlags faults = chain.ChainStatus.Aggregate(
                X509ChainStatusFlags.NoError, (all, each) => all | each.Status);
            faults &= ~X509ChainStatusFlags.UntrustedRoot;
            X509Certificate2[] path = CertificatesOf(chain);
            if (!IsListed(path.Last()))
            {
                return "the certificate is not from an authority in TlsCa";
            }
            return valid && faults == X509ChainStatusFlags.NoError
                       ? OverlookedFault(path)
                       : $"the certificate is not trusted ({faults})";
        }
    }

    /// <summary>What Mono's X509Chain lets pass, in a path from a server to a root.</summary>
    static string OverlookedFault(X509Certificate2[] path)
    {
        X509Certificate2[] belowRoot = path.Take(path.Length - 1).ToArray();
        if (belowRoot.Any(each => BrokenSignatures.Contains(each.SignatureAlgorithm.Value)))
        {
            return "the certificate or its issuer's is signed with SHA-1 or an older hash";
        }
        // Whoever held any certificate of version 1 from the root could otherwise issue more.
        if (!belowRoot.Skip(1).All(IsAuthority) || !path.All(IsForServers))
        {
            return "the certificate's issuer is not an authority for servers";
        }
        return path.Any(each => each.Extensions[NameConstraints] != null)
                   ? "the certificate's authority has name constraints, which cannot be checked"
                   : null;
    }

    static X509Certificate2[] CertificatesOf(X509Chain chain)
    {
        return chain.ChainElements.Cast<X509ChainElement>()
            .Select(each => each.Certificate)
            .ToArray();
    }

    static bool IsAuthority(X509Certificate2 certificate)
    {
        return certificate.Extensions.OfType<X509BasicConstraintsExtension>().Any(
            constraints => constraints.CertificateAuthority);
    }

    static bool IsForServers(X509Certificate2 certificate)
    {
        return certificate.Extensions.OfType<X509EnhancedKeyUsageExtension>().All(
            uses =>
                uses.EnhancedKeyUsages.Cast<Oid>().Any(use => use.Value == ServerAuthentication));
    }

    /// <summary>
    /// The platform's refusal of a name stands, but its silence is not enough: Mono stops at an
    /// authority that it does not know, before it looks at the name. Nor has it a say on an
    /// address, which some TLS libraries compare only with the certificate's DNS names.
    /// </summary>
    static bool IsFor(string host, X509Certificate2 leaf, SslPolicyErrors errors)
    {
        byte[] names = leaf.Extensions[AlternativeNames]?.RawData ?? new byte[0];
        var all = Items(names).SelectMany(list => Items(list.Value));
        if (IPAddress.TryParse(host, out IPAddress address))
        {
            return all.Any(each => each.Key == AddressTag &&
                                   each.Value.SequenceEqual(address.GetAddressBytes()));
        }
        if (errors.HasFlag(SslPolicyErrors.RemoteCertificateNameMismatch))
        {
            return false;
        }
        string name = host.TrimEnd('.');
        // A wildcard stands for one whole label, with at least two after it.
        string wildcard = Regex.Replace(name, @"^[^.]+(?=\.[^.]+\.)", "*");
        return all.Where(each => each.Key == NameTag)
            .Select(each => Encoding.ASCII.GetString(each.Value))
            .Intersect(new[] { name, wildcard }, StringComparer.OrdinalIgnoreCase)
            .Any();
    }

    /// <summary>The tag and contents of each DER item, up to the first that is broken.</summary>
    static IEnumerable<KeyValuePair<byte, byte[]>> Items(byte[] der)
    {
        for (int at = 0; at + 2 <= der.Length;)
        {
            byte tag = der[at++];
            int length = der[at++];
            if (length >= 0x80)
            {
                int digits = length - 0x80;
                if (digits > 2)
                {
                    yield break;
                }
                length = der.Skip(at).Take(digits).Aggregate(0, (sum, each) => (sum << 8) | each);
                at += digits;
            }
            if (at + length > der.Length)
            {
                yield break;
            }
            var contents = new byte[length];
            Array.Copy(der, at, contents, 0, length);
            yield return new KeyValuePair<byte, byte[]>(tag, contents);
            at += length;
        }
    }
}
}
