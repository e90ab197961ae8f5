"""HTTPS on the local network, since browsers give no microphone to plain HTTP off localhost."""

import io
from dataclasses import dataclass
from datetime import timedelta
from ipaddress import IPv4Address, IPv4Network
from pathlib import Path

import ifaddr
import segno
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from voice_server import clock
from voice_server.errors import SetupError

# In the order in which they are likely to be a school's or a home's own network.
_PRIVATE = [IPv4Network(net) for net in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
_LOOPBACK = IPv4Network("127.0.0.0/8")
_AUTHORITY_DAYS, _SERVER_DAYS = 3650, 390  # Apple's devices refuse a longer-lived server.
_PEM = serialization.Encoding.PEM
CERTIFICATE_PATH = "/voice-tutor.crt"


@dataclass(frozen=True)
class Lan:
    address: IPv4Address
    authority: x509.Certificate
    server_file: Path  # The server's key and certificate.

    @property
    def authority_der(self) -> bytes:
        return self.authority.public_bytes(serialization.Encoding.DER)

    def instructions(self, origin: str, link: str) -> str:
        code = io.StringIO()
        segno.make(link, micro=False).terminal(code, compact=True)
        return f"""On a phone or tablet on this network, scan this code:

{code.getvalue()}
The browser warns that it does not know the certificate. To trust it, once for each device:

  1. Go past the warning, and download {origin}{CERTIFICATE_PATH}
  2. iPhone, iPad: Settings > Profile Downloaded > Install. Then turn it on under
     General > About > Certificate Trust Settings.
     Android: Settings > Security > Install a certificate > CA certificate.
     Computers: open the file, and add it to the trusted root authorities.
  3. Check that its SHA-256 fingerprint is
     {self.authority.fingerprint(hashes.SHA256()).hex(" ").upper()}

It can vouch only for private network addresses, never for a website.
"""


def prepare_lan(data_dir: Path, host: str | None) -> Lan:
    """The authority is kept, so that devices go on trusting it when the address changes."""
    addresses = _own_addresses(host)
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    authority_file, server_file = data_dir / "lan-authority.pem", data_dir / "lan-server.pem"
    if not authority_file.exists():
        _save(authority_file, *_new_authority())
    stored = authority_file.read_bytes()
    authority, key = (
        x509.load_pem_x509_certificate(stored),
        serialization.load_pem_private_key(stored, None),
    )
    assert isinstance(key, ec.EllipticCurvePrivateKey)
    _save(server_file, *_new_server(addresses, authority, key))
    return Lan(addresses[0], authority, server_file)


def _own_addresses(host: str | None) -> list[IPv4Address]:
    ips = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4]
    own = [IPv4Address(ip) for ip in ips if host in (None, "0.0.0.0", ip)]
    networks = [*_PRIVATE, _LOOPBACK]
    found = [address for network in networks for address in own if address in network]
    if not found or (found[0].is_loopback and not host):
        raise SetupError(
            "--lan found no private network address on this machine. Connect it to the network, "
            "or put a proxy with a real certificate in front of it."
        )
    return found


def _certificate(
    name: str, key: ec.EllipticCurvePrivateKey, days: int, issuer: x509.Certificate | None
) -> x509.CertificateBuilder:
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])
    since, signs = clock.now() - timedelta(days=1), issuer is None
    usage = x509.KeyUsage(True, False, False, False, False, signs, signs, False, False)
    return (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(issuer.subject if issuer else subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(since)
        .not_valid_after(since + timedelta(days=days))
        .add_extension(x509.BasicConstraints(signs, 0 if signs else None), critical=True)
        .add_extension(usage, critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
    )


def _new_authority() -> tuple[ec.EllipticCurvePrivateKey, x509.Certificate]:
    """Its names are constrained, so that a stolen key cannot pose as a website."""
    key = ec.generate_private_key(ec.SECP256R1())
    allowed = [x509.DNSName("localhost"), *map(x509.IPAddress, [*_PRIVATE, _LOOPBACK])]
    unsigned = _certificate("voice-tutor on this network", key, _AUTHORITY_DAYS, None)
    unsigned = unsigned.add_extension(x509.NameConstraints(allowed, None), critical=True)
    return key, unsigned.sign(key, hashes.SHA256())


def _new_server(
    addresses: list[IPv4Address], authority: x509.Certificate, signer: ec.EllipticCurvePrivateKey
) -> tuple[ec.EllipticCurvePrivateKey, x509.Certificate]:
    key = ec.generate_private_key(ec.SECP256R1())
    names = x509.SubjectAlternativeName(
        [x509.DNSName("localhost"), *map(x509.IPAddress, addresses)]
    )
    signed_by = x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key())
    unsigned = _certificate("voice-tutor server", key, _SERVER_DAYS, authority)
    unsigned = unsigned.add_extension(names, critical=False).add_extension(
        signed_by, critical=False
    )
    return key, unsigned.sign(signer, hashes.SHA256())


def _save(path: Path, key: ec.EllipticCurvePrivateKey, certificate: x509.Certificate) -> None:
    secret = key.private_bytes(
        _PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    partial = path.with_suffix(".partial")
    partial.touch(mode=0o600)
    partial.write_bytes(secret + certificate.public_bytes(_PEM))
    partial.replace(path)
