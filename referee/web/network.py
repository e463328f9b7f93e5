"""This computer's address on the home network, found without sending anything."""

import ipaddress
import socket
import struct
import sys

from referee.errors import RefereeError

_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "tun", "utun", "tap", "wg", "tailscale", "bridge")


def own_address() -> str:
    usable = [(name, ip) for name, ip in _interfaces() if not ip.is_loopback and not ip.is_link_local]
    if not usable:
        raise RefereeError("This computer is not on a network. Join the same Wi-Fi as the phone, or give --address.")
    return str(min(usable, key=lambda one: (one[0].startswith(_VIRTUAL), not str(one[1]).startswith("192.168.")))[1])


def _interfaces() -> list[tuple[str, ipaddress.IPv4Address]]:
    if sys.platform == "win32":
        return [("", ipaddress.IPv4Address(ip)) for ip in socket.gethostbyname_ex(socket.gethostname())[2]]
    import fcntl

    get_address = 0x8915 if sys.platform == "linux" else 0xC0206921  # SIOCGIFADDR
    found = []
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
        for _, name in socket.if_nameindex():
            try:
                answer = fcntl.ioctl(handle, get_address, struct.pack("256s", name.encode()))
            except OSError:
                continue  # It is down, or has no IPv4 address.
            found.append((name, ipaddress.IPv4Address(answer[20:24])))
    return found
