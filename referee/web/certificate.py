"""A self-signed certificate, for all that goes over the network. Only HTTPS pages get a camera or a wake lock."""

import ipaddress
import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from referee.files import config_folder, replacing

_LIFE = timedelta(days=365)


def tls_for(address: str) -> ssl.SSLContext:
    """The certificate is kept while it is good for this address, so that a phone need not be warned at every start."""
    path, ip = config_folder() / "phone.pem", ipaddress.ip_address(address)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    with suppress(OSError, ValueError, x509.ExtensionNotFound):
        kept = x509.load_pem_x509_certificate(path.read_bytes())
        names = kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        if x509.IPAddress(ip) in names and kept.not_valid_after_utc > datetime.now(UTC) + timedelta(days=1):
            context.load_cert_chain(path)
            return context
    with replacing(path) as draft:
        draft.touch(mode=0o600)
        draft.write_bytes(_new_pem(ip))
    context.load_cert_chain(path)
    return context


def _new_pem(ip: ipaddress.IPv4Address | ipaddress.IPv6Address) -> bytes:
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Blink referee")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + _LIFE)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip)]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem) + secret
