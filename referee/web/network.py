"""This computer's address on the home network, found without sending anything."""

import re
from ipaddress import IPv4Address

import ifaddr

from referee.errors import RefereeError
from referee.messages import _

_VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|vmnet|vboxnet|u?tun|tap|wg|zt|bridge)"
    r"|virtual|vmware|hyper-v|vpn|tunnel|wintun|wireguard|tailscale|zerotier|hamachi|loopback|bluetooth",
    re.IGNORECASE,
)
"""Linux and macOS give an adapter a short name, and Windows gives its driver's description."""


def own_address() -> str:
    usable = [
        (bool(_VIRTUAL.search(adapter.nice_name)), address)
        for adapter in ifaddr.get_adapters()
        for address in (IPv4Address(ip.ip) for ip in adapter.ips if ip.is_IPv4)
        if not address.is_loopback and not address.is_link_local
    ]
    if not usable:
        raise RefereeError(_("This computer is not on a network. Join the same Wi-Fi as the phone, or give --address."))
    return str(min(usable, key=lambda one: (one[0], not str(one[1]).startswith("192.168.")))[1])
